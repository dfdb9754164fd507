// What `check` says about the run as a whole.

#include "server/cli/report/Report.h"
#include "server/lint/Rule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

struct Totals {
  explicit Totals(ArrayRef<Outcome> outcomes);

  uint64_t checked = 0, failed = 0, changed = 0, fixed = 0, uncheckedOps = 0;
  uint64_t otherUnchecked = 0;
  uint64_t bySeverity[3] = {}, safeFixes = 0, unsafeFixes = 0;
};

Totals::Totals(ArrayRef<Outcome> outcomes) {
  for (const Outcome &outcome : outcomes) {
    ++(outcome.wasRead ? checked : failed);
    changed += outcome.changed;
    fixed += outcome.fixed;
    uncheckedOps += outcome.uncheckedOps;
    otherUnchecked += outcome.otherUnchecked;
    for (Counted finding : outcome.findings) {
      ++bySeverity[int(finding.severity)];
      safeFixes += finding.fixable == Counted::Fixable::Safely;
      unsafeFixes += finding.fixable == Counted::Fixable::Unsafely;
    }
  }
}

/// "1 error and 2 warnings"; empty if there is nothing.
std::string listFindings(const Totals &totals) {
  SmallVector<std::string> parts;
  for (auto [severity, count] : enumerate(totals.bySeverity))
    if (count)
      parts.push_back(countOf(count, toString(Severity(severity))));
  if (parts.size() < 2)
    return join(parts, "");
  return join(drop_end(parts), ", ") + " and " + parts.back();
}

} // namespace

void printSummary(const Inputs &inputs, ArrayRef<Outcome> outcomes,
                  const Options &options, Painter paint, raw_ostream &out) {
  Totals totals(outcomes);
  if (!totals.checked)
    return;
  if (totals.changed)
    out << (options.diff ? "Would fix " : "Fixed ")
        << countOf(totals.fixed, "finding") << " in "
        << countOf(totals.changed, "file") << ".\n";

  std::string found = listFindings(totals);
  std::string verdict = "Checked " + countOf(totals.checked, "file") + ": " +
                        (found.empty() ? "no findings" : found) +
                        (totals.changed ? " left." : ".");
  out << paint(found.empty() ? Ink::Green : Ink::Bold, verdict) << "\n";

  if (totals.safeFixes && !options.write && !options.diff)
    out << totals.safeFixes << " can be fixed with --fix.\n";
  if (totals.unsafeFixes && !(options.unsafeFixes && options.write))
    out << totals.unsafeFixes << " can be fixed with --fix --unsafe-fixes.\n";
  SmallVector<std::string> unchecked;
  if (totals.uncheckedOps)
    unchecked.push_back(countOf(totals.uncheckedOps, "op") +
                        " of unknown dialects");
  if (totals.otherUnchecked)
    unchecked.push_back(countOf(totals.otherUnchecked, totals.uncheckedOps
                                                           ? "other statement"
                                                           : "statement"));
  if (!unchecked.empty())
    out << join(unchecked, " and ")
        << " could not be checked; --select unknown-dialect names them.\n";
  if (uint64_t failed = totals.failed + inputs.failures)
    out << paint(Ink::Red, countOf(failed, "path") + " could not be checked.")
        << "\n";
}

void printStatistics(ArrayRef<Outcome> outcomes, Format format,
                     raw_ostream &out) {
  struct Row {
    StringRef rule;
    uint64_t count = 0, fixable = 0;
  };
  std::vector<Row> rows;
  for (const Rule *rule : getRules())
    rows.push_back({rule->name});
  for (const Outcome &outcome : outcomes) {
    for (Counted finding : outcome.findings) {
      ++rows[finding.rule].count;
      rows[finding.rule].fixable += finding.fixable == Counted::Fixable::Safely;
    }
  }
  erase_if(rows, [](const Row &row) { return !row.count; });
  sort(rows, [](const Row &a, const Row &b) {
    return std::tie(b.count, a.rule) < std::tie(a.count, b.rule);
  });

  if (format == Format::Json) {
    ListSeparator comma(",");
    out << "[";
    for (const Row &row : rows)
      out << comma
          << formatv(R"({{"rule":"{0}","count":{1},"fixable":{2}})", row.rule,
                     row.count, row.fixable);
    out << "]\n";
    return;
  }
  for (const Row &row : rows) {
    out << formatv("{0,6}  {1}", row.count, row.rule);
    if (row.fixable)
      out << " (" << row.fixable << " fixable)";
    out << "\n";
  }
}

} // namespace tlsp::cli
