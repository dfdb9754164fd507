#ifndef TENSOR_LSP_SERVER_IDE_HOVER_MARKUP_H
#define TENSOR_LSP_SERVER_IDE_HOVER_MARKUP_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace tlsp {

/// Writes the parts of a text as Markdown, or for a reader without it.
struct Markup {
  /// These three show any text as it is, so they are for the user's.
  std::string code(llvm::StringRef text) const;
  std::string block(llvm::StringRef text,
                    llvm::StringRef language = "mlir") const;
  /// A message that may quote code.
  std::string sentence(llvm::StringRef text) const;

  std::string bold(const std::string &text) const;
  /// For Markdown of our own or of MLIR's documentation.
  std::string convert(llvm::StringRef markdown) const;

  bool isMarkdown = false;
};

} // namespace tlsp

#endif
