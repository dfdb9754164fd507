#include "server/edit/Originals.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/OwningOpRef.h"
#include "server/edit/OpPrinter.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;

Statement *tlsp::getSource(const Draft &draft, Operation *op) {
  Operation *predecessor = draft.getPredecessor(op);
  return predecessor ? Document::getStatement(predecessor) : nullptr;
}

Statement *tlsp::getNearestStatement(Operation *op) {
  for (; op; op = op->getParentOp())
    if (Statement *statement = Document::getStatement(op))
      return statement;
  return nullptr;
}

Body *tlsp::findBody(const Statement &statement, unsigned region) {
  if (region >= statement.op->getNumRegions())
    return nullptr;
  for (const auto &body : statement.bodies)
    if (body->region == &statement.op->getRegion(region))
      return body.get();
  return nullptr;
}

bool tlsp::isConstant(Operation *op) {
  return op->getNumOperands() == 0 && op->getNumResults() == 1 &&
         op->hasTrait<OpTrait::ConstantLike>();
}

static void visitCopied(const Draft &draft, Operation *op,
                        function_ref<void(Operation *)> visit) {
  visit(op);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation *inner : draft.getCopiedOps(&block))
        visitCopied(draft, inner, visit);
}

void tlsp::forEachCopied(const Draft &draft,
                         function_ref<void(Operation *)> visit) {
  visitCopied(draft, draft.getOriginalRoot(), visit);
}

void tlsp::forEachValue(Operation *op, function_ref<void(Value)> visit) {
  llvm::for_each(op->getResults(), visit);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::for_each(block.getArguments(), visit);
}

static bool areAlike(Attribute a, Attribute b);

static bool areAlike(ArrayRef<NamedAttribute> a, ArrayRef<NamedAttribute> b) {
  return matchAll(a, b, [](NamedAttribute x, NamedAttribute y) {
    return x.getName() == y.getName() && areAlike(x.getValue(), y.getValue());
  });
}

/// Two parses of a resource or a distinct attribute give unequal ones.
static bool areAlike(Attribute a, Attribute b) {
  if (a == b)
    return true;
  if (!a || !b || a.getTypeID() != b.getTypeID() || isa<DenseElementsAttr>(a))
    return false;
  if (auto entries = dyn_cast<DictionaryAttr>(a))
    return areAlike(entries.getValue(), cast<DictionaryAttr>(b).getValue());
  return isSpellable(a) && spell(a) == spell(b);
}

/// A builder may spell out a default that the parser leaves out, or the other
/// way round. Only the op's printer knows which values are defaults.
static bool differOnlyInDefaults(Operation *a, Operation *b) {
  auto own = dyn_cast_if_present<DictionaryAttr>(a->getPropertiesAsAttribute());
  for (NamedAttribute attribute : getInherentAttributes(b))
    if (Attribute value = own ? own.get(attribute.getName()) : Attribute();
        value && value != attribute.getValue())
      return false;
  OwningOpRef<Operation *> blend = a->clone();
  blend->copyProperties(b->getPropertiesStorage());
  Anonymous anonymous;
  PrintOptions options;
  options.flags.skipRegions();
  return printOp(a, anonymous, options) == printOp(*blend, anonymous, options);
}

bool tlsp::haveSameHead(Operation *a, Operation *b) {
  if (a->getName() != b->getName() ||
      a->getNumSuccessors() != b->getNumSuccessors() ||
      a->getNumRegions() != b->getNumRegions() ||
      !llvm::equal(a->getResultTypes(), b->getResultTypes()) ||
      !llvm::equal(a->getOperandTypes(), b->getOperandTypes()))
    return false;
  if (a->getRawDictionaryAttrs() != b->getRawDictionaryAttrs() &&
      !areAlike(getUserAttributes(a), getUserAttributes(b)))
    return false;
  return !a->getPropertiesStorage() ||
         a->getName().compareOpProperties(a->getPropertiesStorage(),
                                          b->getPropertiesStorage()) ||
         areAlike(a->getPropertiesAsAttribute(),
                  b->getPropertiesAsAttribute()) ||
         differOnlyInDefaults(a, b);
}
