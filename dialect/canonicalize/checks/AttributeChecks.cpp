#include "dialect/canonicalize/checks/Checks.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

using Names = SmallVector<StringRef, 2>;

static Fault describe(const Attempt &attempt, Operation *victim,
                      const Names &names, bool repaired) {
  return {Fault::Kind::DropsAttribute, attempt.rewrite, victim,
          llvm::join(names, ", "), repaired};
}

static bool has(Operation *op, NamedAttribute attribute) {
  return op && op->getAttr(attribute.getName()) == attribute.getValue();
}

/// Copies those that `heir` lacks, and returns their names.
static Names carry(ArrayRef<NamedAttribute> attributes, Operation *heir) {
  Names carried;
  for (NamedAttribute attribute : attributes)
    if (!heir->getAttr(attribute.getName())) {
      heir->setAttr(attribute.getName(), attribute.getValue());
      carried.push_back(attribute.getName());
    }
  return carried;
}

/// Whether an inherent attribute says where or how an op runs. The others say
/// what it computes, and a pattern that drops one may have its reasons.
static bool isPlacement(NamedAttribute attribute) {
  return llvm::is_contained({"alignment", "memory_space", "nontemporal",
                             "mapping", "library_call", "doc", "no_inline",
                             "arg_attrs", "res_attrs"},
                            attribute.getName().strref());
}

static bool isUpstreamFlag(NamedAttribute attribute) {
  return llvm::is_contained({"isExact", "nonNeg", "overflowFlags", "fastmath",
                             "inbounds", "nofold", "outer_dims_perm"},
                            attribute.getName().strref());
}

static Names carryInherent(ArrayRef<NamedAttribute> attributes,
                           OperationName oldName, Operation *heir) {
  Names carried;
  for (NamedAttribute attribute : attributes) {
    StringAttr name = attribute.getName();
    bool fits = heir->getName() == oldName ? !isUpstreamFlag(attribute)
                                           : isPlacement(attribute);
    if (!fits || !llvm::is_contained(heir->getName().getAttributeNames(), name))
      continue;
    Attribute present = heir->getAttr(name);
    auto isOff = [](Attribute flag) {
      return isa<BoolAttr>(flag) && !cast<BoolAttr>(flag).getValue();
    };
    if (isOff(attribute.getValue()) ||
        (present && !(isPlacement(attribute) && isOff(present))))
      continue;
    heir->setAttr(name, attribute.getValue());
    carried.push_back(name);
  }
  return carried;
}

/// The names of those that no op of the rewrite's result bears.
static Names findLost(ArrayRef<NamedAttribute> attributes,
                      ArrayRef<Operation *> bearers) {
  Names lost;
  for (NamedAttribute attribute : attributes)
    if (llvm::none_of(bearers,
                      [&](Operation *op) { return has(op, attribute); }))
      lost.push_back(attribute.getName());
  return lost;
}

static void checkRemoval(const Attempt &attempt, const Removal &removal,
                         Faults &faults) {
  if (Operation *heir = removal.heir) {
    Names carried = carryInherent(removal.inherent, removal.name, heir);
    // An heir that is left with nothing to do would take them along.
    if (heir->getName() == removal.name && attempt.isMade(heir) &&
        (removal.nested || !isOpTriviallyDead(heir)))
      carried.append(carry(removal.discardable, heir));
    if (!carried.empty())
      faults.push_back(describe(attempt, removal.origin, carried, true));
  }
  bool wasUnused = !removal.replacements.empty() &&
                   llvm::count(removal.replacements, Value()) ==
                       static_cast<ptrdiff_t>(removal.replacements.size());
  if (removal.discardable.empty() || removal.nested || wasUnused)
    return;
  auto bearers = attempt.changes.made;
  for (Value value : removal.replacements)
    if (Operation *op = value ? value.getDefiningOp() : nullptr;
        op && op->getName() == removal.name)
      bearers.push_back(op);
  if (Names lost = findLost(removal.discardable, bearers); !lost.empty())
    faults.push_back(describe(attempt, removal.origin, lost, false));
}

void tlsp::checkAttributes(const Attempt &attempt, Faults &faults) {
  for (const Removal &removal : attempt.changes.removed)
    checkRemoval(attempt, removal, faults);
  for (auto [producer, twin] : attempt.changes.twins) {
    SmallVector<NamedAttribute> placement;
    llvm::copy_if(getInherentAttributes(producer),
                  std::back_inserter(placement), isPlacement);
    Names carried = carryInherent(placement, producer->getName(), twin);
    carried.append(carry(getUserAttributes(producer), twin));
    if (!carried.empty())
      faults.push_back(
          describe(attempt, attempt.draft.getOrigin(producer), carried, true));
  }
  // Setting all attributes in place wipes out the user's.
  Operation *root = attempt.root.op;
  if (attempt.getRootRemoval() || !root->getPropertiesStorage() ||
      root->getRawDictionaryAttrs() == attempt.root.attributes)
    return;
  SmallVector<NamedAttribute> before(attempt.root.attributes.getValue());
  llvm::erase_if(before, isCache);
  if (Names carried = carry(before, root); !carried.empty())
    faults.push_back(describe(attempt, attempt.rewrite.origin, carried, true));
}

static SmallVector<Operation *> getProducers(Operation *op) {
  SmallVector<Operation *> producers;
  for (Value operand : op->getOperands())
    if (Operation *producer = operand.getDefiningOp())
      producers.push_back(producer);
  return producers;
}

/// Whether the result of the rewrite does the work of `producer`, as opposed to
/// still using it or having no need of it.
static bool isAbsorbed(Operation *producer, const Attempt &attempt) {
  auto readsAny = [&](ValueRange values) {
    return llvm::any_of(values, [&](Value v) { return attempt.reads(v); });
  };
  if (readsAny(producer->getResults()))
    return false;
  if (producer->hasTrait<OpTrait::ConstantLike>() || isShapeCast(producer))
    return true;
  Operation *origin = attempt.rewrite.origin;
  if (origin->getName().stripDialect() == "dim")
    return false;
  return readsAny(producer->getOperands()) ||
         llvm::any_of(getProducers(producer), [&](Operation *further) {
           return further->hasTrait<OpTrait::ConstantLike>()
                      ? producer->getNumOperands() == 1
                      : readsAny(further->getOperands());
         });
}

SmallVector<std::pair<Operation *, Fault>, 0>
tlsp::findAbsorbedAttributes(const Attempt &attempt) {
  llvm::SmallSetVector<Operation *, 8> near;
  for (Operation *producer : attempt.getProducers()) {
    near.insert(producer);
    if (llvm::none_of(producer->getResults(),
                      [&](Value value) { return attempt.reads(value); }))
      near.insert_range(getProducers(producer));
  }
  SmallVector<std::pair<Operation *, Fault>, 0> absorbed;
  for (Operation *producer : near) {
    Names lost = findLost(getUserAttributes(producer), attempt.changes.made);
    if (!lost.empty() && isAbsorbed(producer, attempt))
      absorbed.emplace_back(
          producer,
          describe(attempt, attempt.draft.getOrigin(producer), lost, false));
  }
  return absorbed;
}
