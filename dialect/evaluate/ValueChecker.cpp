#include "dialect/evaluate/ValueChecker.h"
#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/Reproducer.h"
#include "dialect/evaluate/ScalarTrials.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/StandIn.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;
using namespace tlsp::eval;

namespace {

/// One unit is an op or an element.
constexpr int64_t fuelForRun = 60'000, fuelForWholeLoops = 300'000,
                  fuelForAllTrials = 6'000, fuelForStop = 20;
constexpr StringLiteral cutShort = " (with long loops cut short)";
constexpr unsigned minTrials = 4, trialsForInput = 56, maxTrials = 160,
                   effortForLargeSizes = 4;
constexpr int64_t vscales[] = {1, 2, 16, 1, 2, 2, 1};
/// A tensor that depends on no input is run only once, so more of it is read.
constexpr int64_t comparedElements = 128, comparedConstants = 2048;

Judgement notChecked(const Twine &reason) {
  return {Verdict::NotChecked, reason.str()};
}

std::string describeInput(const Data &data, Type type) {
  constexpr int64_t maxShownElements = 8;
  Type element = getElementTypeOrSelf(type);
  if (countElements(data.getShape()) > maxShownElements)
    return "a " + spell(cast<ShapedType>(type).clone(data.getShape()));
  return spellNested(data, "[", "]", [&](const Scalar &x) {
    return describeElement(x, element);
  });
}

bool readsSize(Operation *op) {
  return op
      ->walk([](Operation *inner) {
        return inner->getName().stripDialect() == "dim"
                   ? WalkResult::interrupt()
                   : WalkResult::advance();
      })
      .wasInterrupted();
}

/// The trials of one experiment.
class Search {
public:
  /// Only a search that `explains` gives a counterexample.
  Search(const Experiment &experiment, unsigned indexWidth, bool wholeLoops,
         bool explains)
      : experiment(experiment), indexWidth(indexWidth), wholeLoops(wholeLoops),
        explains(explains) {
    for (const Experiment::Side *side :
         {&experiment.before, &experiment.after}) {
      for (auto [kind, op] : side->actions)
        if (kind <= Experiment::Action::Kind::Context)
          boundaries.collect(op);
      if (Region *body = side->group.body)
        boundaries.collect(body->getParentOp());
    }
    const OpGroup &before = experiment.change.before;
    llvm::append_range(resultTypes, ValueRange(before.results).getTypes());
    if (before.body)
      for (Block &block : *before.body)
        if (!block.empty() && !block.back().getNumSuccessors() &&
            block.back().getNumOperands() > resultTypes.size())
          resultTypes = llvm::to_vector(block.back().getOperandTypes());
    hasShapes = llvm::any_of(experiment.inputs,
                             [](Value input) {
                               return isa<ShapedType>(input.getType());
                             }) ||
                llvm::any_of(resultTypes, llvm::IsaPred<ShapedType>) ||
                llvm::any_of(before.ops,
                             [](Operation *op) { return op->getNumRegions(); });
  }

