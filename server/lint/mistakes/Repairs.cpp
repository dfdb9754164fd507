#include "server/lint/mistakes/Repairs.h"
#include "server/analysis/DocumentAnalysis.h"
#include "server/edit/TextEdits.h"
#include "server/lint/Rule.h"
#include "server/lint/mistakes/RepairTrial.h"
#include <set>

using namespace llvm;

namespace tlsp {
namespace {

using Certainty = Repair::Certainty;

/// The search for a name reads its whole function, so beyond so many errors
/// only old syntax is looked for.
constexpr size_t maxSearches = 100;
constexpr size_t maxOffered = 4;

struct Passed {
  Repair repair;
  Mended mended;
};

/// `passed` has those that need no trial any more.
std::vector<Passed> tryProposals(Mistake &mistake,
                                 std::vector<Passed> passed = {}) {
  for (Repair &repair : std::exchange(mistake.proposals, {})) {
    auto isSame = [&](const Passed &other) {
      return other.repair.edits == repair.edits ||
             other.repair.title == repair.title;
    };
    if (normalizeEdits(mistake.text, repair.edits) && !repair.edits.empty() &&
        none_of(passed, isSame))
      if (std::optional<Mended> mended = tryRepair(mistake, repair))
        passed.push_back({std::move(repair), std::move(*mended)});
  }
  stable_sort(passed, [](const Passed &a, const Passed &b) {
    return std::pair(a.mended.errors.size(), a.mended.isVerified) >
           std::pair(b.mended.errors.size(), b.mended.isVerified);
  });
  // No second choice is made for the user.
  for (Passed &other : drop_begin(passed, !passed.empty()))
    other.repair.certainty = Certainty::Guess;
  if (passed.size() > maxOffered)
    passed.erase(passed.begin() + maxOffered, passed.end());
  return passed;
}

/// An old model has an error on every other line, and one reading of all its
/// upgrades costs far less than one for each. Gives the errors that are left.
std::optional<DenseSet<Offset>>
tryUpgrades(const RepairSite &site, ArrayRef<std::vector<Repair>> upgrades) {
  constexpr size_t bytesPerTrial = 8 << 10;
  std::vector<TextEdit> edits;
  size_t count = 0;
  for (const std::vector<Repair> &proposals : upgrades) {
    if (proposals.empty() || proposals[0].certainty != Certainty::Mechanical)
      continue;
    append_range(edits, proposals[0].edits);
    ++count;
  }
  if (count < 2 || count * bytesPerTrial < site.document.getText().size())
    return std::nullopt;
  return tryTogether(site, std::move(edits));
}

Fix toFix(const DocumentAnalysis &analysis, Repair &repair) {
  Range range = {repair.edits.front().range.begin,
                 repair.edits.back().range.end};
  return {.title = std::move(repair.title),
          .safe = repair.certainty == Certainty::Mechanical &&
                  !analysis.isLitTest(),
          .automatic = repair.certainty != Certainty::Guess,
          .range = range,
          .text = applyEdits(analysis.document.getText(), range, repair.edits)};
}

/// Keeps repairs apart that are made together. The next round finds those that
/// wait, if their errors are still there.
class Claims {
public:
  bool isMended(Offset error) const { return mended.contains(error); }

  bool add(Range range, ArrayRef<Offset> errors = {}) {
    auto next = ranges.lower_bound(range);
    if ((next != ranges.end() && next->touches(range)) ||
        (next != ranges.begin() && std::prev(next)->touches(range)))
      return false;
    ranges.insert(range);
    mended.insert_range(errors);
    return true;
  }

private:
  std::set<Range> ranges;
  DenseSet<Offset> mended;
};

} // namespace

bool wantsRepair(const Finding &finding) {
  if (finding.rule == &rules::renamedOp)
    return finding.fixes.empty();
  // A hint is an error that MLIR never reaches.
  return (finding.rule == &rules::syntaxError ||
          finding.rule == &rules::invalidIr) &&
         finding.severity != Severity::Hint;
}

void addRepairs(const DocumentAnalysis &analysis,
                MutableArrayRef<Finding> findings, RepairGoal goal) {
  if (none_of(findings, wantsRepair))
    return;
  RepairSite site(analysis.document);
  Claims claims;
  std::vector<Finding *> errors;
  for (Finding &finding : findings) {
    if (wantsRepair(finding))
      errors.push_back(&finding);
    else if (finding.rule == &rules::renamedOp)
      claims.add(finding.range);
  }
  // The error of a definition may be the cause of those at its uses.
  stable_sort(errors, [](auto *a, auto *b) { return a->range < b->range; });

  erase_if(errors, [&](Finding *finding) {
    Statement &statement = site.document.getStatementAt(finding->range.begin);
    return !statement.parent || statement.tooDeep;
  });
  std::vector<std::vector<Repair>> upgrades;
  for (Finding *finding : errors) {
    Mistake mistake(site, finding->range);
    proposeUpgrade(mistake);
    proposeTosaUpgrade(mistake);
    upgrades.push_back(std::move(mistake.proposals));
  }
  std::optional<DenseSet<Offset>> left = tryUpgrades(site, upgrades);

  size_t searches = goal == RepairGoal::MakeSafe ? maxSearches : 0;
  for (auto [finding, proposals] : zip(errors, upgrades)) {
    Offset error = finding->range.begin;
    if (claims.isMended(error) ||
        (proposals.empty() && searches >= maxSearches))
      continue;
    std::vector<Passed> passed;
    if (left && !proposals.empty() && !left->contains(error) &&
        proposals[0].certainty == Certainty::Mechanical) {
      normalizeEdits(site.document.getText(), proposals[0].edits);
      passed.push_back({std::move(proposals[0]), {{error}, true}});
      proposals.erase(proposals.begin());
    }
    Mistake mistake(site, finding->range);
    mistake.proposals = std::move(proposals);
    passed = tryProposals(mistake, std::move(passed));
    if (passed.empty() && searches++ < maxSearches) {
      proposeNames(mistake);
      proposeTypes(mistake);
      passed = tryProposals(mistake);
    }
    std::vector<Fix> fixes;
    for (Passed &each : passed)
      fixes.push_back(toFix(analysis, each.repair));
    if (goal == RepairGoal::Offer ||
        (!fixes.empty() && fixes[0].automatic &&
         claims.add(fixes[0].range, passed[0].mended.errors)))
      finding->fixes.insert(finding->fixes.begin(), fixes.begin(), fixes.end());
  }
}

} // namespace tlsp
