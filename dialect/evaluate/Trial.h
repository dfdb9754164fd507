// One run of one side of an experiment.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_TRIAL_H
#define TENSOR_LSP_DIALECT_EVALUATE_TRIAL_H

#include "dialect/evaluate/Experiment.h"
#include "dialect/evaluate/Sampler.h"

namespace tlsp::eval {

/// It stands in for the rest of the program too: an op that is not evaluated is
/// a function of its operands, or else an effect that must stay as it is.
class Trial : Outside {
public:
  struct Effect {
    mlir::Operation *op;
    /// Equal for effects of one kind.
    uint64_t kind;
    /// As they were then.
    Values operands;
    llvm::SmallVector<mlir::Type, 2> types;
  };

  Trial(const Experiment &experiment, const Experiment::Side &side,
        Sampler &sampler, Machine settings);
  Trial(const Trial &) = delete;

  /// Whether the run says anything: it is defined and ends, on inputs that the
  /// surroundings allow.
  bool isDefined() const;

  Machine machine;
  Frame frame{machine};
  std::optional<Stop> stop;
  /// With the induction variables, and memrefs as they were at first.
  llvm::SmallVector<std::pair<mlir::Value, Data>, 4> inputs;
  Values results;
  std::vector<Effect> effects;
  /// Those that outlive the group, by their identity, with a type that views
  /// them.
  llvm::SmallMapVector<uint64_t,
                       std::pair<std::shared_ptr<Allocation>, mlir::Type>, 2>
      buffers;

private:
  void makeInputs();
  void perform(Experiment::Action action);
  void bindAliases(mlir::Operation *op);
  Values interpret(mlir::Operation *op, Frame &frame) override;
  Values interpret(mlir::Operation *op, mlir::Attribute callee,
                   mlir::ValueRange operands, Frame &frame) override;
  Values interpretEffect(mlir::Operation *op, uint64_t kind, Values operands,
                         mlir::TypeRange types, Frame &frame);
  Values makeResults(mlir::Operation *op, uint64_t key, Frame &frame);
  Data share(Data data, mlir::Type type);
  void observe(mlir::Operation *op, Values values,
               mlir::TypeRange types) override;
  void adopt(mlir::Operation *op, mlir::Type type, const View &view) override;

  const Experiment &experiment;
  const Experiment::Side &side;
  Sampler &sampler;
};

} // namespace tlsp::eval

#endif
