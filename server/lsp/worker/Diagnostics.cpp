#include "server/lsp/worker/Diagnostics.h"
#include "server/analysis/ReportCache.h"
#include "server/lint/Linter.h"
#include "server/lint/Rule.h"
#include "server/lsp/protocol/Message.h"
#include "server/settings/Settings.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {
namespace {

/// Every keystroke sends them all again. Up to `fewFindings` are all shown; of
/// more, `shownFindings`, with some room kept for hints.
constexpr size_t fewFindings = 400, shownFindings = 200, shownHints = 50;

/// An editor also sends them back, in each action that it resolves.
std::vector<Note> abridge(ArrayRef<Note> notes) {
  constexpr size_t maxNotes = 20;
  std::vector<Note> shown = notes.take_front(maxNotes);
  if (notes.size() > maxNotes)
    shown.back().message +=
        formatv(" (and {0} more places)", notes.size() - maxNotes);
  return shown;
}

/// A finding of a report, not yet copied.
struct Candidate {
  const Finding *finding;
  Offset unitBegin, distance;
  Severity severity;

  /// Without its fixes, which code actions take from the report.
  Finding place() const {
    Finding placed{finding->rule, severity, finding->range, finding->message,
                   abridge(finding->notes)};
    placed.shift(unitBegin);
    return placed;
  }
};

/// Gives the distance of the nearest that it drops.
Offset keepNearest(std::vector<Candidate> &candidates, size_t count) {
  if (candidates.size() <= count)
    return UINT32_MAX;
  std::nth_element(
      candidates.begin(), candidates.begin() + count, candidates.end(),
      [](auto &left, auto &right) { return left.distance < right.distance; });
  Offset distance = candidates[count].distance;
  candidates.resize(count);
  return distance;
}

/// False if the change cut into it.
template <typename T>
bool followChange(T &item, Change change) {
  std::optional<Range> moved = moveAlong(item.range, change);
  item.range = moved.value_or(item.range);
  return moved.has_value();
}

int toWire(Severity severity) {
  using enum lsp::DiagnosticSeverity;
  return int(severity == Severity::Error     ? Error
             : severity == Severity::Warning ? Warning
                                             : Hint);
}

/// Keys are sorted, as in all that `json::Value` prints.
void writeNotes(json::OStream &out, const Request &request,
                ArrayRef<Note> notes) {
  for (const Note &note : notes)
    out.object([&] {
      out.attributeObject("location", [&] {
        request.write(out, "range", note.range);
        out.attribute("uri", request.uri);
      });
      out.attribute("message", toJsonString(note.message));
    });
}

void writeLeftOut(json::OStream &out, const Request &request, size_t count) {
  out.object([&] {
    out.attribute("code", "more-findings");
    out.attribute("message",
                  formatv("{0} more findings are further from where you are "
                          "working; they appear as you go there, and "
                          "'tensor-lsp check' lists them all",
                          count));
    request.write(out, "range", {});
    out.attribute("severity", int(lsp::DiagnosticSeverity::Information));
    out.attribute("source", "tensor-lsp");
  });
}

Expected<Reply> pull(const Request &request) {
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      out.attributeArray("items",
                         [&] { request.diagnostics.write(out, request); });
      out.attribute("kind", "full");
    });
  });
}

} // namespace

void Diagnostics::follow(Change change) {
  for (std::vector<Finding> *findings : {&secondWave, &lit.findings}) {
    for (Finding &finding : *findings) {
      if (!followChange(finding, change))
        finding.rule = nullptr;
      for (Note &note : finding.notes)
        if (!followChange(note, change))
          note.range = {change.begin, change.begin};
      finding.fixes.clear();
    }
    erase_if(*findings, [](const Finding &finding) { return !finding.rule; });
  }
}

void Diagnostics::check(const Linter &linter) {
  firstWave = linter.checkText();
}

