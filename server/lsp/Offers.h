// Which code actions apply at a place. Nothing here computes an edit, and its
// time does not follow the size of the function.

#ifndef TENSOR_LSP_SERVER_LSP_OFFERS_H
#define TENSOR_LSP_SERVER_LSP_OFFERS_H

#include "server/lint/Finding.h"
#include "server/lsp/Request.h"

namespace tlsp {

namespace kinds {
inline constexpr llvm::StringLiteral quickFix = "quickfix",
                                     rewrite = "refactor.rewrite.canonicalize",
                                     canonicalize = "source.canonicalize",
                                     fixAll = "source.fixAll",
                                     explain = "refactor.explain",
                                     fileCheck = "refactor.rewrite.filecheck";
} // namespace kinds

struct Offer {
  std::string title;
  llvm::StringRef kind;
  /// All that computing the edit takes. It travels to the editor and back.
  llvm::json::Object data;
  /// The finding that it fixes, if any.
  std::optional<Finding> finding;
  bool isPreferred = false;
  /// Instead of an edit: the op whose trace it shows.
  std::optional<Offset> explains;
};

/// Those of the kinds that the request's context asks for.
std::vector<Offer> listOffers(const Request &request, Range range);

} // namespace tlsp

#endif
