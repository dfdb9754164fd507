#include "dialect/canonicalize/driver/RewriteChecker.h"
#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/canonicalize/guards/Guard.h"

using namespace mlir;
using namespace tlsp;

void RewriteChecker::veto(Veto veto) {
  vetoes.add(std::move(veto));
  lost = true;
}

void RewriteChecker::report(Fault fault) {
  if (reported.emplace(fault.victim, fault.kind, fault.detail).second)
    faults.push_back(std::move(fault));
}

void RewriteChecker::judgeErasures(const Attempt &attempt) {
  if (absorbed.empty())
    return;
  for (const Removal &removal : attempt.changes.removed) {
    auto entry = absorbed.find(removal.address);
    if (entry == absorbed.end())
      continue;
    if (!removal.heir && !removal.nested) {
      if (allowLosingAttributes)
        report(*entry->second.fault);
      else
        veto(entry->second);
    }
    absorbed.erase(entry);
  }
}

void RewriteChecker::quarantine(const Attempt &attempt) {
  broken.insert(attempt.draft.getRoot());
  for (Operation *op : llvm::concat<Operation *const>(
           attempt.changes.made, attempt.changes.modified)) {
    for (Operation *outer = op; outer && broken.insert(outer).second;)
      quarantined.insert(std::exchange(outer, outer->getParentOp()));
    quarantined.insert_range(op->getUsers());
    for (Value operand : op->getOperands())
      quarantined.insert(operand.getDefiningOp());
  }
}

/// Of several faults of one rewrite, the user hears of the worst.
static const Fault *findWorst(ArrayRef<Fault> faults) {
  using enum Fault::Kind;
  for (Fault::Kind kind :
       {InvalidResult, Runaway, WrongValue, DropsEncoding, DropsAttribute})
    for (const Fault &fault : faults)
      if (fault.kind == kind && !fault.repaired)
        return &fault;
  return nullptr;
}

static Faults runChecks(const Attempt &attempt,
                        const DenseSet<Operation *> &broken,
                        QuickVerifier &verifier) {
  Faults faults;
  RewriteKind kind = attempt.rewrite.kind;
  if (kind == RewriteKind::EraseDead || kind == RewriteKind::Regions)
    return faults;
  checkAttributes(attempt, faults);
  if (kind == RewriteKind::MergeConstant)
    return faults;
  checkCastsBack(attempt, faults);
  checkEncodings(attempt, faults);
  checkNewCasts(attempt, faults);
  checkConstantSizes(attempt, faults);
  checkValidity(attempt, broken, verifier, faults);
  return faults;
}

/// Patterns follow a chain of vector writes to any length, and a run does not.
/// An input from the middle of one may be a value that cannot occur.
static bool startsInChain(const Counterexample &example) {
  return llvm::any_of(example.inputs, [](const Counterexample::Input &input) {
    Operation *op = input.value ? input.value.getDefiningOp() : nullptr;
    return op && llvm::is_contained({"vector.insert", "vector.transfer_write"},
                                    op->getName().getStringRef());
  });
}

static Fault describeChange(const Rewrite &rewrite,
                            const std::shared_ptr<Counterexample> &example) {
  if (rewrite.origin->getName().getDialectNamespace() == "vector" &&
      startsInChain(*example))
    return {Fault::Kind::Unproven, rewrite, rewrite.origin,
            "it rests on a chain of ops that is too long to run", false};
  return {Fault::Kind::WrongValue,
          rewrite,
          rewrite.origin,
          describeCounterexample(*example, [](Value) { return ""; }),
          false,
          example};
}

void RewriteChecker::judge(const Attempt &attempt, const Guard *objector,
                           function_ref<eval::Judgement()> checkValues) {
  const Rewrite &rewrite = attempt.rewrite;
  auto vetoFor = [&](std::optional<Fault> fault) {
    return Veto{rewrite, attempt.root.getFingerprint(), std::move(fault)};
  };
  auto object = [&](const Fault *worst) {
    Veto objection = vetoFor(worst && objector->detail.empty()
                                 ? *worst
                                 : objector->describe(rewrite));
    objection.guard = objector;
    if (objector->onlyDoubts && !stopped && !isIrBroken() &&
        !checkValues().counterexample)
      objection.fault->kind = Fault::Kind::Unproven;
    veto(objection);
  };
  if (leavesNullOperand(attempt)) {
    stopped = true;
    if (objector)
      return object(nullptr);
    return veto(vetoFor(Fault{Fault::Kind::InvalidResult, rewrite,
                              rewrite.origin, "null operand found", false}));
  }
  judgeErasures(attempt);
  Faults found = runChecks(attempt, broken, verifier);
  if (llvm::any_of(found, [](const Fault &fault) {
        return fault.kind == Fault::Kind::InvalidResult && !fault.repaired;
      }))
    quarantine(attempt);

  if (objector && (objector->rewrites != "fold" || attempt.getRootRemoval()))
    return object(findWorst(found));
  if (disturbsStandIn(attempt))
    return veto(vetoFor(std::nullopt));
  // A rewrite that loses an attribute is offered as an unsafe fix.
  const Fault *worst = findWorst(found);
  if (!isIrBroken() && (!worst || worst->kind == Fault::Kind::DropsAttribute))
    if (auto example = checkValues().counterexample)
      return veto(vetoFor(describeChange(rewrite, example)));
  if (worst &&
      !(allowLosingAttributes && worst->kind == Fault::Kind::DropsAttribute))
    return veto(vetoFor(*worst));

  for (Fault &fault : found)
    report(std::move(fault));
  if (rewrite.kind == RewriteKind::Pattern || rewrite.kind == RewriteKind::Fold)
    for (auto &[producer, fault] : findAbsorbedAttributes(attempt))
      absorbed.insert_or_assign(producer, vetoFor(std::move(fault)));
}
