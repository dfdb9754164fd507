#include "server/ide/preview/Explain.h"
#include "dialect/canonicalize/Canonicalizer.h"
#include "server/analysis/FaultWording.h"
#include "server/analysis/ReportCache.h"
#include "server/edit/EditBuilder.h"
#include "server/edit/diff/Diff.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/CastReasons.h"
#include "server/ide/preview/OpsThatMatter.h"
#include "server/lint/Linter.h"
#include "server/lint/UnitContext.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <map>

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;
using mlir::Operation;
using Edits = std::vector<TextEdit>;

static bool reaches(const Step &step, Operation *op) {
  auto isInside = [&](Operation *other) {
    return other && op->isAncestor(other);
  };
  return isInside(step.rewrite.origin) ||
         llvm::any_of(step.touched, isInside) ||
         llvm::any_of(step.casts, [&](const CastFold &fold) {
           return fold.cast == op || fold.into == op;
         });
}

/// The steps that reach `op`, and those that led to them.
static std::vector<unsigned> chooseSteps(ArrayRef<Step> steps, Operation *op,
                                         bool wantsAll) {
  std::vector<bool> isCause(steps.size());
  std::vector<unsigned> chosen;
  for (unsigned index = steps.size(); index-- > 0;) {
    if (!wantsAll && !isCause[index] && !reaches(steps[index], op))
      continue;
    chosen.push_back(index);
    for (unsigned cause : steps[index].causes)
      isCause[cause] = true;
  }
  std::reverse(chosen.begin(), chosen.end());
  return chosen;
}

/// The unit if it is short, and otherwise the lines around what differs.
static Range findWindow(StringRef text, Range unit, const Edits &before,
                        const Edits &after) {
  constexpr size_t maxLines = 400, maxSize = 1 << 20, contextLines = 3;
  if (unit.size() < maxSize && unit.in(text).count('\n') < maxLines)
    return toWholeLines(text, unit);
  Range window{unit.end, unit.begin};
  auto widen = [&](const Edits &these, const Edits &those) {
    for (const TextEdit &edit : these)
      if (!llvm::is_contained(getEditsIn(those, edit.range), edit))
        window = {std::min(window.begin, edit.range.begin),
                  std::max(window.end, edit.range.end)};
  };
  widen(before, after);
  widen(after, before);
  if (window.end < window.begin)
    return {};
  for (size_t i = 0; i <= contextLines; ++i)
    window =
        toWholeLines(text, {window.begin - (i && window.begin), window.end});
  return window;
}

static std::string applyWithin(StringRef text, Range window,
                               const Edits &edits) {
  Edits inside;
  for (const TextEdit &edit : edits) {
    Range part{std::max(edit.range.begin, window.begin),
               std::min(edit.range.end, window.end)};
    if (window.contains(edit.range) || part.begin < part.end)
      inside.push_back({part.shifted(-int64_t(window.begin)), edit.text});
  }
  return applyEdits(window.in(text), inside);
}

/// A line of weights is no help to a reader.
static void abridgeSides(ExplainedStep &step) {
  constexpr size_t maxLineSize = 2000;
  auto hasLongLine = [](StringRef text) {
    return llvm::any_of(llvm::split(text, '\n'), [](StringRef line) {
      return line.size() > maxLineSize;
    });
  };
  if (!hasLongLine(step.before) && !hasLongLine(step.after))
    return;
  // With a line that differs, and context enough, one hunk holds every line.
  Hunk whole =
      diffTexts("-\n" + step.before, "+\n" + step.after, step.before.size())
          .front();
  abridge(whole, maxLineSize);
  step.before = step.after = "";
  for (const Hunk::Line &line : whole.lines) {
    if (line.mark != '+')
      step.before += line.text;
    if (line.mark != '-')
      step.after += line.text;
  }
  step.before.erase(0, 2);
  step.after.erase(0, 2);
}

namespace {
/// Counts on from the last answer, as steps and units come in order.
struct LineCounter {
  unsigned getLine(Offset offset) {
    line += text.slice(at, offset).count('\n');
    line -= text.slice(offset, at).count('\n');
    at = offset;
    return line;
  }

  StringRef text;
  Offset at = 0;
  unsigned line = 0;
};

/// What the explanations of one text share.
struct Shared {
  const ReportCache *reports;
  EditBuilder builder;
  LineCounter lines;
};
} // namespace

static void showChange(LineCounter &lines, Range unit, const Edits &before,
                       const Edits &after, ExplainedStep &step) {
  constexpr size_t maxLineSize = 200;
  StringRef text = lines.text;
  Range window = findWindow(text, unit, before, after);
  step.before = applyWithin(text, window, before);
  step.after = applyWithin(text, window, after);
  std::vector<Hunk> hunks = diffTexts(step.before, step.after, /*context=*/2);
  unsigned firstLine = lines.getLine(window.begin);
  for (Hunk &hunk : hunks) {
    hunk.oldStart += firstLine;
    hunk.newStart += firstLine;
    abridge(hunk, maxLineSize);
  }
  step.diff = formatHunks(hunks);
  abridgeSides(step);
}

