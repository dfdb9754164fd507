#ifndef TENSOR_LSP_SERVER_EDIT_ALIASES_H
#define TENSOR_LSP_SERVER_EDIT_ALIASES_H

#include "mlir/IR/TypeRange.h"
#include "server/model/Statement.h"

namespace tlsp {

class Document;

/// Puts the author's aliases into printed text.
class Aliases {
public:
  /// Which aliases may be used: those of the section, or only those of the
  /// statement, which takes no time that grows with the file.
  enum class Reach { Section, Statement };

  explicit Aliases(const Document &document, Reach reach = Reach::Section)
      : document(document), reach(reach) {}

  /// `printed` shows `op`, and with `nested` the ops inside it too. It is to
  /// stand at `place`, whose own aliases are preferred among equals.
  std::string shorten(std::string printed, mlir::Operation *op, bool nested,
                      Statement &place);
  /// The same for a text that shows only `types`.
  std::string shorten(std::string printed, mlir::TypeRange types,
                      Statement &place);

private:
  /// By the type or attribute that they stand for.
  using Table = llvm::DenseMap<const void *, Statement *>;
  class Shortener;

  const Table &getTable(Statement &section);

  const Document &document;
  Reach reach;
  llvm::DenseMap<const Statement *, Table> tables;
};

} // namespace tlsp

#endif
