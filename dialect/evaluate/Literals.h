// Between attributes, data and text.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_LITERALS_H
#define TENSOR_LSP_DIALECT_EVALUATE_LITERALS_H

#include "dialect/evaluate/Machine.h"

namespace tlsp::eval {

/// Whether `literal` is a number, or elements whose data is at hand.
bool isReadable(mlir::Attribute literal);
/// A tensor of many elements is read lazily.
Data readLiteral(mlir::Attribute literal, mlir::Type type, Frame &frame);

/// As an element of an attribute is written, or "poison".
std::string spellElement(const Scalar &element, mlir::Type type);
/// Likewise for people: with "inf" and "nan", and no more digits than needed.
std::string describeElement(const Scalar &element, mlir::Type type);
/// Nested lists of the elements, each as `spell` gives it.
std::string spellNested(const Data &data, llvm::StringRef open,
                        llvm::StringRef close,
                        llvm::function_ref<std::string(const Scalar &)> spell);
/// An attribute with its type, and with the sizes that the data has. The
/// elements of a memref are spelled as a tensor.
std::string spellLiteral(const Data &data, mlir::Type type);

} // namespace tlsp::eval

#endif