  /// Small sizes may fit no tile, and may hide a difference behind a `dim`.
  Judgement run(unsigned effort) {
    Judgement small = runTrials(effort, {});
    bool hasDynamicSize = llvm::any_of(experiment.inputs, [&](Value input) {
      auto shaped = dyn_cast<ShapedType>(experiment.getType(input));
      return shaped && !shaped.hasStaticShape();
    });
    bool mayHide = effort > 1 && llvm::any_of(experiment.context, readsSize);
    if (!hasDynamicSize || small.verdict == Verdict::Changed ||
        (small.verdict == Verdict::Kept && !mayHide))
      return small;
    Index sizes = boundaries.getLargeSizes(mayHide);
    if (sizes.empty())
      return small;
    Judgement large = runTrials(effortForLargeSizes, sizes);
    return large.verdict == Verdict::NotChecked ? small : large;
  }

private:
  Judgement runTrials(unsigned effort, IndexRef largeSizes) {
    unsigned defined = spent = 0;
    std::string lack;
    unsigned trials =
        experiment.inputs.size() == 1 ? trialsForInput : maxTrials;
    if (!hasShapes &&
        agreesOnScalars(experiment, boundaries, indexWidth, trials * effort))
      return {};
    for (unsigned trial = 0; trial < trials * effort; ++trial) {
      // While no input is defined, the search gets more time.
      if (trial >= minTrials &&
          spent > fuelForAllTrials * effort * (defined ? 1 : 8))
        break;
      Sampler sampler(boundaries, trial, hasShapes);
      if (!largeSizes.empty())
        sampler.largeSize = largeSizes[trial / 2 % largeSizes.size()];
      Outcome outcome = attempt(sampler, trial, /*abridges=*/true);
      while (outcome.stop && sampler.adjust(*outcome.stop))
        outcome = attempt(sampler, trial, /*abridges=*/true);
      if (outcome.differs)
        if (Outcome whole = confirm(sampler, trial); whole.differs)
          return {Verdict::Changed, "", std::move(whole.example)};
      if (outcome.stop && outcome.stop->kind == Stop::Kind::Unsupported)
        return notChecked(outcome.stop->reason);
      if (outcome.stop && outcome.stop->kind == Stop::Kind::OutOfFuel)
        lack = outcome.stop->reason;
      defined += outcome.isDefined;
      bool mayVary =
          sampler.hasMadeChoices ||
          (sampler.hasMadeData && outcome.hasComputed &&
           (!experiment.change.onlyRetypes || trial + 1 < minTrials));
      // A program that is undefined whatever it is given may become anything.
      if (!mayVary && (trial >= 2 || !outcome.hasSecondCase))
        return lack.empty() ? Judgement() : notChecked(lack);
    }
    if (defined)
      return {};
    return notChecked(lack.empty() ? "no input was found on which it is defined"
                                   : lack);
  }

  struct Outcome {
    /// Why the trial says nothing.
    std::optional<Stop> stop;
    bool isDefined = false, differs = false, hasComputed = false;
    /// It has a vscale, or buffers that may alias.
    bool hasSecondCase = false;
    std::shared_ptr<Counterexample> example;
  };

  Machine getMachine(unsigned trial, bool abridges) const {
    Machine machine(experiment.change.block->getParentOp(), indexWidth,
                    abridges || !wholeLoops ? fuelForRun : fuelForWholeLoops);
    machine.vscale = vscales[trial % std::size(vscales)];
    machine.abridgesLoops = abridges;
    machine.trustsSizes = experiment.freesSizes;
    if (experiment.change.onlyRetypes)
      machine.eagerElements = 1;
    return machine;
  }

  Outcome attempt(Sampler &sampler, unsigned trial, bool abridges) {
    Trial before(experiment, experiment.before, sampler,
                 getMachine(trial, abridges));
    Outcome outcome;
    if (!before.isDefined()) {
      outcome.stop = before.stop;
    } else {
      Trial after(experiment, experiment.after, sampler,
                  getMachine(trial, abridges));
      try {
        std::optional<Difference> difference =
            findDifference(before, after, resultTypes,
                           experiment.change.onlyRetypes ? 0
                           : sampler.hasMadeData         ? comparedElements
                                                         : comparedConstants);
        if (difference && sampler.reads)
          outcome.example = explain(before, *difference, *sampler.reads);
        outcome.isDefined = true;
        outcome.differs = difference.has_value();
      } catch (Stop &stop) {
        outcome.stop = std::move(stop);
      }
    }
    outcome.hasComputed = before.machine.hasComputed;
    outcome.hasSecondCase =
        before.machine.usedVscale || before.buffers.size() > 1;
    if (abridges)
      spent += fuelForRun - std::max<int64_t>(before.machine.fuel, 0) +
               (outcome.stop ? fuelForStop : 0);
    return outcome;
  }

