#include "server/lsp/Offers.h"
#include "server/ide/Actions.h"
#include "server/lint/Linter.h"
#include "server/lint/PublicSignature.h"
#include "server/lint/Serialize.h"
#include "server/lsp/Diagnostics.h"
#include "server/model/Document.h"
#include "server/worker/Reports.h"
#include "llvm/Support/Base64.h"

using namespace llvm;

namespace tlsp {
namespace {

/// For a large selection there is fix-all.
constexpr size_t maxFindings = 50;

/// The findings of a unit that start in `range`.
ArrayRef<Finding> getFindingsIn(const Reports::Entry &entry, Range range) {
  ArrayRef<Finding> all = entry.report->findings;
  auto findFrom = [&](Offset offset) {
    return partition_point(all, [&](const Finding &finding) {
      return entry.range.begin + finding.range.begin < offset;
    });
  };
  return {findFrom(range.begin), findFrom(range.end + 1)};
}

/// Whether its report shows that canonicalization changes an op in `range`.
bool changes(const Reports::Entry &entry, Range range) {
  if (!entry.report)
    return true;
  const UnitReport &report = *entry.report;
  if (range.contains(entry.range) && report.opsBefore != report.opsAfter)
    return true;
  auto fact = partition_point(report.facts, [&](const ValueFact &fact) {
    return entry.range.begin + fact.definition < range.begin;
  });
  for (; fact != report.facts.end() &&
         entry.range.begin + fact->definition < range.end;
       ++fact)
    if (fact->erased || !fact->after.empty() || !fact->replacement.empty())
      return true;
  return any_of(getFindingsIn(entry, range), [](const Finding &finding) {
    return !finding.fixes.empty() && finding.fixes[0].kind == Fix::Kind::Replay;
  });
}

bool hasFix(const Finding &finding) { return !finding.fixes.empty(); }

class Lister {
public:
  Lister(const Request &request, Range range)
      : request(request), lines(request.lines), range(range) {
    if (const json::Value *value = findPath(request.params, "context.only"))
      only = value->getAsArray();
  }

  std::vector<Offer> list() && {
    if (wants(kinds::quickFix))
      addQuickFixes();
    if (wants(kinds::rewrite))
      addCanonicalizations();
    if (wants(kinds::explain) || wants(kinds::fileCheck))
      addIdeActions();
    addFileActions();
    return std::move(offers);
  }

private:
  bool wants(StringRef kind) const;
  bool changesIn(Range part) const;
  Statement *findOpAtCursor() const;
  void addQuickFixes();
  void addFixesOf(Finding finding, bool isShown);
  void addCanonicalizations();
  void addCanonicalization(StringRef scope, const Twine &subject, Range part);
  void addIdeActions();
  void addFileActions();

