#include "dialect/stablehlo/OpSyntax.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using Delimiter = AsmParser::Delimiter;

namespace tlsp::hlo {

ParseResult parseAttributes(OpAsmParser &parser, OperationState &state) {
  SMLoc at = parser.getCurrentLocation();
  if (parser.parseOptionalAttrDict(state.attributes))
    return failure();
  return state.name.verifyInherentAttrs(state.attributes, [&] {
    return parser.emitError(at) << "'" << state.name << "' op ";
  });
}

// Types

/// Fills in the operands' types and then the result's, from a function type or
/// else with `expand` from the short form's first type.
static ParseResult parseTypes(OpAsmParser &parser, ArrayRef<Type *> types,
                              function_ref<ParseResult(Type)> expand) {
  SMLoc at = parser.getCurrentLocation();
  Type first;
  if (parser.parseType(first))
    return failure();
  auto function = dyn_cast<FunctionType>(first);
  if (!function)
    return expand(first);
  if (function.getNumInputs() + 1 != types.size() ||
      function.getNumResults() != 1)
    return parser.emitError(at, "expected ")
           << types.size() - 1 << " operand types and one result type";
  for (auto [type, input] : llvm::zip(types, function.getInputs()))
    *type = input;
  *types.back() = function.getResult(0);
  return success();
}

static ParseResult parseSameTypes(OpAsmParser &parser, ArrayRef<Type *> types) {
  return parseTypes(parser, types, [&](Type only) {
    for (Type *type : types)
      *type = only;
    return success();
  });
}

static void printTypes(OpAsmPrinter &printer, Operation *op, bool isShort) {
  if (isShort)
    printer << op->getResult(0).getType();
  else
    printer.printFunctionalType(op);
}

ParseResult parseShortOp(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand, 3> operands;
  if (parser.parseOperandList(operands) || parseAttributes(parser, state) ||
      parser.parseColon())
    return failure();
  SmallVector<Type, 4> types(operands.size() + 1);
  if (parseSameTypes(parser, llvm::to_vector(llvm::make_pointer_range(types))))
    return failure();
  state.addTypes(types.pop_back_val());
  return parser.resolveOperands(operands, types, parser.getNameLoc(),
                                state.operands);
}

void printShortOp(OpAsmPrinter &printer, Operation *op) {
  if (op->getNumOperands())
    printer << ' ' << op->getOperands();
  printer.printOptionalAttrDict(op->getAttrs());
  printTypes(printer << " : ", op,
             llvm::count(op->getOperandTypes(), op->getResult(0).getType()) ==
                 op->getNumOperands());
}

ParseResult parseOneType(OpAsmParser &parser, Type &operand, Type &result) {
  return parseSameTypes(parser, {&operand, &result});
}

void printOneType(OpAsmPrinter &printer, Operation *op, Type operand,
                  Type result) {
  printTypes(printer, op, operand == result);
}

/// Null unless it is a tensor of complex numbers.
static Type getPartType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  auto complex =
      tensor ? dyn_cast<ComplexType>(tensor.getElementType()) : nullptr;
  return complex ? tensor.clone(complex.getElementType()) : nullptr;
}

ParseResult parseComplexTypes(OpAsmParser &parser, Type &real, Type &imaginary,
                              Type &result) {
  SMLoc at = parser.getCurrentLocation();
  return parseTypes(
      parser, {&real, &imaginary, &result}, [&](Type only) -> ParseResult {
        real = imaginary = getPartType(result = only);
        if (!real)
          return parser.emitError(at, "expected a tensor of complex numbers");
        return success();
      });
}

void printComplexTypes(OpAsmPrinter &printer, Operation *op, Type real,
                       Type imaginary, Type result) {
  printTypes(printer, op, real == imaginary && real == getPartType(result));
}

ParseResult parseSelectTypes(OpAsmParser &parser, Type &predicate, Type &onTrue,
                             Type &onFalse, Type &result) {
  return parseTypes(
      parser, {&predicate, &onTrue, &onFalse, &result}, [&](Type first) {
        predicate = first;
        bool isWrong = parser.parseComma() || parser.parseType(result);
        onTrue = onFalse = result;
        return failure(isWrong);
      });
}

void printSelectTypes(OpAsmPrinter &printer, Operation *op, Type predicate,
                      Type onTrue, Type onFalse, Type result) {
  bool isShort = onTrue == result && onFalse == result;
  if (isShort)
    printer << predicate << ", ";
  printTypes(printer, op, isShort);
}

ParseResult parsePairedTypes(OpAsmParser &parser,
                             SmallVectorImpl<Type> &operands,
                             SmallVectorImpl<Type> &results) {
  if (parser.parseTypeList(operands))
    return failure();
  results = operands;
  return success();
}

void printPairedTypes(OpAsmPrinter &printer, Operation *, TypeRange operands,
                      TypeRange) {
  printer << operands;
}

ParseResult parseTupleTypes(OpAsmParser &parser,
                            SmallVectorImpl<Type> &operands, Type &result) {
  TupleType tuple;
  if (parser.parseType(tuple))
    return failure();
  llvm::append_range(operands, tuple.getTypes());
  result = tuple;
  return success();
}

