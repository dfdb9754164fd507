// The three ops that have a syntax of their own.

#include "dialect/stablehlo/OpSyntax.h"
#include "dialect/stablehlo/StablehloOps.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp::hlo;

// `constant dense<1> : T`. A quantized one has a value of another type:
// `constant() <{value = ...}> : () -> T`.

ParseResult ConstantOp::parse(OpAsmParser &parser, OperationState &state) {
  if (succeeded(parser.parseOptionalLParen()))
    return failure(
        parser.parseRParen() ||
        (succeeded(parser.parseOptionalLess()) &&
         (parseAttributes(parser, state) || parser.parseGreater())) ||
        parseAttributes(parser, state) || parser.parseColon() ||
        parser.parseLParen() || parser.parseRParen() ||
        parser.parseArrowTypeList(state.types));
  ElementsAttr value;
  if (parseAttributes(parser, state) ||
      parser.parseAttribute(value, "value", state.attributes))
    return failure();
  state.addTypes(value.getType());
  return success();
}

void ConstantOp::print(OpAsmPrinter &printer) {
  if (getValue().getType() != getType())
    return printer.printGenericOp(*this, /*printOpName=*/false);
  printer.printOptionalAttrDict((*this)->getAttrs(), {"value"});
  printer << ' ' << getValue();
}

void ConstantOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getResult(),
          isa<IntegerType>(getType().getElementType()) ? "c" : "cst");
}

// `while(%i = %a) : T cond {...} do {...}`

ParseResult WhileOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  if (parser.parseAssignmentList(arguments, operands) ||
      (!operands.empty() && parser.parseColonTypeList(state.types)) ||
      parser.resolveOperands(operands, state.types, parser.getNameLoc(),
                             state.operands))
    return failure();
  for (auto [argument, type] : llvm::zip(arguments, state.types))
    argument.type = type;
  return failure(parser.parseOptionalAttrDictWithKeyword(state.attributes) ||
                 parser.parseKeyword("cond") ||
                 parser.parseRegion(*state.addRegion(), arguments) ||
                 parser.parseKeyword("do") ||
                 parser.parseRegion(*state.addRegion(), arguments));
}

