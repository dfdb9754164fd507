// The parts of the ops' custom syntax that ODS cannot express.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_OPSYNTAX_H
#define TENSOR_LSP_DIALECT_STABLEHLO_OPSYNTAX_H

#include "dialect/stablehlo/StablehloDialect.h"

namespace tlsp::hlo {

using mlir::ArrayAttr, mlir::DenseI64ArrayAttr, mlir::OpAsmParser,
    mlir::OpAsmPrinter, mlir::Operation, mlir::ParseResult, mlir::Type,
    mlir::TypeRange;

/// `%a, %b : T`, or with a function type where the types differ.
ParseResult parseShortOp(OpAsmParser &parser, mlir::OperationState &state);
void printShortOp(OpAsmPrinter &printer, Operation *op);

// Each of these types has a short form, and otherwise is a function type.

/// `T`
ParseResult parseOneType(OpAsmParser &parser, Type &operand, Type &result);
void printOneType(OpAsmPrinter &printer, Operation *op, Type operand,
                  Type result);
/// `tensor<complex<f32>>`
ParseResult parseComplexTypes(OpAsmParser &parser, Type &real, Type &imaginary,
                              Type &result);
void printComplexTypes(OpAsmPrinter &printer, Operation *op, Type real,
                       Type imaginary, Type result);
/// `tensor<i1>, T`
ParseResult parseSelectTypes(OpAsmParser &parser, Type &predicate, Type &onTrue,
                             Type &onFalse, Type &result);
void printSelectTypes(OpAsmPrinter &printer, Operation *op, Type predicate,
                      Type onTrue, Type onFalse, Type result);

/// `A, B` for both the operands and the results.
ParseResult parsePairedTypes(OpAsmParser &parser,
                             llvm::SmallVectorImpl<Type> &operands,
                             llvm::SmallVectorImpl<Type> &results);
void printPairedTypes(OpAsmPrinter &printer, Operation *, TypeRange operands,
                      TypeRange);
/// `tuple<A, B>`
ParseResult parseTupleTypes(OpAsmParser &parser,
                            llvm::SmallVectorImpl<Type> &operands,
                            Type &result);
void printTupleTypes(OpAsmPrinter &printer, Operation *, TypeRange,
                     Type result);

/// `%a, %b,` before a keyword.
ParseResult parseLeadingOperands(
    OpAsmParser &parser,
    llvm::SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands);
void printLeadingOperands(OpAsmPrinter &printer, Operation *,
                          mlir::OperandRange operands);

/// `GE`. ODS would print two spaces before it.
template <typename EnumAttr>
ParseResult parseEnum(OpAsmParser &parser, EnumAttr &value) {
  using Enum = decltype(value.getValue());
  // Completion offers the names that the parser asks for.
  llvm::SmallVector<llvm::StringRef, 8> names;
  while (!stringifyEnum(Enum(names.size())).empty())
    names.push_back(stringifyEnum(Enum(names.size())));
  llvm::StringRef name;
  if (failed(parser.parseOptionalKeyword(&name, names)))
    return parser.parseCustomAttributeWithFallback(value);
  value = EnumAttr::get(parser.getContext(),
                        Enum(llvm::find(names, name) - names.begin()));
  return mlir::success();
}
void printEnum(OpAsmPrinter &printer, Operation *, auto value) {
  printer << stringifyEnum(value.getValue());
}

/// `e5m10`
ParseResult parseFloatFormat(OpAsmParser &parser, mlir::IntegerAttr &exponent,
                             mlir::IntegerAttr &mantissa);
void printFloatFormat(OpAsmPrinter &printer, Operation *,
                      mlir::IntegerAttr exponent, mlir::IntegerAttr mantissa);

/// `@name`, which is a string.
ParseResult parseTarget(OpAsmParser &parser, mlir::StringAttr &target);
void printTarget(OpAsmPrinter &printer, Operation *, mlir::StringAttr target);

/// `[0:4, 1:9:2]`
ParseResult parseRanges(OpAsmParser &parser, DenseI64ArrayAttr &starts,
                        DenseI64ArrayAttr &limits, DenseI64ArrayAttr &strides);
void printRanges(OpAsmPrinter &printer, Operation *, DenseI64ArrayAttr starts,
                 DenseI64ArrayAttr limits, DenseI64ArrayAttr strides);

/// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`
ParseResult parseDotDims(OpAsmParser &parser, DotDimsAttr &dims);
void printDotDims(OpAsmPrinter &printer, Operation *, DotDimsAttr dims);
/// `, precision = [DEFAULT, HIGH]`, or nothing.
ParseResult parsePrecisions(OpAsmParser &parser, ArrayAttr &precisions);
void printPrecisions(OpAsmPrinter &printer, Operation *, ArrayAttr precisions);
/// The same, and then `, algorithm = <...>` or nothing.
ParseResult parseDotOptions(OpAsmParser &parser, ArrayAttr &precisions,
                            DotAlgorithmAttr &algorithm);
void printDotOptions(OpAsmPrinter &printer, Operation *op, ArrayAttr precisions,
                     DotAlgorithmAttr algorithm);

/// `stride = [2], pad = [[0, 1]], lhs_dilate = [1], ...`, each optional.
ParseResult parseWindow(OpAsmParser &parser, DenseI64ArrayAttr &strides,
                        mlir::DenseIntElementsAttr &padding,
                        DenseI64ArrayAttr &lhsDilation,
                        DenseI64ArrayAttr &rhsDilation,
                        mlir::DenseBoolArrayAttr &reversal);
void printWindow(OpAsmPrinter &printer, Operation *, DenseI64ArrayAttr strides,
                 mlir::DenseIntElementsAttr padding,
                 DenseI64ArrayAttr lhsDilation, DenseI64ArrayAttr rhsDilation,
                 mlir::DenseBoolArrayAttr reversal);

/// An optional `{...}`, in which the op's own attributes have their types.
ParseResult parseAttributes(OpAsmParser &parser, mlir::OperationState &state);

} // namespace tlsp::hlo

#endif
