#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_FRAGMENT_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_FRAGMENT_H

#include "mlir/IR/Operation.h"
#include "server/syntax/Range.h"

namespace tlsp {

/// A one-line text for MLIR's parser, put together from pieces of a statement
/// and pieces of our own, that knows where each byte came from.
class Fragment {
public:
  /// Makes the ops that fragments use known.
  static void prepare(mlir::MLIRContext &context);

  explicit Fragment(llvm::StringRef statementText) : source(statementText) {}

  /// Changes to make in the pieces that are copied, sorted and apart.
  llvm::ArrayRef<TextEdit> respellings;

  /// Appends a piece of the statement, with comments and line breaks blanked.
  void copy(Range range);
  void add(const llvm::Twine &text);

  /// What follows up to `closeRegion` is handed to `Receiver::region`.
  void openRegion() { add("tlsp_text.region {"); }
  void closeRegion() { add(" }"); }
  /// Hands the value of an alias, or any attribute, to `Receiver::value`.
  void addValue(const llvm::Twine &text) { add(" tlsp_text.value " + text); }
  /// Stands for the statement's body number `index`.
  void addHole(unsigned index);
  static std::optional<unsigned> getHoleIndex(mlir::Operation &op);

  struct Receiver {
    /// Values that the region does not define are still placeholders: results
    /// of ops outside any block, located at their first use. They are destroyed
    /// afterwards, and so is whatever is left in the region.
    llvm::function_ref<void(mlir::Region &)> region;
    llvm::function_ref<void(mlir::Attribute)> value;
  };
  struct Error {
    Offset offset;
    std::string message;
  };
  std::optional<Error> parse(mlir::MLIRContext &context,
                             llvm::StringRef defaultDialect, Receiver receiver);

  /// The offset in the statement of a location that the parser made.
  Offset locate(mlir::Location location) const;

private:
  void copyAsIs(Range range);

  struct Piece {
    Offset at;
    Range from;
  };

  llvm::StringRef source;
  std::string text;
  llvm::SmallVector<Piece> pieces;
};

} // namespace tlsp

#endif