void WhileOp::print(OpAsmPrinter &printer) {
  printer << '(';
  llvm::interleaveComma(llvm::zip(getBody().getArguments(), getOperands()),
                        printer, [&](auto pair) {
                          printer << std::get<0>(pair) << " = "
                                  << std::get<1>(pair);
                        });
  printer << ')';
  if (getNumOperands())
    printer << " : " << getOperandTypes();
  printer.printOptionalAttrDictWithKeyword((*this)->getAttrs());
  printer.printNewline();
  printer << "cond ";
  printer.printRegion(getCond(), /*printEntryBlockArgs=*/false);
  printer << " do ";
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

// Both regions get the same names, which the header gives once.
void WhileOp::getAsmBlockArgumentNames(Region &region,
                                       OpAsmSetValueNameFn setName) {
  for (BlockArgument argument : region.getArguments())
    setName(argument, "iterArg");
}

// `reduce(%a init: %b) across dimensions = [0] : ... reducer(%x: T, %y: T)
// {...}`, or without a body, `reduce(...) applies stablehlo.add across ...`.

static constexpr StringRef appliedOps[] = {
    "stablehlo.add",     "stablehlo.and",      "stablehlo.maximum",
    "stablehlo.minimum", "stablehlo.multiply", "stablehlo.or",
    "stablehlo.xor"};

static Type getScalarType(Type tensor) {
  return RankedTensorType::get({}, getElementTypeOrSelf(tensor));
}

static void buildBody(Region &body, StringRef applied, Type scalar,
                      Location location) {
  Block &block = body.emplaceBlock();
  block.addArguments({scalar, scalar}, {location, location});
  auto builder = OpBuilder(location.getContext());
  builder.setInsertionPointToEnd(&block);
  Operation *op = builder.create(location, builder.getStringAttr(applied),
                                 block.getArguments(), scalar);
  ReturnOp::create(builder, location, {}, op->getResults());
}

/// The text pairs each argument of the first half with one of the second.
static ParseResult parseReducer(OpAsmParser &parser, Region &body) {
  if (parser.parseKeyword("reducer"))
    return failure();
  SmallVector<OpAsmParser::Argument> first, second;
  while (succeeded(parser.parseOptionalLParen()))
    if (parser.parseArgument(first.emplace_back(), /*allowType=*/true) ||
        parser.parseComma() ||
        parser.parseArgument(second.emplace_back(), /*allowType=*/true) ||
        parser.parseRParen())
      return failure();
  first.append(second);
  return parser.parseRegion(body, first);
}

ParseResult ReduceOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands, inits;
  // StableHLO's own parser takes each comma as optional.
  while (std::ignore = parser.parseOptionalComma(),
         succeeded(parser.parseOptionalLParen()))
    if (parser.parseOperand(operands.emplace_back()) ||
        parser.parseKeyword("init") || parser.parseColon() ||
        parser.parseOperand(inits.emplace_back()) || parser.parseRParen())
      return failure();
  operands.append(inits);

  StringRef applied;
  if (succeeded(parser.parseOptionalKeyword("applies"))) {
    SMLoc at = parser.getCurrentLocation();
    if (failed(parser.parseOptionalKeyword(&applied, appliedOps)))
      return parser.emitError(at, "expected a commutative op of StableHLO, "
                                  "such as stablehlo.add");
  }
  SmallVector<int64_t> dimensions;
  FunctionType type;
  if (parser.parseKeyword("across") || parser.parseKeyword("dimensions") ||
      parser.parseEqual() || parseIntegers(parser, dimensions) ||
      parseAttributes(parser, state) || parser.parseColonType(type) ||
      parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(),
                             state.operands))
    return failure();
  state.addAttribute("dimensions",
                     parser.getBuilder().getDenseI64ArrayAttr(dimensions));
  state.addTypes(type.getResults());
  if (applied.empty())
    return parseReducer(parser, *state.addRegion());
  if (operands.empty() || !isa<TensorType>(type.getInput(0)))
    return parser.emitError(parser.getNameLoc(), "expected a tensor to reduce");
  buildBody(*state.addRegion(), applied, getScalarType(type.getInput(0)),
            state.location);
  return success();
}

/// The op that `applies` would make this body of, if any.
static Operation *findApplied(ReduceOp reduce) {
  Block &body = reduce.getBody().front();
  Operation &op = body.front();
  Type scalar = getScalarType(reduce.getOperand(0).getType());
  bool isPlain = llvm::is_contained(appliedOps, op.getName().getStringRef()) &&
                 op.getAttrs().empty() &&
                 llvm::equal(op.getOperands(), body.getArguments()) &&
                 llvm::count(body.getArgumentTypes(), scalar) == 2 &&
                 op.getResult(0).getType() == scalar &&
                 isa<ReturnOp>(op.getNextNode()) &&
                 body.back().getAttrs().empty() &&
                 llvm::equal(body.back().getOperands(), op.getResults());
  return isPlain ? &op : nullptr;
}

void ReduceOp::print(OpAsmPrinter &printer) {
  llvm::interleaveComma(llvm::zip(getInputs(), getInitValues()), printer,
                        [&](auto pair) {
                          printer << '(' << std::get<0>(pair)
                                  << " init: " << std::get<1>(pair) << ')';
                        });
  Operation *applied = findApplied(*this);
  if (applied)
    printer << " applies " << applied->getName();
  printIntegers(printer << " across dimensions = ", getDimensions());
  printer.printOptionalAttrDict((*this)->getAttrs(), {"dimensions"});
  printer << " : ";
  printer.printFunctionalType(*this);
  if (applied)
    return;
  printer.printNewline();
  printer << " reducer";
  for (size_t count = getInputs().size(), i = 0; i < count; ++i) {
    printer << '(';
    printer.printRegionArgument(getBody().getArgument(i));
    printer << ", ";
    printer.printRegionArgument(getBody().getArgument(count + i));
    printer << ") ";
  }
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}