namespace {
class Explainer {
public:
  Explainer(Linter &linter, Shared &shared, Statement &unit, Statement &subject)
      : linter(linter), shared(shared), document(linter.document), unit(unit),
        subject(subject) {}

  llvm::Expected<Explanation> run() {
    result.subject = describe(document, subject);
    if (&subject != &unit && getSymbol(unit))
      result.subject += " in " + describe(document, unit);
    result.range = subject.getOpNameRange();
    if (subject.state != Statement::State::Parsed && subject.bodies.empty()) {
      addReason(subject.op,
                subject.state == Statement::State::Foreign
                    ? "Its dialect is not loaded, so no rewrite is known."
                    : "It does not parse, so nothing rewrites it.");
      return std::move(result);
    }
    addCastReasons();

    constexpr Offset largeUnitBytes = 128 << 10;
    bool takesExcerpt = unit.range.size() > largeUnitBytes && &subject != &unit;
    std::optional<UnitFacts> facts;
    if (takesExcerpt)
      facts = getFacts();
    SoundView view(document, unit);
    if (facts)
      focus = findOpsThatMatter(subject.op, *facts);
    // The steps to show of a unit are its first, so one run will do.
    if (&subject == &unit)
      for (unsigned count = 1; count <= getStepLimit(); ++count)
        states[count];
    auto traced = trace(/*recordRefusals=*/true);
    if (traced && !focus.empty() && missesErasure(traced->steps)) {
      focus.clear();
      traced = trace(/*recordRefusals=*/true);
    }
    if (!traced)
      return traced.takeError();
    if (llvm::Error error = addSteps(traced->steps))
      return error;
    addFaults(traced->faults);
    if (result.steps.empty())
      addRefusals(traced->refusals);
    return std::move(result);
  }

private:
  Range locate(Operation *op) const {
    for (; op; op = op->getParentOp())
      if (Statement *statement = Document::getStatement(op))
        return statement->getOpNameRange();
    return result.range;
  }

  void addReason(Operation *op, std::string message) {
    result.reasons.push_back({locate(op), std::move(message)});
  }

  UnitFacts getFacts() {
    if (auto *known = shared.reports ? shared.reports->find(unit) : nullptr)
      return {unit, *known};
    if (!report)
      report = linter.analyze(unit, /*withFacts=*/true);
    return {unit, *report};
  }

  /// The cause may lie outside an excerpt, as in a large loop that never runs.
  bool missesErasure(ArrayRef<Step> steps) {
    Operation *op = subject.op;
    const ValueFact *fact =
        op->getNumResults() ? getFacts().find(op->getResult(0)) : nullptr;
    return fact && fact->erased && chooseSteps(steps, op, false).empty();
  }

  void addCastReasons() {
    if (!isCast(subject.op))
      return;
    const ValueFact *fact = getFacts().find(subject.op->getResult(0));
    if (fact && survives(*fact))
      result.reasons = explainCast(document, unit, subject.op, *fact, Markup());
  }

  /// Fills in `states`.
  llvm::Expected<Canonicalized> trace(bool recordRefusals) {
    uint32_t allowedMs = linter.settings.limits.getFoldMs(unit.range.size());
    CanonicalizeOptions options = {.focus = focus,
                                   .recordRefusals = recordRefusals};
    options.onStep = [&](unsigned index, const Step &, const Draft &draft) {
      auto state = states.find(index + 1);
      if (state == states.end())
        return;
      Watch::Task task(document.getWorkspace().watch, Phase::Print, 0,
                       allowedMs);
      state->second = llvm::expectedToOptional(shared.builder.build(draft));
    };
    return linter.trace(unit, options);
  }

  /// Showing a step takes time that follows the size of what is copied.
  size_t getStepLimit() const {
    constexpr size_t budget = 50 << 20, minSteps = 8, maxSteps = 200;
    return focus.empty() ? std::clamp(budget / (unit.range.size() + 1),
                                      minSteps, maxSteps)
                         : maxSteps;
  }

  llvm::Error addSteps(ArrayRef<Step> steps) {
    std::vector<unsigned> chosen =
        chooseSteps(steps, subject.op, &subject == &unit);
    result.omittedSteps =
        chosen.size() - std::min(chosen.size(), getStepLimit());
    chosen.resize(chosen.size() - result.omittedSteps);
    if (chosen.empty())
      return llvm::Error::success();

    if (&subject != &unit) {
      for (unsigned index : chosen)
        states[index] = states[index + 1] = std::nullopt;
      if (llvm::Error error = trace(/*recordRefusals=*/false).takeError())
        return error;
    }
    states[0] = Edits();
    for (unsigned index : chosen) {
      // What could not be shown at its own step shows at the next.
      auto before = states.find(index);
      while (!before->second)
        --before;
      const std::optional<Edits> &after = states[index + 1];
      addStep(steps[index], *before->second, after ? *after : *before->second);
    }
    return llvm::Error::success();
  }

