// Chooses the inputs of an experiment. The same trial gives the same inputs.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_SAMPLER_H
#define TENSOR_LSP_DIALECT_EVALUATE_SAMPLER_H

#include "dialect/evaluate/Machine.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/MapVector.h"
#include <map>

namespace tlsp::eval {

/// A well-mixed number that depends only on its parts.
uint64_t mix(uint64_t a, uint64_t b);

/// The values at which rewrites go wrong: the ends of each type, and the
/// constants nearby with their neighbours. The likeliest come first.
class Boundaries {
public:
  /// Notes the numbers in the op and in those inside it.
  void collect(mlir::Operation *op);
  llvm::ArrayRef<llvm::APInt> get(mlir::Type type, unsigned width);
  /// The noted numbers that may be tiles too large for the usual sizes. With
  /// `withEnds`, also the sizes at which narrow types overflow.
  Index getLargeSizes(bool withEnds) const;

private:
  void collect(mlir::Attribute attribute);
  void note(const llvm::APInt &number);
  std::vector<llvm::APInt> makeIntegers(unsigned width) const;
  std::vector<llvm::APInt> makeFloats(mlir::FloatType type) const;

  llvm::SmallVector<llvm::APInt> integers;
  llvm::SmallVector<llvm::APFloat> floats;
  llvm::SmallDenseMap<mlir::Type, std::vector<llvm::APInt>> made;
};

class Sampler {
public:
  /// With `hasShapes`, an index is mostly small, since it is likely a position.
  Sampler(Boundaries &boundaries, unsigned trial, bool hasShapes)
      : boundaries(boundaries), trial(trial), hasShapes(hasShapes) {}

  /// The same key gives the same data. Inputs have keys from 1 up.
  Data make(mlir::Type type, uint64_t key, Frame &frame);
  /// Gives the cells of a buffer their contents.
  void fill(Allocation &buffer, mlir::Type type, uint64_t key,
            Machine &machine);
  /// Less than `count`, and often the first or the last.
  int64_t chooseIteration(int64_t count, uint64_t key);
  /// Changes a size or an index so that the run may get past `stop`.
  bool adjust(const Stop &stop);
  /// A key for something that has an address, which differs from run to run.
  uint64_t getKey(uint64_t address);
  /// Whether two memrefs of one type are the same memref.
  bool aliases() const { return trial % 4 == 1; }

  /// If set, dynamic sizes are near it, and not small.
  int64_t largeSize = 0;
  /// Whether it made any data, and any on which addresses or control depend.
  bool hasMadeData = false, hasMadeChoices = false;
  /// If set, it gets each element that is read, by key and position.
  std::map<uint64_t, std::map<int64_t, Scalar>> *reads = nullptr;

private:
  struct Knob {
    int64_t value;
    bool isSize;
  };

  bool isWild(mlir::Type type) const;
  int64_t getKnob(uint64_t key, int64_t first, bool isSize);
  Index chooseShape(mlir::ShapedType type, uint64_t key, Machine &machine);
  llvm::APInt makeNumber(mlir::Type type, unsigned width, uint64_t key,
                         std::optional<int64_t> position);
  std::function<Scalar(int64_t)> makeElements(mlir::Type type, uint64_t key,
                                              Machine &machine);

  Boundaries &boundaries;
  unsigned trial, adjustments = 0;
  bool hasShapes;
  llvm::SmallMapVector<uint64_t, Knob, 8> knobs;
  llvm::SmallVector<uint64_t, 4> addresses;
};

} // namespace tlsp::eval

#endif
