// The interpreter. It is written from the ops' documentation, and never calls a
// folder or a lowering, whose faults it is there to find.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_MACHINE_H
#define TENSOR_LSP_DIALECT_EVALUATE_MACHINE_H

#include "dialect/evaluate/Data.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/SymbolTable.h"

namespace tlsp::eval {

class Frame;

/// Whether the interpreter knows what `op` means.
bool canEvaluate(mlir::Operation *op);
/// The value of a constant op of any dialect, read without its folder; null for
/// any other op.
mlir::Attribute getLiteral(mlir::Operation *op);
/// As the data layout around `op` has it.
unsigned getIndexWidth(mlir::Operation *op);

/// What surrounds a group of ops in a program. A whole program has none.
class Outside {
public:
  virtual ~Outside() = default;
  /// Stands in for an op that the interpreter does not know, or whose effect
  /// lies outside the group.
  virtual Values interpret(mlir::Operation *op, Frame &frame) = 0;
  /// Likewise for a call, however it names its callee.
  virtual Values interpret(mlir::Operation *op, mlir::Attribute callee,
                           mlir::ValueRange operands, Frame &frame) = 0;
  /// Notes values that `op` hands out of the group.
  virtual void observe(mlir::Operation *op, Values values,
                       mlir::TypeRange types) = 0;
  /// Fills the new buffer of a global or an allocation, if code outside the
  /// group may have written to it.
  virtual void adopt(mlir::Operation *op, mlir::Type type,
                     const View &view) = 0;
};

/// What all frames of one run share.
class Machine {
public:
  /// Symbols are looked up from `scope`.
  Machine(mlir::Operation *scope, unsigned indexWidth, int64_t fuel)
      : scope(scope), indexWidth(indexWidth), fuel(fuel) {}

  void burn(int64_t amount = 1) {
    if ((fuel -= amount) < 0)
      throw Stop{Stop::Kind::OutOfFuel, "the run has spent its fuel"};
  }
  /// The bits of one element of `type`.
  unsigned getWidth(mlir::Type type) const;
  Scalar makeIndex(int64_t value) const;
  int64_t getVscale() {
    usedVscale = true;
    return vscale;
  }
  /// The symbol of this name that is nearest to `from`; may be null.
  mlir::Operation *findSymbol(mlir::Operation *from, mlir::SymbolRefAttr name);
  /// The sizes of a static type.
  Index getShape(mlir::Type type);
  /// Counts a turn of a loop whose length is not known in advance.
  void turn();
  /// Visits the iterations of a nest of loops.
  void iterate(IndexRef trips, llvm::function_ref<void(IndexRef)> visit);

  mlir::Operation *const scope;
  const unsigned indexWidth;
  int64_t fuel;
  int64_t vscale = 1;
  /// A tensor of more elements is lazy.
  int64_t eagerElements = 64;
  /// Of a long loop, run only the first few iterations and the last.
  bool abridgesLoops = false;
  /// A tensor or buffer need not have the sizes of its type.
  bool trustsSizes = false;
  Outside *outside = nullptr;
  llvm::raw_ostream *output = nullptr;

  /// Where a `Stop` arose.
  mlir::Operation *current = nullptr;
  /// The run notes whether it came to this op.
  mlir::Operation *watched = nullptr;
  bool reachedWatched = false, usedVscale = false;
  /// Whether any op did more with an element than to move it.
  bool hasComputed = false;
  /// The corners of the parts that ops put into large tensors.
  std::vector<Index> landmarks;

  unsigned callDepth = 0, turns = 0;
  std::unique_ptr<mlir::SymbolTableCollection> symbols;
  llvm::DenseMap<mlir::Operation *, View> globals;
  /// A function as a value is its place here.
  llvm::SmallVector<mlir::Attribute, 0> functions;
};

using RegionFn = std::function<Values(llvm::ArrayRef<Data>, IndexRef loops)>;

/// The values of one call of a function.
class Frame {
public:
  explicit Frame(Machine &machine) : machine(machine) {}

  Data operator[](mlir::Value value) const;
  Values operator[](mlir::ValueRange range) const;
  /// It is undefined if `data` contradicts the value's type.
  void set(mlir::Value value, Data data);
  void set(mlir::ValueRange range, llvm::ArrayRef<Data> data);

  bool isTrue(mlir::Value value) const;
  int64_t getInt(mlir::OpFoldResult number) const;
  Index getInts(mlir::ValueRange range) const;
  Index getInts(llvm::ArrayRef<mlir::OpFoldResult> range) const;
  /// The sizes of `type`, with `dynamicSizes` for its `?`s.
  Index getShape(mlir::Type type, mlir::ValueRange dynamicSizes = {}) const;

  /// A result of the current op, which may be lazy: `element` must own what it
  /// uses.
  Data makeTensor(IndexRef shape, ElementFn element) const;
  /// Likewise, or a scalar if the type is one.
  Data make(mlir::Type type, ElementFn element) const;
  Data makePoison(mlir::Type type, IndexRef shape) const;
  /// A tensor of what a view holds now.
  Data readAll(const View &view) const;
  /// A buffer that starts as a copy of a tensor.
  static View copyToBuffer(Data tensor);

  void run(mlir::Operation *op);
  /// Gives the operands of the terminator that leaves the region.
  Values run(mlir::Region &region, llvm::ArrayRef<Data> arguments = {});
  /// Lets a lazy tensor run `region` later, on the values of now.
  RegionFn capture(mlir::Region &region) const;

  Machine &machine;
  /// What linalg.index gives.
  Index loops;

private:
  llvm::SmallDenseMap<mlir::Value, Data, 16> values;
};

} // namespace tlsp::eval

#endif