  /// Runs the loops whole, if there is fuel for that.
  Outcome confirm(Sampler &sampler, unsigned trial) {
    std::map<uint64_t, std::map<int64_t, Scalar>> reads;
    sampler.reads = explains ? &reads : nullptr;
    Outcome whole = attempt(sampler, trial, /*abridges=*/false);
    if (whole.stop && whole.stop->kind == Stop::Kind::OutOfFuel) {
      whole = attempt(sampler, trial, /*abridges=*/true);
      if (whole.example)
        whole.example->after += cutShort;
    }
    sampler.reads = nullptr;
    return whole;
  }

  std::shared_ptr<Counterexample>
  explain(Trial &before, const Difference &difference,
          std::map<uint64_t, std::map<int64_t, Scalar>> &reads) const {
    auto example = std::make_shared<Counterexample>(Counterexample{
        .vscale = before.machine.usedVscale ? before.machine.vscale : 0,
        .part = difference.part,
        .before = difference.before,
        .after = difference.after});
    before.machine.fuel = fuelForWholeLoops;
    for (auto &[value, data] : before.inputs) {
      example->inputs.push_back({value, describeInput(data, value.getType())});
      if (data.view && data.view->buffer->identity == difference.buffer)
        example->result = value;
    }
    if (difference.result && !experiment.change.before.body)
      example->result = experiment.change.before.results[*difference.result];
    example->reproducer =
        writeReproducer(experiment, before, difference, reads);
    return example;
  }

  const Experiment &experiment;
  unsigned indexWidth;
  bool wholeLoops, explains;
  Boundaries boundaries;
  SmallVector<Type> resultTypes;
  bool hasShapes;
  int64_t spent = 0;
};

/// An op that only one side has, and whose meaning we do not know.
Operation *findUnknownOp(const OpGroup &side, const OpGroup &other) {
  for (Operation *op : side.ops) {
    if (canEvaluate(op) || op->mightHaveTrait<OpTrait::IsTerminator>())
      continue;
    auto findTwin = [&](Operation *twin) {
      return twin->getName() == op->getName() &&
                     twin->hashProperties() == op->hashProperties()
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    };
    if (llvm::none_of(other.ops, [&](Operation *outer) {
          return outer->walk(findTwin).wasInterrupted();
        }))
      return op;
  }
  return nullptr;
}

/// An op whose result is an input only because we do not know the op, although
/// a rewrite may.
Operation *findUnknownProducer(const Experiment &experiment) {
  for (Value input : experiment.inputs)
    if (Operation *op = input.getDefiningOp();
        op && op->isRegistered() && !isStandIn(op) && !canEvaluate(op) &&
        (!experiment.isConnected || op->hasTrait<OpTrait::ConstantLike>()))
      return op;
  return nullptr;
}

} // namespace

Judgement eval::cannotEvaluate(Operation *op) {
  return notChecked("cannot evaluate '" + op->getName().getStringRef() + "'");
}

