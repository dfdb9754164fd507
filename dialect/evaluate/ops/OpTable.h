// What each op means. Every dialect has a file beside this one.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_OPS_OPTABLE_H
#define TENSOR_LSP_DIALECT_EVALUATE_OPS_OPTABLE_H

#include "dialect/evaluate/ops/Lane.h"
#include "llvm/ADT/StringMap.h"

namespace tlsp::eval {

class OpTable {
public:
  using Meaning = std::function<Values(mlir::Operation *, Frame &)>;

  static const OpTable &get();
  const Meaning *find(mlir::Operation *op) const;
  /// Null unless it is an elementwise op.
  const LaneFn *findLaneFn(llvm::StringRef name) const;
  const LaneFn &getLaneFn(llvm::StringRef name) const;

  /// `meaning` takes an op and a frame, and gives one result, all, or nothing.
  /// `names` has spaces between them.
  template <typename Fn>
  void add(llvm::StringRef names, Fn meaning) {
    addAll(names, [meaning](mlir::Operation *op, Frame &frame) -> Values {
      auto call = [&] {
        if constexpr (std::is_pointer_v<OpOf<Fn>>)
          return meaning(op, frame);
        else
          return meaning(llvm::cast<OpOf<Fn>>(op), frame);
      };
      if constexpr (std::is_void_v<decltype(call())>)
        return call(), Values();
      else if constexpr (std::is_same_v<decltype(call()), Values>)
        return call();
      else
        return {Data(call())};
    });
  }
  /// For the op that `meaning` takes.
  template <typename Fn>
  void add(Fn meaning) {
    add(OpOf<Fn>::getOperationName(), meaning);
  }
  /// An elementwise op.
  void map(llvm::StringRef name, LaneFn function, bool broadcasts = false);
  /// Ops whose results are their first operands.
  void addIdentities(llvm::StringRef names);

  /// Of every op that has linalg's interface.
  Meaning structured;
  bool (*isStructured)(mlir::Operation *);

private:
  template <typename Fn>
  using OpOf = typename llvm::function_traits<Fn>::template arg_t<0>;

  void addAll(llvm::StringRef names, const Meaning &meaning);

  llvm::StringMap<Meaning> meanings;
  llvm::StringMap<LaneFn> laneFns;
};

void addAffineOps(OpTable &), addArithOps(OpTable &),
    addBufferizationOps(OpTable &), addCfOps(OpTable &),
    addComplexOps(OpTable &), addFuncOps(OpTable &), addIndexOps(OpTable &),
    addLinalgOps(OpTable &), addMathOps(OpTable &), addMemRefOps(OpTable &),
    addScfOps(OpTable &), addTensorOps(OpTable &), addTosaOps(OpTable &),
    addTosaElementwiseOps(OpTable &), addUbOps(OpTable &),
    addVectorOps(OpTable &), addVectorMemoryOps(OpTable &);

/// The successor that a branch takes.
unsigned chooseSuccessor(mlir::Operation *branch, Frame &frame);
/// Runs the body of a function.
Values callFunction(mlir::Operation *function, llvm::ArrayRef<Data> arguments,
                    Machine &machine);

} // namespace tlsp::eval

#endif
