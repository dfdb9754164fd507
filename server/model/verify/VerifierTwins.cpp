#include "server/model/verify/VerifierTwins.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// The types and attributes that a verifier of one op may look at. They are
/// changed in place, and are as they were once this is gone.
class Places {
public:
  Places(Operation *op, ArrayRef<Operation *> symbols) {
    if (isa<FunctionOpInterface>(op) || op->hasTrait<OpTrait::SymbolTable>())
      add(op);
    else
      op->walk([&](Operation *inner) { add(inner); });
    if (op->hasTrait<OpTrait::IsTerminator>())
      add(op->getParentOp());
    for (Block *successor : op->getSuccessors())
      add(successor->getArguments());
    for (Operation *symbol : symbols)
      add(symbol);
  }
  ~Places() {
    for (auto [value, type] : values)
      value.setType(type);
    for (auto [op, attribute] : attributes)
      op->setAttr(attribute.getName(), attribute.getValue());
  }

  bool empty() const { return values.empty() && attributes.empty(); }

  bool holdForeignType() const {
    auto holds = [](auto element) {
      return element
          .walk([](Type type) {
            return isForeign(type) ? WalkResult::interrupt()
                                   : WalkResult::advance();
          })
          .wasInterrupted();
    };
    return llvm::any_of(llvm::make_second_range(values), holds) ||
           llvm::any_of(attributes, [&](const auto &entry) {
             return holds(entry.second.getValue());
           });
  }

  void replace(AttrTypeReplacer &replacer) {
    for (auto [value, type] : values)
      if (Type twin = replacer.replace(type))
        value.setType(twin);
    for (auto [op, attribute] : attributes)
      if (Attribute twin = replacer.replace(attribute.getValue()))
        op->setAttr(attribute.getName(), twin);
  }

  /// Removes the op's attributes that hold an unknown one outside of any type.
  /// Returns whether there were any.
  bool removeForeignAttributes(Operation *op) {
    auto findBare = [](Attribute value) {
      return value.walk<WalkOrder::PreOrder>(
          [](Attribute part) {
            return isForeign(part) ? WalkResult::interrupt()
                                   : WalkResult::advance();
          },
          [](Type) { return WalkResult::skip(); });
    };
    bool found = false;
    for (auto [owner, attribute] : attributes)
      if (owner == op && findBare(attribute.getValue()).wasInterrupted())
        found |= bool(op->removeAttr(attribute.getName()));
    return found;
  }

private:
  void add(ValueRange range) {
    for (Value value : range)
      if (containsForeign(value.getType()))
        values.insert({value, value.getType()});
  }
  void add(Operation *op) {
    add(op->getOperands());
    add(op->getResults());
    for (Region &region : op->getRegions())
      add(region.getArguments());
    for (NamedAttribute attribute : op->getAttrDictionary())
      if (containsForeign(attribute.getValue()))
        attributes.emplace_back(op, attribute);
  }

  llvm::SetVector<std::pair<Value, Type>> values;
  SmallVector<std::pair<Operation *, NamedAttribute>> attributes;
};
} // namespace

static bool isOf(Operation *op, std::initializer_list<StringRef> dialects) {
  return llvm::is_contained(dialects, op->getName().getDialectNamespace());
}

/// A view's type follows from its source's strides. A lone unknown attribute is
/// no layout only if the op shows it behind one too.
static bool mayViewUnknownLayout(Operation *op) {
  if (!isa<ViewLikeOpInterface>(op))
    return false;
  llvm::SmallDenseSet<Attribute> lone, spaces;
  for (Type type :
       llvm::concat<const Type>(llvm::to_vector(op->getOperandTypes()),
                                llvm::to_vector(op->getResultTypes()))) {
    auto memref = dyn_cast<MemRefType>(type);
    if (memref && isForeign(memref.getLayout()))
      return true;
    if (memref && isForeign(memref.getMemorySpace()))
      (memref.getLayout().isIdentity() ? lone : spaces)
          .insert(memref.getMemorySpace());
  }
  return llvm::any_of(lone, [&](Attribute a) { return !spaces.contains(a); });
}

static bool passesWithAnyStrides(Operation *op, Retry retry) {
  SmallVector<std::pair<Value, Type>> originals;
  auto loosen = [&](Value value) {
    auto memref = dyn_cast<MemRefType>(value.getType());
    if (!memref)
      return;
    originals.emplace_back(value, memref);
    SmallVector<int64_t> strides(memref.getRank(), ShapedType::kDynamic);
    value.setType(
        MemRefType::get(memref.getShape(), memref.getElementType(),
                        StridedLayoutAttr::get(op->getContext(),
                                               ShapedType::kDynamic, strides)));
  };
  llvm::for_each(op->getOperands(), loosen);
  llvm::for_each(op->getResults(), loosen);
  bool passes = !retry();
  for (auto [value, type] : llvm::reverse(originals))
    value.setType(type);
  return passes;
}

static void makeHarmless(AttrTypeReplacer &replacer, Type element) {
  replacer.addReplacement([=](Type type) -> std::optional<Type> {
    if (isForeign(type))
      return element;
    auto memref = dyn_cast<MemRefType>(type);
    if (!memref || !containsForeign(memref))
      return std::nullopt;
    MemRefType::Builder plain(memref);
    if (isForeign(memref.getLayout()))
      plain.setLayout({});
    if (isForeign(memref.getMemorySpace()))
      plain.setMemorySpace({});
    return MemRefType(plain);
  });
}

bool tlsp::mayFailForUnknownValue(Operation *op, ArrayRef<Operation *> symbols,
                                  uint64_t complaint, Retry retry) {
  Places places(op, symbols);
  if (places.empty())
    return false;
  // These only compare types, and the next take a closed set of them. Any other
  // may ask for an interface, which no twin can stand for.
  bool onlyCompares = isOf(op, {"builtin", "func", "scf", "cf"});
  if (!onlyCompares && places.holdForeignType() &&
      !isOf(op, {"affine", "arith", "index", "linalg", "math", "memref",
                 "tensor", "vector"}))
    return true;

  if (mayViewUnknownLayout(op) && passesWithAnyStrides(op, retry))
    return true;
  Builder builder(op->getContext());
  SmallVector<Type> elements;
  if (!onlyCompares)
    elements = {builder.getF32Type(), builder.getI32Type()};
  elements.push_back({});
  for (Type element : elements) {
    AttrTypeReplacer replacer;
    unifyForeign(replacer);
    if (element)
      makeHarmless(replacer, element);
    places.replace(replacer);
    if (!retry())
      return true;
  }
  // An attribute may be required, so the twin without it may fail for that.
  return places.removeForeignAttributes(op) && retry() != complaint;
}

bool tlsp::passesWithConstants(ArrayRef<OpOperand *> operands, Retry retry) {
  if (operands.empty())
    return false;
  Operation *op = operands[0]->getOwner();
  op->getContext()->loadDialect<arith::ArithDialect>();
  OpBuilder builder(op);
  Value constant = arith::ConstantIndexOp::create(builder, op->getLoc(), 1);
  SmallVector<Value> originals;
  for (OpOperand *operand : operands) {
    originals.push_back(operand->get());
    operand->set(constant);
  }
  bool passes = !retry();
  for (auto [operand, original] : llvm::zip(operands, originals))
    operand->set(original);
  constant.getDefiningOp()->erase();
  return passes;
}