  const Request &request;
  const LineIndex &lines;
  Range range;
  const json::Array *only = nullptr;
  std::vector<Offer> offers;
};

bool Lister::wants(StringRef kind) const {
  return !only || only->empty() || any_of(*only, [&](const json::Value &value) {
    StringRef rest = kind, prefix = value.getAsString().value_or("");
    return rest.consume_front(prefix) &&
           (prefix.empty() || rest.empty() || rest.front() == '.');
  });
}

/// An editor that asks for a kind by name wants to try it, whatever we expect.
bool Lister::changesIn(Range part) const {
  return (only && !only->empty()) || any_of(request.reports.getTouching(part),
                                            [&](const Reports::Entry &entry) {
                                              return changes(entry, part);
                                            });
}

/// In the indentation or a trailing comment, the op of that line.
Statement *Lister::findOpAtCursor() const {
  Range line = lines.getLineRange(lines.getLine(range.begin));
  Offset first = line.end - line.in(lines.getText()).ltrim().size();
  Statement *atCursor = &request.document.getStatementAt(range.begin);
  Statement *atFirst = &request.document.getStatementAt(first);
  Statement *found =
      atCursor->getRange().contains(atFirst->getRange()) ? atFirst : atCursor;
  return found->kind == Statement::Kind::Op ? found : nullptr;
}

void Lister::addQuickFixes() {
  Range near = lines.widenToLines(range);
  // On a later line of an op, its findings are still at hand.
  Statement *op = findOpAtCursor();
  if (op && op->bodies.empty())
    near.begin = std::min(near.begin, op->getBegin());

  std::vector<Finding> found;
  for (const Finding &finding : request.diagnostics.getFirstWave())
    if (finding.range.touches(near) && found.size() < maxFindings)
      found.push_back(finding);
  for (const Reports::Entry &entry : request.reports.getTouching(near)) {
    if (!entry.report || found.size() >= maxFindings)
      continue;
    UnitReport part;
    part.findings = getFindingsIn(entry, near).take_front(maxFindings);
    append_range(found, request.linter.place(part, entry.range.begin));
  }
  // Those under the cursor come first.
  sort(found, [&](const Finding &left, const Finding &right) {
    return std::tuple(!left.range.touches(range), left.range, left.severity) <
           std::tuple(!right.range.touches(range), right.range, right.severity);
  });
  for (Finding &finding : found)
    addFixesOf(std::move(finding), /*isShown=*/true);
  if (auto action =
          op ? findSignatureAction(request.document, *op) : std::nullopt)
    addFixesOf(std::move(*action), /*isShown=*/false);
}

void Lister::addFixesOf(Finding finding, bool isShown) {
  std::vector<Fix> fixes = std::exchange(finding.fixes, {});
  for (Fix &fix : fixes) {
    Finding alone{finding.rule, finding.severity, finding.range};
    alone.fixes = {fix};
    offers.push_back({fix.title, kinds::quickFix,
                      json::Object{{"fix", encodeBase64(serialize(alone))}},
                      isShown ? std::optional(finding) : std::nullopt,
                      &fix == &fixes.front() && fix.safe && fix.automatic});
  }
}

void Lister::addCanonicalizations() {
  Statement *op = findOpAtCursor();
  ArrayRef<Reports::Entry> units =
      request.reports.getTouching(lines.widenToLines(range));
  if (units.empty())
    return;
  // A diagnostic's range, or a word, is a way to point at an op.
  Range selected = lines.widenToLines(range);
  if (range.end && lines.getPosition(range.end, Encoding::Utf8).column == 0)
    selected.end = range.end;
  if (!range.empty() && lines.getLine(range.begin) != lines.getLine(range.end))
    addCanonicalization("selection", "the selection", selected);
  else if (op && op != units.front().unit &&
           units.front().range.contains(op->getRange()))
    addCanonicalization("op", request.document.getFullOpName(*op),
                        op->getRange());
  if (units.size() == 1)
    addCanonicalization("function", "the function", units.front().range);
}

void Lister::addCanonicalization(StringRef scope, const Twine &subject,
                                 Range part) {
  if (changesIn(part))
    offers.push_back(
        {("Apply canonicalization to " + subject).str(), kinds::rewrite,
         json::Object{
             {"scope", scope}, {"begin", part.begin}, {"end", part.end}}});
}

void Lister::addIdeActions() {
  for (IdeAction &action : listIdeActions(request.linter, range))
    if (wants(action.kind))
      offers.push_back({.title = std::move(action.title),
                        .kind = action.kind,
                        .data = json::Object{{"ide", action.id}},
                        .explains = action.id.empty()
                                        ? std::optional(action.offset)
                                        : std::nullopt});
}

void Lister::addFileActions() {
  if (wants(kinds::canonicalize) &&
      changesIn({0, Offset(lines.getText().size())}))
    offers.push_back({"Apply canonicalization to the file", kinds::canonicalize,
                      json::Object{{"scope", "file"}}});
  bool mayFix =
      only || any_of(request.diagnostics.getFirstWave(), hasFix) ||
      any_of(request.reports.getAll(), [](const Reports::Entry &entry) {
        return !entry.report || any_of(entry.report->findings, hasFix);
      });
  if (wants(kinds::fixAll) && mayFix)
    offers.push_back({"Apply all safe fixes", kinds::fixAll,
                      json::Object{{"fixAll", true}}});
}

} // namespace

std::vector<Offer> listOffers(const Request &request, Range range) {
  return Lister(request, range).list();
}

} // namespace tlsp
