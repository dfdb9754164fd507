// The constraints that ops with a reducing body or a sliding window share.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_RULES_REDUCTIONRULES_H
#define TENSOR_LSP_DIALECT_STABLEHLO_RULES_REDUCTIONRULES_H

#include "dialect/stablehlo/rules/Constraints.h"
#include "mlir/IR/BuiltinAttributes.h"

namespace tlsp::hlo {

/// `body` combines two elements of each input, perhaps in a wider type, which
/// the results then have. Where `inits` is empty, it works on tensors of rank
/// 0. Otherwise it may also take several of the dims `kept` at once.
bool constrainReducer(Constraints &c, mlir::Region &body, ValueRange inputs,
                      ValueRange results, ValueRange inits = {},
                      llvm::ArrayRef<Size> kept = {});

/// How a window slides along each dim. A list that is empty changes nothing.
struct Window {
  Shape sizes;
  Numbers strides, inputDilations, windowDilations;
  /// A low and a high amount for each dim.
  Shape padding;

  void setPadding(Constraints &c, mlir::DenseIntElementsAttr amounts);
  bool check(Constraints &c) const;
  /// How often it fits along its dim `index`, into `size` elements.
  Size countPlaces(size_t index, Size size) const;
};

inline Numbers orEmpty(std::optional<Numbers> numbers) {
  return numbers.value_or(Numbers());
}

} // namespace tlsp::hlo

#endif
