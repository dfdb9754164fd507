// The constraints of control flow, tuples and calls.

#include "dialect/stablehlo/StablehloOps.h"
#include "dialect/stablehlo/rules/Constraints.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp::hlo {

void ReturnOp::constrain(Constraints &) {}

static void constrainBranches(Constraints &c, Operation *op) {
  c.rank(op->getOperand(0), 0);
  for (Region &branch : op->getRegions()) {
    c.count("a branch's arguments", branch.getNumArguments(), 0);
    c.compatible("values that a branch returns", getReturned(branch),
                 op->getResults());
    c.compatible("", getReturned(branch), getReturned(op->getRegion(0)));
  }
}

void IfOp::constrain(Constraints &c) { constrainBranches(c, *this); }

void CaseOp::constrain(Constraints &c) {
  c.element(getIndex(), IntegerType::get(getContext(), 32));
  c.need(getNumRegions(), {"at least one branch"}); // C1
  constrainBranches(c, *this);                      // C2-C4
}

void WhileOp::constrain(Constraints &c) {
  // C1
  c.compatible("arguments of 'cond'", getCond().getArguments(), getOperands());
  ValueRange goesOn = getReturned(getCond());
  if (c.count("values that 'cond' returns", goesOn.size(), 1))
    c.compatible(goesOn[0],
                 RankedTensorType::get({}, IntegerType::get(getContext(), 1)));
  // C2
  c.compatible("arguments of 'do'", getBody().getArguments(), getOperands());
  c.compatible("values that 'do' returns", getReturned(getBody()),
               getOperands());
  c.compatible("results", getResults(), getOperands()); // C3
}

void OptimizationBarrierOp::constrain(Constraints &c) {
  c.count("results", getNumResults(), getNumOperands()); // C1
  for (auto [result, operand] : llvm::zip(getResults(), getOperands()))
    if (c.identical(result, operand.getType()) &&
        isa<RankedTensorType>(result.getType()))
      c.sameShape(result, operand);
}

void TupleOp::constrain(Constraints &c) {
  c.identical(getResult(), TupleType::get(getContext(), getOperandTypes()));
}

void GetTupleElementOp::constrain(Constraints &c) {
  TupleType tuple = getOperand().getType();
  if (c.need(getIndex() < tuple.size(), // C1
             {"an index below the size of ", getOperand(), " (", tuple.size(),
              "), but has ", getIndex()}))
    c.compatible(getResult(), tuple.getType(getIndex())); // C2
}

void CompositeOp::constrain(Constraints &c) {
  StringRef name = getName();
  c.need(name.contains('.') && !name.ends_with('.') && // C1
             (llvm::isAlpha(name[0]) || name[0] == '_') &&
             llvm::all_of(name,
                          [](char letter) {
                            return llvm::isAlnum(letter) ||
                                   StringRef("_$.").contains(letter);
                          }),
         {"a name such as \"dialect.op\""});
}

LogicalResult CompositeOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto function = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getDecompositionAttr());
  if (!function) // C2
    return emitOpError("needs a function as its decomposition, but ")
           << getDecompositionAttr() << " is none";
  auto own =
      FunctionType::get(getContext(), getOperandTypes(), getResultTypes());
  if (own != function.getFunctionType()) // C3, C4
    return emitOpError("needs the type of its decomposition ")
           << getDecompositionAttr() << ", " << function.getFunctionType()
           << ", but has " << own;
  return success();
}

static void constrainLayouts(Constraints &c, StringRef name, ArrayAttr layouts,
                             TypeRange types) {
  c.count(name, layouts.size(), types.size());
  for (auto [layout, type] : llvm::zip(layouts, types)) {
    auto order = dyn_cast<DenseIntElementsAttr>(layout);
    auto shaped = dyn_cast<ShapedType>(type);
    if (!c.need(order && order.getElementType().isIndex() &&
                    order.getType().getRank() == 1,
                {name, " to be tensors of indices"}) ||
        !c.need(!isa<TupleType>(type), {"no tuple where it has layouts"}) ||
        (shaped && !shaped.hasRank()))
      continue;
    auto dims = llvm::seq(shaped ? shaped.getRank() : 0);
    c.need(order.size() == std::ssize(dims) &&
               std::is_permutation(dims.begin(), dims.end(),
                                   order.value_begin<int64_t>()),
           {"the layout of ", type, " to have each of its dims once"});
  }
}