void Diagnostics::choose(const Linter &linter, const ReportCache &reports,
                         Offset focus) {
  std::vector<Candidate> errors, warnings, hints;
  auto consider = [&](const Finding &finding, Offset begin, Severity severity) {
    auto &pool = severity == Severity::Error     ? errors
                 : severity == Severity::Warning ? warnings
                                                 : hints;
    pool.push_back({&finding, begin,
                    getDistance(finding.range.shifted(begin), focus),
                    severity});
  };
  for (const Finding &finding : secondWave)
    if (!reports.hasAllTouching(finding.range) &&
        !reports.hasNearby(finding.range.begin))
      consider(finding, 0, finding.severity);
  for (const ReportCache::Entry &entry : reports.getAll())
    if (const auto &report = entry.report ? entry.report : entry.nearby)
      for (const Finding &finding : report->findings)
        if (auto severity = linter.judge(finding, entry.range.begin))
          consider(finding, entry.range.begin, *severity);

  size_t total = warnings.size() + hints.size();
  unitsMissing = reports.countMissing();
  center = focus;
  reach = UINT32_MAX;
  if (total > fewFindings) {
    reach = keepNearest(warnings,
                        shownFindings - std::min(hints.size(), shownHints));
    reach =
        std::min(reach, keepNearest(hints, shownFindings - warnings.size()));
  }
  // Those of a unit that is being analysed are left out as before.
  leftOut = std::max(total - warnings.size() - hints.size(),
                     reports.findOutdated(focus) ? leftOut : 0);

  std::vector<Finding> chosen;
  for (const Candidate &candidate : concat<Candidate>(errors, warnings, hints))
    chosen.push_back(candidate.place());
  sort(chosen, [](const Finding &left, const Finding &right) {
    return std::tie(left.range, left.rule->name, left.message) <
           std::tie(right.range, right.rule->name, right.message);
  });
  secondWave = std::move(chosen);
}

bool Diagnostics::missesSomeNear(Offset focus) const {
  return leftOut && getDistance({center, center}, focus) > reach / 2;
}

void Diagnostics::write(json::OStream &out, const Request &request) const {
  if (!request.path.empty() && request.linter.settings.excludes(request.path))
    return;
  for (const Finding &finding :
       concat<const Finding>(firstWave, secondWave, lit.findings))
    writeDiagnostic(out, request, finding);
  if (leftOut)
    writeLeftOut(out, request, leftOut);
}

void writeDiagnostic(json::OStream &out, const Request &request,
                     const Finding &finding) {
  static constexpr int unnecessary = int(lsp::DiagnosticTag::Unnecessary);
  bool takesNotes = request.client.supports(
      "textDocument.publishDiagnostics.relatedInformation");
  std::string message = finding.message;
  std::vector<Note> notes = abridge(finding.notes);
  if (!takesNotes)
    for (const Note &note : notes)
      message +=
          formatv("\nline {0}: {1}",
                  request.lines.getLine(note.range.begin) + 1, note.message);
  out.object([&] {
    out.attribute("code", finding.rule->name);
    out.attribute("message", toJsonString(message));
    request.write(out, "range", finding.range);
    if (takesNotes && !notes.empty())
      out.attributeArray("relatedInformation",
                         [&] { writeNotes(out, request, notes); });
    out.attribute("severity", toWire(finding.severity));
    out.attribute("source", "tensor-lsp");
    if (finding.rule->subject == Subject::DeadOp &&
        request.client.lists(
            "textDocument.publishDiagnostics.tagSupport.valueSet", unnecessary))
      out.attribute("tags", json::Array{unnecessary});
  });
}

void addPullDiagnostics(Features &features, const Client &client) {
  features.handlers.push_back({.method = pullMethod,
                               .run = pull,
                               .scope = Handler::Scope::AnyDocument,
                               .waitsFor = Handler::Folds::All});
  if (client.pullsDiagnostics())
    features.capabilities["diagnosticProvider"] =
        json::Object{{"identifier", "tensor-lsp"},
                     {"interFileDependencies", false},
                     {"workspaceDiagnostics", false}};
}

} // namespace tlsp
