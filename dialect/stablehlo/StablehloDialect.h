// The built-in StableHLO dialect, its types and its attributes.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_STABLEHLODIALECT_H
#define TENSOR_LSP_DIALECT_STABLEHLO_STABLEHLODIALECT_H

#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TensorEncoding.h"

#include "dialect/stablehlo/dialect.h.inc"
#include "dialect/stablehlo/enum.h.inc"
#define GET_ATTRDEF_CLASSES
#include "dialect/stablehlo/attrdef.h.inc"
#define GET_TYPEDEF_CLASSES
#include "dialect/stablehlo/typedef.h.inc"

namespace tlsp::hlo {

/// The kinds of element types, as bits of a set.
enum ElementKinds : unsigned {
  Boolean = 1,
  Signed = 2,
  Unsigned = 4,
  Float = 8,
  Complex = 16,
  Quantized = 32,
  /// Only shapes and indices may have it.
  Index = 64,
  Integer = Signed | Unsigned,
  AnyElement = Boolean | Integer | Float | Complex | Quantized,
};

/// 0 for a type that StableHLO does not have.
unsigned getElementKind(mlir::Type element);
bool isTensorOf(mlir::Type type, unsigned kinds);

/// The greatest size that a `?` may have, or `ShapedType::kDynamic`.
int64_t getBound(mlir::RankedTensorType type, int64_t dim);

/// `[1, 2]`
mlir::ParseResult parseIntegers(mlir::AsmParser &parser,
                                llvm::SmallVector<int64_t> &integers);
void printIntegers(mlir::AsmPrinter &printer, llvm::ArrayRef<int64_t> integers);

/// The names of the fields of all attributes that hold dimension numbers.
llvm::SmallVector<llvm::StringRef> getDimensionFields();

/// `[b, 0, f]x[0, i, o]->[b, 0, f]`
mlir::ParseResult parseConvDims(mlir::AsmParser &parser, ConvDimsAttr &dims);
void printConvDims(mlir::AsmPrinter &printer, mlir::Operation *,
                   ConvDimsAttr dims);

} // namespace tlsp::hlo

#endif
