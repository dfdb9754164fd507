// The compiler's IR, read from its generic form. We may have none of its
// dialects, or other versions of them, so types and attributes stay text.

#ifndef TENSOR_LSP_SERVER_COMPILER_GENERICIR_H
#define TENSOR_LSP_SERVER_COMPILER_GENERICIR_H

#include "server/compiler/CompilerAnswers.h"
#include <deque>

namespace tlsp {

struct GenericOp;

struct GenericValue {
  llvm::StringRef type;
  /// An op, or the block of an argument.
  GenericOp *owner;
  unsigned number;
  /// Of an argument's name in the chunk.
  Offset place = unknownPlace;
  llvm::SmallVector<GenericOp *, 1> users;
};

/// An op, or without a name the start of a region or a block.
struct GenericOp {
  llvm::StringRef name;
  /// Each with its brackets.
  llvm::StringRef successors, properties, attributes;
  /// Of the names of the chunk's ops that it comes from.
  llvm::SmallVector<Offset, 1> places;
  /// An operand is null if the output does not define it.
  llvm::SmallVector<GenericValue *, 2> operands, results;
  unsigned depth = 0;
  bool hasRegions = false;

  using Entry = std::pair<llvm::StringRef, llvm::StringRef>;
  static llvm::SmallVector<Entry> getEntries(llvm::StringRef dictionary);
  /// A property or an attribute; empty if it has none of this name.
  llvm::StringRef find(llvm::StringRef key) const;
  bool isConstant() const;
};

/// It points into the output.
class GenericIr {
public:
  /// Reads as far as it can.
  explicit GenericIr(llvm::StringRef output);
  GenericIr(const GenericIr &) = delete;

  /// Equal for IR that differs only in locations and, unless
  /// `withConstantOrder`, in where its constants are.
  uint64_t getFingerprint(bool withConstantOrder) const;
  /// What `op`, of the IR before some passes, has become here: an op with its
  /// place and its name, or else the last with its place. Null if it is gone.
  const GenericOp *findSuccessor(const GenericOp &op) const;

  /// In the order of the text.
  std::deque<GenericOp> ops;
  std::deque<GenericValue> values;
  bool isWhole = false;

private:
  llvm::DenseMap<uint64_t, llvm::SmallVector<const GenericOp *, 1>> byPlace;
};

} // namespace tlsp

#endif