/// What is right for any operands is right here. Otherwise the rewrite may have
/// relied on where they come from, so more and more of that joins the run.
Judgement ValueChecker::search(const IrChange &change, bool wholeLoops) {
  using enum Experiment::Setting;
  constexpr std::pair<int, Experiment::Setting> levels[] = {
      {0, General}, {0, Literal}, {1, General},  {1, Literal},
      {2, Literal}, {4, Literal}, {200, Assumed}};
  constexpr int depthThatPatternsSee = 2;
  if (Operation *op = findUnknownOp(change.after, change.before))
    return cannotEvaluate(op);
  unsigned indexWidth = getIndexWidth(change.block->getParentOp());
  Judgement last;
  uint64_t lastForm = 0;
  unsigned lastEffort = 1;
  // The widest experiment with a difference, and the effort that found it.
  std::optional<Experiment> changed;
  unsigned changedEffort = 1;
  int changedDepth = 0;
  int unconnected = -1;
  for (auto [depth, setting] : levels) {
    if ((wholeLoops && depth < depthThatPatternsSee) || depth == unconnected ||
        (setting == General && change.after.body))
      continue;
    bool isLast = setting == Assumed;
    Experiment experiment(change, depth, setting);
    if (experiment.isScattered)
      return notChecked("its ops with effects are too far apart");
    if (!experiment.isConnected && !isLast) {
      // A new constant in a body is an input of the general experiment alone.
      unconnected = llvm::none_of(experiment.inputs,
                                  [](Value input) {
                                    return getLiteral(input.getDefiningOp());
                                  })
                        ? depth
                        : -1;
      continue;
    }
    uint64_t form = experiment.getForm();
    if (!form || form != std::exchange(lastForm, form)) {
      lastEffort = changed ? 4 : 1;
      uint64_t key =
          mix(form, (indexWidth * lastEffort) << 1 | wholeLoops) >> 1;
      auto known = verdicts.find(key);
      last = known != verdicts.end()
                 ? known->second
                 : Search(experiment, indexWidth, wholeLoops, false)
                       .run(lastEffort);
      if (form)
        verdicts[key] = last;
    }
    if (last.verdict == Verdict::Kept)
      return last;
    if (last.verdict != Verdict::Changed || setting == General)
      continue;
    if (Operation *op = isLast ? findUnknownProducer(experiment) : nullptr)
      return cannotEvaluate(op);
    changed.emplace(std::move(experiment));
    changedEffort = lastEffort;
    changedDepth = depth;
  }
  if (changedDepth < depthThatPatternsSee)
    return last;
  return Search(*changed, indexWidth, wholeLoops, true).run(changedEffort);
}

/// Whole loops take long, and most differences go away in their surroundings.
Judgement ValueChecker::check(const IrChange &change) {
  Judgement first = search(change, /*wholeLoops=*/false);
  return first.counterexample && first.counterexample->after.ends_with(cutShort)
             ? search(change, /*wholeLoops=*/true)
             : first;
}

Judgement ValueChecker::checkFunction(Operation *before, Operation *after,
                                      IrChange setting) {
  Region &old = before->getRegion(0), &now = after->getRegion(0);
  if (old.empty() || now.empty() ||
      old.getNumArguments() != now.getNumArguments())
    return notChecked("the functions take different arguments");
  setting.before.body = &old;
  setting.after.body = &now;
  setting.block = &old.front();
  return check(setting);
}

Judgement ValueChecker::checkFold(Operation *op, ArrayRef<Attribute> operands,
                                  Attribute result) {
  if (!canEvaluate(op))
    return cannotEvaluate(op);
  Machine machine(op, getIndexWidth(op), fuelForWholeLoops);
  Frame frame(machine);
  auto read = [&](Attribute literal, Type type) {
    if (isReadable(literal))
      return readLiteral(literal, type, frame);
    if (literal.getAbstractAttribute().getName() != "ub.poison")
      unsupported("cannot read a constant");
    return frame.makePoison(type, frame.getShape(type));
  };
  try {
    for (auto [operand, literal] : llvm::zip_equal(op->getOperands(), operands))
      frame.set(operand, read(literal, operand.getType()));
    frame.run(op);
    Value value = op->getResult(0);
    std::optional<Difference> difference =
        findDifference(frame[value], read(result, value.getType()),
                       value.getType(), machine, comparedConstants);
    if (!difference)
      return {};
    return {Verdict::Changed, "",
            std::make_shared<Counterexample>(
                Counterexample{.result = value,
                               .part = difference->part,
                               .before = difference->before,
                               .after = difference->after})};
  } catch (const Stop &stop) {
    return stop.kind == Stop::Kind::Undefined ? Judgement()
                                              : notChecked(stop.reason);
  }
}
