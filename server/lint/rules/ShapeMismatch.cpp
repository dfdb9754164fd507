#include "dialect/analysis/shapes/Mismatch.h"
#include "dialect/analysis/shapes/SizeTests.h"
#include "server/lint/rules/shared/SizeWording.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

using Demand = Mismatch::Demand;

static std::string describe(const SizeWording &wording,
                            const Formula &formula) {
  // A symbol alone says nothing; what it can be does.
  std::string bounds = formula.bounds.describe();
  if (formula.lost && formula.getFactor() && !bounds.empty())
    return bounds;
  std::string text = wording.print(formula);
  return text.empty() ? "another number" : text;
}

static std::string word(UnitContext &context, const SizeWording &wording,
                        Mismatch mismatch) {
  auto &[op, demand, a, b] = mismatch;
  if (demand == Demand::SameCount)
    return formatv("{0} has {1} elements, but {2} needs {3}",
                   context.nameOf(op->getOperand(0)),
                   describe(wording, *a.formula), op->getName(),
                   describe(wording, *b.formula));
  bool swaps = !a.isPlain && (demand == Demand::Equal ||
                              (demand == Demand::AtMost && b.isPlain));
  if (swaps)
    std::swap(a, b);
  auto tell = [&](const Mismatch::Side &side) {
    return (side.isPlain ? nameQuantity(context, side.parts.front())
                         : "a size that it computes") +
           " is " + describe(wording, *side.formula);
  };
  if (!b.isPlain)
    return formatv("{0}, but {1} needs {2}{3}", tell(a), op->getName(),
                   demand == Demand::AtMost ? (swaps ? "at least " : "at most ")
                   : demand == Demand::OneOrEqual ? "1 or "
                                                  : "",
                   describe(wording, *b.formula));
  return formatv("{0}, but {1}; {2} needs {3}", tell(a), tell(b), op->getName(),
                 demand == Demand::Equal    ? "them to be equal"
                 : demand == Demand::AtMost ? "the first to be no larger"
                 : demand == Demand::Broadcast
                     ? "them to be equal, or one to be 1"
                     : "them to be equal, or the first to be 1");
}

/// Where the numbers come from, and else the symbols.
static void addNotes(UnitContext &context, const SizeWording &wording,
                     Quantity part, std::vector<Note> &notes) {
  constexpr size_t maxNotes = 8;
  auto add = [&](Note note) {
    if (notes.size() < maxNotes && !llvm::is_contained(notes, note))
      notes.push_back(std::move(note));
  };
  ShapeAnalysis &analysis = wording.analysis;
  const Formula *formula = analysis.getFormula(part);
  auto addFact = [&](Quantity quantity, const std::string &text) {
    add({UnitContext::getRange(quantity.value),
         nameQuantity(context, quantity) + " is " + text});
  };
  if (formula->getConstant() || formula->lost) {
    for (Quantity origin : analysis.findOrigins(part))
      addFact(origin, analysis.getExtent(origin).describe());
    return;
  }
  Quantity origin = analysis.findEqual(part).value_or(part);
  if (!formula->getFactor() && analysis.areEqual(origin, part))
    addFact(origin, describe(wording, *formula));
  for (const SizeSymbol *input : formula->getSymbols())
    add(wording.describeInput(*input));
}

static void check(UnitContext &context) {
  // Its own, so that what it leaves unknown is not so for other rules.
  DocumentSymbols symbols(context);
  ShapeAnalysis analysis(symbols);
  analysis.keepToSubject();
  SizeWording wording{context.document, analysis};
  SizeTests tests(analysis);
  for (const Mismatch &mismatch : findMismatches(analysis, context.unit.op)) {
    auto parts = mismatch.a.parts;
    llvm::append_range(parts, mismatch.b.parts);
    if (tests.guard(mismatch.op, parts))
      continue;
    Finding &finding = context.report(rules::shapeMismatch, mismatch.op,
                                      word(context, wording, mismatch));
    for (Quantity part : parts)
      if (!part.getWritten())
        addNotes(context, wording, part, finding.notes);
  }
}

const Rule rules::shapeMismatch = {
    .name = "shape-mismatch",
    .severity = Severity::Warning,
    .what = "Sizes that must agree and provably do not, although a `?` hides "
            "it from the verifier.",
    .why = "The op's behaviour is undefined whenever it runs. The sizes may be "
           "numbers, such as 4 and 5, or formulas, such as `t` and `t + 1`. "
           "Notes show where each comes from.",
    .skips = "Sizes that agree for some input, on some path or for some "
             "caller, ops behind a branch or an assertion that tests those "
             "sizes, and ops of unknown dialects.",
    .example = R"mlir(
func.func @shift(%row: tensor<?xf32>, %first: tensor<1xf32>) -> tensor<?xf32> {
  %longer = tensor.concat dim(0) %first, %row
      : (tensor<1xf32>, tensor<?xf32>) -> tensor<?xf32>
  %change = arith.subf %row, %longer : tensor<?xf32>
  return %change : tensor<?xf32>
})mlir",
    .checkUnit = check,
};

} // namespace tlsp
