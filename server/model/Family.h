// Most statements of a model differ from an earlier one only in their numbers:
// the sizes of their tensors, and a constant's value. For the ops whose parsers
// pass those through, one statement of such a family is parsed, and the
// prototypes of the others are made from it.

#ifndef TENSOR_LSP_SERVER_MODEL_FAMILY_H
#define TENSOR_LSP_SERVER_MODEL_FAMILY_H

#include "server/model/Prototype.h"
#include <optional>

namespace tlsp {

/// What sets a statement apart within its family.
struct Numbers {
  /// Each ordinary size, once, in the order of the text.
  llvm::SmallVector<int64_t, 6> sizes;
  std::optional<double> value;
};

/// Copies a statement's text piece by piece, from its op's name on, and takes
/// its numbers out. Sizes that are equal stay so in the copy.
class Denumberer {
public:
  explicit Denumberer(llvm::SmallVectorImpl<char> &out) : out(out) {}

  void add(llvm::StringRef piece);
  /// Nothing if the text has no numbers, or may have one that was not found.
  std::optional<Numbers> finish();

private:
  bool takeOpName(llvm::StringRef &text);
  bool takeLiteral(llvm::StringRef &text);
  bool takeSizes(llvm::StringRef &text);
  bool takeAll(llvm::StringRef text);

  llvm::SmallVectorImpl<char> &out;
  Numbers numbers;
  bool isPlain = true, hasOpName = false;
  /// What is in braces is an attribute or a region, and stays as it is.
  int braces = 0;
};

/// The first statement of a family.
struct Founder {
  std::shared_ptr<const Prototype> prototype;
  Numbers numbers;

  /// The prototype of the relative with the `other` numbers.
  std::shared_ptr<Prototype> derive(const Numbers &other) const;
};

/// Whether `Founder::derive` would give what MLIR's parser gives.
bool canFoundFamily(const Prototype &prototype);

} // namespace tlsp

#endif