  void addStep(const Step &taken, const Edits &before, const Edits &after) {
    const Rewrite &rewrite = taken.rewrite;
    ExplainedStep step{rewrite.name.str()};
    if (rewrite.origin)
      step.op = (taken.rootIsNew ? "an op made from " : "") +
                rewrite.origin->getName().getStringRef().str();
    step.range = locate(rewrite.origin);
    showChange(shared.lines, unit.getRange(), before, after, step);
    result.steps.push_back(std::move(step));
    if (!taken.whyNotChecked.empty())
      addReason(rewrite.origin,
                "The values of step " + std::to_string(result.steps.size()) +
                    " were not checked: " + taken.whyNotChecked + ".");
  }

  void addFaults(ArrayRef<Fault> faults) {
    constexpr size_t maxReproducers = 8;
    for (const Fault &fault : faults) {
      if (fault.repaired ||
          llvm::none_of(
              ArrayRef{fault.victim, fault.rewrite.origin},
              [&](Operation *op) { return op && subject.op->isAncestor(op); }))
        continue;
      addReason(fault.victim, "A rewrite of MLIR's is left out, as it " +
                                  describeHarm(fault, document) + ".");
      std::string file = getReproducer(fault);
      if (!file.empty() && result.reproducers.size() < maxReproducers &&
          !llvm::is_contained(result.reproducers, file))
        result.reproducers.push_back(std::move(file));
    }
  }

  void addRefusals(ArrayRef<Refusal> refusals) {
    bool wantsOtherOperands = false;
    llvm::StringSet<> told;
    for (const Refusal &refusal : refusals) {
      if (refusal.rewrite.origin != subject.op)
        continue;
      std::string reason = rewordRefusal(refusal.reason);
      wantsOtherOperands |= reason.empty();
      if (!reason.empty() && told.insert(reason).second)
        addReason(subject.op, "A pattern does not apply: " + reason + ".");
    }
    if (!result.reasons.empty())
      return;
    addReason(
        subject.op,
        &subject == &unit ? describeUnchangedUnit()
        : subject.state != Statement::State::Parsed
            ? "It is unknown or has an error, so nothing rewrites it."
        : wantsOtherOperands
            ? "It does not fold, and no pattern matches these operands."
            : "No fold or pattern applies to it, and none gives a reason.");
  }

  std::string describeUnchangedUnit() const {
    size_t unknown = 0;
    unit.walk([&](Statement &statement) {
      unknown += statement.state == Statement::State::Foreign;
    });
    return unknown ? "No rewrite is known for its " + count(unknown, "op") +
                         " of unknown dialects, and the rest is canonical."
                   : "It is canonical already.";
  }

  Linter &linter;
  Shared &shared;
  Document &document;
  Statement &unit, &subject;
  std::optional<UnitReport> report;
  /// Empty for all of the unit.
  std::vector<Operation *> focus;
  /// The edits that lead to the state after each wanted number of steps. A
  /// state that cannot be written has none.
  std::map<unsigned, std::optional<Edits>> states;
  Explanation result;
};
} // namespace

llvm::Expected<std::vector<Explanation>>
tlsp::explain(Linter &linter, std::optional<Offset> offset, ExplainScope scope,
              const ReportCache *reports) {
  Statement *op = offset ? findOpOnLine(linter.document, *offset) : nullptr;
  if (offset && !op)
    return llvm::createStringError("there is no op here");
  std::vector<Explanation> explanations;
  Shared shared{
      reports, EditBuilder(linter.document), {linter.document.getText()}};
  for (Statement *unit : linter.document.getUnits()) {
    bool holdsOp = op && unit->getRange().contains(op->getRange());
    if (op && !holdsOp && !op->getRange().contains(unit->getRange()))
      continue;
    bool wantsOp = holdsOp && scope == ExplainScope::Op && op->op;
    auto explanation =
        Explainer(linter, shared, *unit, wantsOp ? *op : *unit).run();
    if (!explanation && holdsOp)
      return explanation.takeError();
    if (explanation)
      explanations.push_back(std::move(*explanation));
    else
      explanations.push_back({describe(linter.document, *unit),
                              unit->getOpNameRange(),
                              {},
                              0,
                              {{unit->getOpNameRange(),
                                llvm::toString(explanation.takeError())}}});
  }
  if (op && explanations.empty())
    explanations.push_back(
        {describe(linter.document, *op),
         op->getOpNameRange(),
         {},
         0,
         {{op->getOpNameRange(),
           "It is outside any function, so nothing rewrites it."}}});
  return explanations;
}

llvm::Expected<std::string> tlsp::findReproducer(Linter &linter,
                                                 Offset offset) {
  if (Statement *unit = linter.getUnitAt(offset)) {
    SoundView view(linter.document, *unit);
    auto traced = linter.trace(*unit, {});
    if (!traced)
      return traced.takeError();
    for (const Fault &fault : traced->faults)
      if (UnitContext::getRange(fault.victim).begin == offset)
        if (std::string file = getReproducer(fault); !file.empty())
          return file;
  }
  return llvm::createStringError("there is no fault to reproduce here");
}
