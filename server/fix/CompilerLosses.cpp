#include "server/fix/CompilerLosses.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/evaluate/ValueChecker.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/analysis/CompilerFacts.h"
#include "server/compiler/Acceptance.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

/// One that the op does not define itself, and that its rebuilt form lacks.
static StringRef findLostAttribute(const GenericOp &op,
                                   const Statement &statement,
                                   const GenericIr &canonical) {
  const GenericOp *after = canonical.findSuccessor(op);
  if (!after || after->name != op.name || after->attributes == op.attributes)
    return "";
  for (auto [key, value] : GenericOp::getEntries(op.attributes)) {
    // Some dialects keep their own attributes there too, but without a dot.
    bool isDiscardable = key.contains('.') || !op.properties.empty() ||
                         (statement.prototype && statement.op->isRegistered());
    if (isDiscardable && after->find(key).empty())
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
  for (const GenericOp &op : written.ops) {
    Statement *statement = op.attributes.empty() || op.places.empty()
                               ? nullptr
                               : findOpAt(document, section, op.places.front());
    StringRef lost =
        statement ? findLostAttribute(op, *statement, canonical) : "";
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