/// The type at `path` in nested tuples, or null.
static Type findPart(Type type, Numbers path) {
  for (int64_t index : path) {
    auto tuple = dyn_cast_if_present<TupleType>(type);
    type = tuple && uint64_t(index) < tuple.size() ? tuple.getType(index)
                                                   : nullptr;
  }
  return type;
}

static size_t countBuffers(Type type) {
  SmallVector<Type> parts;
  TupleType::get(type.getContext(), type).getFlattenedTypes(parts);
  return llvm::count_if(parts, llvm::IsaPred<MemRefType>);
}

/// These three targets make and end the buffers that other calls pass along.
static bool constrainBufferCall(Constraints &c, CustomCallOp call) {
  StringRef target = call.getCallTargetName();
  if (!llvm::is_contained({"CreateBuffer", "Pin", "Unpin"}, target))
    return false;
  c.count("operands", call.getNumOperands(), target != "CreateBuffer");
  if (!c.count("results", call.getNumResults(), 1))
    return true;
  Value buffer = target == "Unpin" ? call.getOperand(0) : call.getResult(0);
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (c.need(bool(type), {buffer, " to be a memref"}) && call.getNumOperands())
    c.compatible(target == "Pin" ? call.getOperand(0) : call.getResult(0),
                 RankedTensorType::get(type.getShape(), type.getElementType()));
  return true;
}

static void constrainAliases(Constraints &c, CustomCallOp call) {
  Type output = call.getNumResults() == 1
                    ? call.getResult(0).getType()
                    : TupleType::get(call.getContext(), call.getResultTypes());
  SmallVector<AliasAttr> buffers;
  ArrayAttr aliases = call.getOutputOperandAliasesAttr();
  for (Attribute each : aliases ? aliases.getValue() : ArrayRef<Attribute>()) {
    auto alias = cast<AliasAttr>(each);
    int64_t index = alias.getOperandIndex();
    Type from = uint64_t(index) < call.getNumOperands()
                    ? findPart(call.getOperand(index).getType(),
                               alias.getOperandTupleIndices())
                    : nullptr;
    Type to = findPart(output, alias.getOutputTupleIndices());
    if (!c.need(from && to, {"each alias to name an operand and a result"}) ||
        !c.need(from == to, {"both sides of an alias to have one type, but "
                             "they are ",
                             from, " and ", to}) ||
        !isa<MemRefType>(to))
      continue;
    for (AliasAttr other : buffers)
      c.need(other.getOutputTupleIndices() != alias.getOutputTupleIndices() &&
                 (other.getOperandIndex() != index ||
                  other.getOperandTupleIndices() !=
                      alias.getOperandTupleIndices()),
             {"each buffer to be in one alias only"});
    buffers.push_back(alias);
  }
  if (!constrainBufferCall(c, call))
    c.need(buffers.size() == countBuffers(output),
           {"an alias for each buffer that it returns"});
}

void CustomCallOp::constrain(Constraints &c) {
  ArrayAttr operandLayouts = getOperandLayoutsAttr(),
            resultLayouts = getResultLayoutsAttr();
  if (c.need(!operandLayouts == !resultLayouts,
             {"both or neither of operand_layouts and result_layouts"}) &&
      operandLayouts) {
    auto tuple = getNumResults() == 1
                     ? dyn_cast<TupleType>(getResult(0).getType())
                     : nullptr;
    constrainLayouts(c, "operand_layouts", operandLayouts, getOperandTypes());
    constrainLayouts(c, "result_layouts", resultLayouts,
                     tuple ? tuple.getTypes() : TypeRange(getResults()));
  }
  constrainAliases(c, *this);
  constexpr uint32_t typedFfi = 4;
  uint32_t version = getApiVersion().value_or(1);
  c.need(version <= typedFfi, {"an api_version from 0 to 4"});
  if (Attribute config = getBackendConfigAttr())
    c.need(isa<DictionaryAttr>(config) == (version == typedFfi),
           {"a dictionary as backend_config if api_version is 4, and otherwise "
            "a string"});
}

} // namespace tlsp::hlo
