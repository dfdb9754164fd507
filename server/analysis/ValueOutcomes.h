#ifndef TENSOR_LSP_SERVER_ANALYSIS_VALUEOUTCOMES_H
#define TENSOR_LSP_SERVER_ANALYSIS_VALUEOUTCOMES_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/ir/ValueMaps.h"

namespace tlsp {

/// What canonicalization makes of one of the document's values.
struct ValueOutcome {
  /// The most static type known, looking through casts.
  mlir::Type type;
  mlir::Attribute constant;
  /// Another of the document's values, which takes its place.
  mlir::Value replacement;
};

/// Taken down step by step, because a value's last form is often erased once
/// its users have folded too.
class ValueOutcomes {
public:
  /// For `CanonicalizeOptions::onStep`.
  void observe(const Step &step, const Draft &draft);
  /// Its results, and the arguments of its blocks.
  void observe(mlir::Operation *original, const Draft &draft);

  ValueOutcome get(mlir::Value original) const;

  /// The values that have changed, in no order.
  auto getValues() const { return llvm::make_first_range(outcomes); }

private:
  void observe(mlir::Value original, const Draft &draft);

  DenseValueMap<ValueOutcome> outcomes;
};

/// Without its type, and with only the first elements of a large one.
std::string abridgeConstant(mlir::Attribute constant);

} // namespace tlsp

#endif
