#include "server/fix/CompilerLosses.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/evaluate/ValueChecker.h"
#include "dialect/ir/QuickVerifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/analysis/CompilerFacts.h"
#include "server/compiler/Acceptance.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

/// The ops that stay, and those whose results lead to one. The others are
/// unused, or in a branch that never runs.
static DenseSet<const GenericOp *> findNeeded(const GenericIr &written,
                                              const GenericIr &canonical) {
  DenseSet<const GenericOp *> needed;
  auto isNeeded = [&](const GenericValue *result) {
    return any_of(result->users,
                  [&](const GenericOp *user) { return needed.contains(user); });
  };
  for (const GenericOp &op : reverse(written.ops))
    if (canonical.findSuccessor(op) || any_of(op.results, isNeeded))
      needed.insert(&op);
  return needed;
}

/// One that the op does not define itself, and that what it has become lacks.
static StringRef findLostAttribute(const GenericOp &op,
                                   const Statement &statement,
                                   const GenericOp *after) {
  if (after && after->attributes == op.attributes)
    return "";
  bool isKnown = statement.prototype && statement.op->isRegistered();
  for (auto [key, value] : GenericOp::getEntries(op.attributes)) {
    // Some dialects keep their own attributes there too, but without a dot.
    bool isDiscardable =
        key.contains('.') || !op.properties.empty() ||
        (isKnown &&
         !is_contained(statement.op->getName().getAttributeNames(), key));
    if (isDiscardable && !isCacheName(key) &&
        (!after || after->find(key).empty()))
      return key;
  }
  return "";
}

/// The evaluator takes an op that it does not know for a function of its
/// operands, which a rewrite of that very op would seem to change.
static bool isRunnable(Statement &function) {
  bool isSound = isa_and_nonnull<mlir::FunctionOpInterface>(function.op);
  function.walk([&](Statement &statement) {
    mlir::Operation *op = statement.op;
    isSound &=
        statement.prototype && !statement.unverified &&
        statement.doubt == Doubt::None &&
        (!op || op == function.op || eval::canEvaluate(op) ||
         (op->hasTrait<mlir::OpTrait::IsTerminator>() && !op->getNumRegions()));
  });
  return isSound;
}

CompilerLosses findCompilerLosses(Linter &linter, Statement &section,
                                  const GenericIr &written,
                                  const GenericIr &canonical,
                                  const PrintedChunk &printed) {
  const Document &document = linter.document;
  CompilerLosses losses;
  DenseSet<Statement *> seen;
  auto spare = [&](Statement &unit, Range range, const Twine &harm) {
    losses.spared.push_back(
        {unit.getRange(),
         {range, ("this function was left as it is, as " +
                  linter.settings.compiler.getName() + " " + harm)
                     .str()}});
  };
  DenseSet<const GenericOp *> needed = findNeeded(written, canonical);
  // A constant that is hoisted loses its location.
  DenseSet<std::pair<StringRef, StringRef>> constants;
  for (const GenericOp &op : canonical.ops)
    if (op.isConstant())
      constants.insert({op.properties, op.attributes});
  for (const GenericOp &op : written.ops) {
    if (!needed.contains(&op) ||
        (op.isConstant() && constants.contains({op.properties, op.attributes})))
      continue;
    Statement *statement = op.attributes.empty() || op.places.empty()
                               ? nullptr
                               : findOpAt(document, section, op.places.front());
    StringRef lost = statement ? findLostAttribute(op, *statement,
                                                   canonical.findSuccessor(op))
                               : "";
    Statement *unit =
        lost.empty() ? nullptr : linter.getUnitAt(statement->getBegin());
    if (unit && seen.insert(unit).second)
      spare(*unit, statement->getOpNameRange(),
            "would drop the attribute '" + lost + "' of this op");
  }

  eval::ValueChecker checker;
  std::vector<Problem> problems = printed.document.getProblems();
  for (const auto &[statement, facts] :
       readChunkFacts(document, section, written, &canonical).statements) {
    Statement *unit = linter.getUnitAt(statement->getBegin());
    if (!facts.changes || !unit || !seen.insert(unit).second)
      continue;
    Statement *after = printed.getPrinted(*unit);
    eval::Judgement judgement{eval::Verdict::NotChecked};
    if (after && isRunnable(*unit) && isRunnable(*after) &&
        !linter.hasErrors(*unit) && none_of(problems, [&](auto &problem) {
          return after->getRange().touches(problem.range);
        }))
      consumeError(linter.runWatched(
          Phase::Analyze, ~linter.getKey(*unit), unit->range.size(), "", [&] {
            judgement = checker.checkFunction(unit->op, after->op);
            return Error::success();
          }));
    losses.unchecked += judgement.verdict == eval::Verdict::NotChecked;
    if (judgement.verdict == eval::Verdict::Changed)
      spare(*unit, unit->getOpNameRange(),
            "would change its values: " +
                describeCounterexample(
                    *judgement.counterexample, [&](mlir::Value value) {
                      bool isNew = after->op->isAncestor(
                          value.getParentRegion()->getParentOp());
                      return (isNew ? printed.document : document)
                          .getSpelling(value);
                    }));
  }
  return losses;
}

} // namespace tlsp