void printTupleTypes(OpAsmPrinter &printer, Operation *, TypeRange,
                     Type result) {
  printer << result;
}

// Operands and attributes

ParseResult parseLeadingOperands(
    OpAsmParser &parser,
    SmallVectorImpl<OpAsmParser::UnresolvedOperand> &operands) {
  while (true) {
    OpAsmParser::UnresolvedOperand operand;
    OptionalParseResult parsed = parser.parseOptionalOperand(operand);
    if (!parsed.has_value())
      return success();
    if (*parsed || parser.parseComma())
      return failure();
    operands.push_back(operand);
  }
}

void printLeadingOperands(OpAsmPrinter &printer, Operation *,
                          OperandRange operands) {
  if (!operands.empty())
    printer << operands << ',';
}

ParseResult parseFloatFormat(OpAsmParser &parser, IntegerAttr &exponent,
                             IntegerAttr &mantissa) {
  SMLoc at = parser.getCurrentLocation();
  StringRef format;
  int32_t exponentBits = 0, mantissaBits = 0;
  if (parser.parseKeyword(&format))
    return failure();
  if (!format.consume_front("e") || format.consumeInteger(10, exponentBits) ||
      !format.consume_front("m") || format.getAsInteger(10, mantissaBits))
    return parser.emitError(at, "expected a format such as e5m10");
  exponent = parser.getBuilder().getI32IntegerAttr(exponentBits);
  mantissa = parser.getBuilder().getI32IntegerAttr(mantissaBits);
  return success();
}

void printFloatFormat(OpAsmPrinter &printer, Operation *, IntegerAttr exponent,
                      IntegerAttr mantissa) {
  printer << 'e' << exponent.getInt() << 'm' << mantissa.getInt();
}

ParseResult parseTarget(OpAsmParser &parser, StringAttr &target) {
  return parser.parseSymbolName(target);
}

void printTarget(OpAsmPrinter &printer, Operation *, StringAttr target) {
  printer.printSymbolName(target);
}

ParseResult parseRanges(OpAsmParser &parser, DenseI64ArrayAttr &starts,
                        DenseI64ArrayAttr &limits, DenseI64ArrayAttr &strides) {
  SmallVector<int64_t> start, limit, stride;
  if (parser.parseCommaSeparatedList(Delimiter::Square, [&] {
        stride.push_back(1);
        return failure(parser.parseInteger(start.emplace_back()) ||
                       parser.parseColon() ||
                       parser.parseInteger(limit.emplace_back()) ||
                       (succeeded(parser.parseOptionalColon()) &&
                        parser.parseInteger(stride.back())));
      }))
    return failure();
  starts = parser.getBuilder().getDenseI64ArrayAttr(start);
  limits = parser.getBuilder().getDenseI64ArrayAttr(limit);
  strides = parser.getBuilder().getDenseI64ArrayAttr(stride);
  return success();
}

void printRanges(OpAsmPrinter &printer, Operation *, DenseI64ArrayAttr starts,
                 DenseI64ArrayAttr limits, DenseI64ArrayAttr strides) {
  llvm::ListSeparator comma;
  printer << '[';
  for (auto [start, limit, stride] : llvm::zip(
           starts.asArrayRef(), limits.asArrayRef(), strides.asArrayRef())) {
    printer << StringRef(comma) << start << ':' << limit;
    if (stride != 1)
      printer << ':' << stride;
  }
  printer << ']';
}

ParseResult parseDotDims(OpAsmParser &parser, DotDimsAttr &dims) {
  SmallVector<int64_t> lists[4];
  auto parsePair = [&](int first) {
    return parser.parseEqual() || parseIntegers(parser, lists[first]) ||
           parser.parseKeyword("x") || parseIntegers(parser, lists[first + 1]);
  };
  if ((succeeded(parser.parseOptionalKeyword("batching_dims")) &&
       (parsePair(0) || parser.parseComma())) ||
      parser.parseKeyword("contracting_dims") || parsePair(2))
    return failure();
  dims = DotDimsAttr::get(parser.getContext(), lists[0], lists[1], lists[2],
                          lists[3]);
  return success();
}

void printDotDims(OpAsmPrinter &printer, Operation *, DotDimsAttr dims) {
  if (!dims.getLhsBatchingDimensions().empty()) {
    printIntegers(printer << "batching_dims = ",
                  dims.getLhsBatchingDimensions());
    printIntegers(printer << " x ", dims.getRhsBatchingDimensions());
    printer << ", ";
  }
  printIntegers(printer << "contracting_dims = ",
                dims.getLhsContractingDimensions());
  printIntegers(printer << " x ", dims.getRhsContractingDimensions());
}

/// From behind the keyword.
static ParseResult parsePrecisionList(OpAsmParser &parser,
                                      ArrayAttr &precisions) {
  SmallVector<Attribute> list;
  if (parser.parseEqual() ||
      parser.parseCommaSeparatedList(Delimiter::Square, [&] {
        PrecisionAttr precision;
        ParseResult result = parseEnum(parser, precision);
        list.push_back(precision);
        return result;
      }))
    return failure();
  precisions = parser.getBuilder().getArrayAttr(list);
  return success();
}

