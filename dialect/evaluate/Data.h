// The values that a running program holds.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_DATA_H
#define TENSOR_LSP_DIALECT_EVALUATE_DATA_H

#include "llvm/ADT/APInt.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/Twine.h"
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tlsp::eval {

/// A position in a tensor, or its sizes.
using Index = llvm::SmallVector<int64_t, 4>;
using IndexRef = llvm::ArrayRef<int64_t>;

/// Ends a run. It is thrown, because any read of a lazy element may end one,
/// and it never crosses a frame of MLIR's or leaves this directory.
struct Stop {
  enum class Kind {
    Undefined,
    /// Undefined, and taken never to happen even on a path that does not run:
    /// sizes and affine maps do not overflow, and steps are positive.
    Excluded,
    /// An assertion of the program failed.
    Aborted,
    Unsupported,
    OutOfFuel,
  };
  Kind kind;
  std::string reason;
  /// A size, and what it would have had to be.
  std::optional<std::pair<int64_t, int64_t>> wish;
};

[[noreturn]] void undefined(const llvm::Twine &reason);
[[noreturn]] void unsupported(const llvm::Twine &reason);
[[noreturn]] void overflow();
inline void require(bool holds, const char *otherwise) {
  if (!holds)
    undefined(otherwise);
}
void requireEqual(int64_t size, int64_t wanted);
void requireEqual(IndexRef shape, IndexRef wanted);
void requireInside(int64_t index, int64_t size);
void requireInside(IndexRef index, IndexRef shape);

/// `a * b + c`, which may not overflow.
int64_t multiplyAdd(int64_t a, int64_t b, int64_t c = 0);
int64_t countElements(IndexRef shape);
Index getRowMajorStrides(IndexRef shape);
int64_t linearize(IndexRef index, IndexRef shape);
Index delinearize(int64_t position, IndexRef shape);
/// In row-major order.
void forEachIndex(IndexRef shape, llvm::function_ref<void(IndexRef)> visit);

/// One element, as its bits. A complex number has its real part in the low
/// half, and a value of a type that we cannot compute with is 64 opaque bits.
struct Scalar {
  /// How far another right result may be from this one.
  enum class Slack : uint8_t { None, SignOfZero, Rounding, Any };

  Scalar(llvm::APInt bits = llvm::APInt()) : bits(std::move(bits)) {}
  /// Also stands for what was never written.
  static Scalar poison(unsigned width);
  /// Puts the parts side by side, the first lowest.
  static Scalar join(llvm::ArrayRef<Scalar> parts);
  Scalar getPart(unsigned index, unsigned width) const;
  Scalar withSlack(Slack least) const;
  /// For a use on which control or an address depends.
  const llvm::APInt &getDefined() const;

  llvm::APInt bits;
  bool isPoison = false;
  /// An op computed it, and fast-math flags may fuse that op with the next.
  bool isComputed = false;
  Slack slack = Slack::None;
};

/// An allocation. It holds only what was written, so its size costs nothing.
struct Allocation {
  int64_t size;
  std::function<Scalar(int64_t)> getInitial;
  llvm::DenseMap<int64_t, Scalar> written{0};
  /// Each clone is one more, and each dealloc one less.
  int owners = 1;
  /// Names it in two runs that are compared; 0 for a buffer of one alone.
  uint64_t identity = 0;
};

struct View {
  /// All of a buffer, in row-major order.
  static View of(IndexRef shape, std::function<Scalar(int64_t)> getInitial);

  int64_t locate(IndexRef index) const;
  Scalar load(IndexRef index) const;
  void store(IndexRef index, const Scalar &value) const;
  /// A view of a copy of the buffer.
  View freeze() const;

  std::shared_ptr<Allocation> buffer;
  int64_t offset = 0;
  Index sizes, strides;
  /// Under memref.view, an element is several bytes, counted from `firstCell`.
  int64_t firstCell = 0, cellsPerElement = 1;
};

using ElementFn = std::function<Scalar(IndexRef)>;

/// A tensor or a vector: a list of elements, or a function that gives them.
struct Tensor {
  Index shape;
  std::vector<Scalar> elements;
  ElementFn getLazily;
  /// How many lazy tensors a read may pass through.
  unsigned depth = 0;
  /// The buffer that bufferization.to_tensor read it from.
  std::shared_ptr<const View> home;
};

/// What one SSA value holds. Copies are cheap.
class Data {
public:
  Data(Scalar scalar = {}) : scalar(std::move(scalar)) {}
  Data(llvm::APInt bits) : scalar(std::move(bits)) {}
  Data(Tensor tensor) : tensor(std::make_shared<Tensor>(std::move(tensor))) {}
  Data(View view) : view(std::make_shared<View>(std::move(view))) {}

  bool isScalar() const { return !tensor && !view; }
  /// Empty for a scalar.
  IndexRef getShape() const;
  size_t getRank() const { return getShape().size(); }
  int64_t getSize(int64_t dimension) const;
  /// A scalar is the same at every index.
  Scalar at(IndexRef index = {}) const;
  Scalar atPosition(int64_t position) const {
    return at(delinearize(position, getShape()));
  }
  /// What it holds now, whatever is written later.
  Data freeze() const { return view ? view->freeze() : *this; }

  Scalar scalar;
  std::shared_ptr<const Tensor> tensor;
  std::shared_ptr<const View> view;
};

using Values = llvm::SmallVector<Data, 2>;

} // namespace tlsp::eval

#endif
