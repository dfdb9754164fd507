#ifndef TENSOR_LSP_SERVER_EDIT_VALUESPELLING_H
#define TENSOR_LSP_SERVER_EDIT_VALUESPELLING_H

#include "mlir/IR/Value.h"
#include <string>

namespace tlsp {

class Document;
class Draft;

/// The name of a value, which may be one of a group such as `%x:2`.
struct Spelling {
  /// With its sigil; empty for a value without a name.
  llvm::StringRef name;
  unsigned number = 0, count = 1;

  explicit operator bool() const { return !name.empty(); }
  std::string getUse() const;
  bool operator==(const Spelling &) const = default;
};

/// What the author calls a value of the document, which may be null.
Spelling getWrittenSpelling(const Document &document, mlir::Value value);

/// What each result of a draft's op would be called if no name were taken.
llvm::SmallVector<Spelling, 1> inheritSpellings(const Document &document,
                                                const Draft &draft,
                                                mlir::Operation *op);

/// Gives the values of some IR their names.
class Naming {
public:
  virtual ~Naming() = default;

  virtual Spelling getSpelling(mlir::Value value) = 0;
  /// With its sigil; empty to go by the printer's.
  virtual std::string getLabel(mlir::Block *) { return ""; }

  /// Such as `%a, %b:2 = `; empty for an op without results.
  std::string formatResults(mlir::Operation *op);
  /// A readable name for a new value, such as `%c8` or `%framed_cast`.
  std::string suggestName(mlir::Value value);
};

/// Leaves all names to the printer.
struct Anonymous : Naming {
  Spelling getSpelling(mlir::Value) override { return {}; }
};

/// `%5` takes no suffix, and says nothing worth keeping.
bool isNumbered(llvm::StringRef name);

} // namespace tlsp

#endif