ParseResult parsePrecisions(OpAsmParser &parser, ArrayAttr &precisions) {
  return failure(succeeded(parser.parseOptionalComma()) &&
                 (parser.parseKeyword("precision") ||
                  parsePrecisionList(parser, precisions)));
}

void printPrecisions(OpAsmPrinter &printer, Operation *, ArrayAttr precisions) {
  if (!precisions)
    return;
  printer << ", precision = [";
  llvm::interleaveComma(precisions.getAsRange<PrecisionAttr>(), printer,
                        [&](PrecisionAttr each) {
                          printer << stringifyPrecision(each.getValue());
                        });
  printer << ']';
}

ParseResult parseDotOptions(OpAsmParser &parser, ArrayAttr &precisions,
                            DotAlgorithmAttr &algorithm) {
  if (failed(parser.parseOptionalComma()))
    return success();
  if (succeeded(parser.parseOptionalKeyword("precision"))) {
    if (parsePrecisionList(parser, precisions))
      return failure();
    if (failed(parser.parseOptionalComma()))
      return success();
  }
  return failure(parser.parseKeyword("algorithm") || parser.parseEqual() ||
                 parser.parseCustomAttributeWithFallback(algorithm));
}

void printDotOptions(OpAsmPrinter &printer, Operation *op, ArrayAttr precisions,
                     DotAlgorithmAttr algorithm) {
  printPrecisions(printer, op, precisions);
  if (algorithm)
    algorithm.print(printer << ", algorithm = ");
}

static ParseResult parsePadding(OpAsmParser &parser,
                                DenseIntElementsAttr &padding) {
  SmallVector<int64_t> amounts;
  if (parser.parseCommaSeparatedList(Delimiter::Square, [&]() -> ParseResult {
        SMLoc at = parser.getCurrentLocation();
        size_t before = amounts.size();
        if (parseIntegers(parser, amounts))
          return failure();
        if (amounts.size() != before + 2)
          return parser.emitError(at, "expected two amounts, low and high");
        return success();
      }))
    return failure();
  padding = DenseIntElementsAttr::get(
      RankedTensorType::get({std::ssize(amounts) / 2, 2},
                            parser.getBuilder().getI64Type()),
      amounts);
  return success();
}

/// A flag may be written as a number.
static ParseResult parseFlags(OpAsmParser &parser, DenseBoolArrayAttr &flags) {
  SmallVector<int64_t> numbers;
  if (parseIntegers(parser, numbers))
    return failure();
  flags = parser.getBuilder().getDenseBoolArrayAttr(
      SmallVector<bool>(numbers.begin(), numbers.end()));
  return success();
}

ParseResult parseWindow(OpAsmParser &parser, DenseI64ArrayAttr &strides,
                        DenseIntElementsAttr &padding,
                        DenseI64ArrayAttr &lhsDilation,
                        DenseI64ArrayAttr &rhsDilation,
                        DenseBoolArrayAttr &reversal) {
  SmallVector<StringRef> left = {"stride", "pad", "lhs_dilate", "rhs_dilate",
                                 "reverse"};
  do {
    SMLoc at = parser.getCurrentLocation();
    StringRef key;
    if (failed(parser.parseOptionalKeyword(&key)))
      break;
    if (!llvm::is_contained(left, key))
      return parser.emitError(at, "expected one of " + llvm::join(left, ", "));
    llvm::erase(left, key);
    if (parser.parseEqual())
      return failure();
    if (key == "pad" || key == "reverse") {
      if (key == "pad" ? parsePadding(parser, padding)
                       : parseFlags(parser, reversal))
        return failure();
      continue;
    }
    SmallVector<int64_t> numbers;
    if (parseIntegers(parser, numbers))
      return failure();
    DenseI64ArrayAttr &dilation = key[0] == 'l' ? lhsDilation : rhsDilation;
    (key == "stride" ? strides : dilation) =
        parser.getBuilder().getDenseI64ArrayAttr(numbers);
  } while (succeeded(parser.parseOptionalComma()));
  return success();
}

void printWindow(OpAsmPrinter &printer, Operation *, DenseI64ArrayAttr strides,
                 DenseIntElementsAttr padding, DenseI64ArrayAttr lhsDilation,
                 DenseI64ArrayAttr rhsDilation, DenseBoolArrayAttr reversal) {
  llvm::ListSeparator comma;
  auto printList = [&](StringRef key, auto list) {
    if (list)
      list.print(printer << StringRef(comma) << key << " = ");
  };
  printList("stride", strides);
  if (padding) {
    auto amounts = llvm::to_vector(padding.getValues<int64_t>());
    printer << StringRef(comma) << "pad = [";
    llvm::interleaveComma(
        llvm::seq(amounts.size() / 2), printer, [&](size_t row) {
          printIntegers(printer, ArrayRef(amounts).slice(2 * row, 2));
        });
    printer << ']';
  }
  printList("lhs_dilate", lhsDilation);
  printList("rhs_dilate", rhsDilation);
  printList("reverse", reversal);
}

} // namespace tlsp::hlo
