// The reports that are JSON: our own, and SARIF 2.1.0.

#include "server/cli/report/Report.h"
#include "server/lint/Rule.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <nlohmann/json.hpp>

using namespace llvm;
using Json = nlohmann::ordered_json;

namespace tlsp::cli {
namespace {

/// The last check of a fix reads the whole file. It is made while the findings
/// times the file's size stay below this.
constexpr uint64_t checkedBytes = 16 << 20;
/// GitHub refuses a run with more.
constexpr size_t maxSarifResults = 25'000;

bool isSafe(const Fix &fix) { return fix.safe && fix.automatic; }

std::string dump(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The edits of the preferred fix; nothing if there are none to hand out.
std::optional<std::vector<TextEdit>> getEdits(const FileReport &report,
                                              const Finding &finding) {
  if (finding.fixes.empty())
    return std::nullopt;
  bool check = report.findings.size() * report.file.text.size() < checkedBytes;
  auto edits = expectedToOptional(report.file.listFix(finding, check));
  // JSON cannot carry other bytes, and an edit with U+FFFD would damage them.
  auto isUtf8 = [](const TextEdit &edit) { return json::isUTF8(edit.text); };
  return edits && all_of(*edits, isUtf8) ? edits : std::nullopt;
}

Json toRange(const OpenText &file, Range range) {
  auto toPosition = [&](Offset offset) {
    Position position = file.locate(offset);
    return Json{{"line", position.line}, {"column", position.column}};
  };
  return {{"start", toPosition(range.begin)}, {"end", toPosition(range.end)}};
}

Json toJson(const FileReport &report, const Finding &finding) {
  const OpenText &file = report.file;
  Json notes = Json::array(), fix;
  for (const Note &note : finding.notes)
    notes.push_back(
        {{"message", note.message}, {"range", toRange(file, note.range)}});
  if (auto edits = getEdits(report, finding)) {
    const Fix &first = finding.fixes.front();
    fix = {{"title", first.title},
           {"safe", isSafe(first)},
           {"edits", Json::array()}};
    for (const TextEdit &edit : *edits)
      fix["edits"].push_back(
          {{"range", toRange(file, edit.range)}, {"newText", edit.text}});
  }
  return {{"file", file.input.name},
          {"rule", finding.rule->name.str()},
          {"severity", toString(finding.severity).str()},
          {"message", finding.message},
          {"range", toRange(file, finding.range)},
          {"notes", std::move(notes)},
          {"fix", std::move(fix)}};
}

Json toArtifact(StringRef path) {
  std::string uri = path.starts_with("/") ? "file://" : "";
  for (char c : path)
    uri += isAlnum(c) || StringRef("/-._~").contains(c)
               ? std::string(1, c)
               : "%" + toHex(StringRef(&c, 1));
  return {{"uri", uri}};
}

/// In SARIF, brackets make links and braces make placeholders.
Json toMessage(StringRef text) {
  std::string escaped;
  for (auto [index, c] : enumerate(text)) {
    if (c == ']' && text.substr(index + 1).starts_with("("))
      escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

Json toRegion(const OpenText &file, Range range) {
  Position start = file.locate(range.begin), end = file.locate(range.end);
  return {{"startLine", start.line},
          {"startColumn", start.column},
          {"endLine", end.line},
          {"endColumn", end.column}};
}

Json toLocation(const OpenText &file, Range range) {
  return {{"physicalLocation",
           {{"artifactLocation", toArtifact(file.input.name)},
            {"region", toRegion(file, range)}}}};
}

std::string toLevel(Severity severity) {
  return severity == Severity::Hint ? "note" : toString(severity).str();
}

Json toSarifFix(const OpenText &file, const Fix &fix,
                ArrayRef<TextEdit> edits) {
  Json change = {{"artifactLocation", toArtifact(file.input.name)}};
  for (const TextEdit &edit : edits)
    change["replacements"].push_back(
        {{"deletedRegion", toRegion(file, edit.range)},
         {"insertedContent", {{"text", edit.text}}}});
  return {{"description", toMessage(fix.title)},
          {"artifactChanges", Json::array({change})}};
}

Json toSarif(const FileReport &report, const Finding &finding) {
  const OpenText &file = report.file;
  Json result = {
      {"ruleId", finding.rule->name.str()},
      {"ruleIndex", find(getRules(), finding.rule) - getRules().begin()},
      {"level", toLevel(finding.severity)},
      {"message", toMessage(finding.message)},
      {"locations", Json::array({toLocation(file, finding.range)})}};
  for (auto [index, note] : enumerate(finding.notes)) {
    Json location = toLocation(file, note.range);
    location["id"] = index;
    location["message"] = toMessage(note.message);
    result["relatedLocations"].push_back(std::move(location));
  }
  // SARIF has no way to mark a fix as unsafe.
  if (finding.fixes.empty() || !isSafe(finding.fixes.front()))
    return result;
  if (auto edits = getEdits(report, finding); edits && !edits->empty())
    result["fixes"].push_back(toSarifFix(file, finding.fixes.front(), *edits));
  return result;
}

Json describeTool(StringRef version) {
  Json driver = {{"name", "tensor-lsp"}, {"version", version.str()}};
  for (const Rule *rule : getRules()) {
    Json help = toMessage(documentRule(*rule));
    help["markdown"] = Json(help["text"]);
    driver["rules"].push_back(
        {{"id", rule->name.str()},
         {"shortDescription", toMessage(rule->what)},
         {"fullDescription", toMessage(rule->why)},
         {"help", help},
         {"defaultConfiguration", {{"level", toLevel(rule->severity)}}}});
  }
  return {{"driver", driver}};
}

std::string formatEach(const FileReport &report,
                       Json convert(const FileReport &, const Finding &)) {
  std::string text;
  for (const Finding &finding : report.findings)
    text += ",\n  " + dump(convert(report, finding));
  return text;
}

/// A line of JSON, with the comma of `formatEach`.
struct Element {
  StringRef text;
  Severity severity;
};

std::vector<Element> getElements(ArrayRef<Outcome> outcomes) {
  std::vector<Element> elements;
  for (const Outcome &outcome : outcomes) {
    StringRef rest = outcome.report;
    for (const Counted &finding : outcome.findings) {
      elements.push_back(
          {rest.take_front(rest.find(",\n", 1)), finding.severity});
      rest = rest.drop_front(elements.back().text.size());
    }
  }
  return elements;
}

void printArray(ArrayRef<Element> elements, raw_ostream &out) {
  out << "[";
  for (auto [index, element] : enumerate(elements))
    out << element.text.drop_front(index == 0);
  out << (elements.empty() ? "]" : "\n]");
}

/// A notification of the level `error` would mean that the run failed.
Json describeRun(const Inputs &inputs, ArrayRef<Outcome> outcomes,
                 size_t results) {
  bool succeeded = inputs.failures == inputs.unreadable.size();
  Json notifications = Json::array();
  auto warn = [&](const Twine &text) -> Json & {
    return notifications.emplace_back(
        Json{{"level", "warning"}, {"message", toMessage(text.str())}});
  };
  auto passOver = [&](StringRef name, StringRef cause) {
    Json location = {
        {"physicalLocation", {{"artifactLocation", toArtifact(name)}}}};
    warn(name + " was not checked: " + cause)["locations"].push_back(location);
  };
  for (const auto &[name, cause] : inputs.unreadable)
    passOver(name, cause);
  for (auto [input, outcome] : zip(inputs.files, outcomes)) {
    StringRef cause = outcome.error;
    if (cause.consume_front(input.name + ": "))
      passOver(input.name, cause);
    else
      succeeded &= outcome.code != Failure;
  }
  if (results > maxSarifResults)
    warn("only the " + Twine(maxSarifResults) + " most severe of " +
         Twine(results) + " results are listed, which is GitHub's limit");
  return {{"executionSuccessful", succeeded},
          {"toolExecutionNotifications", notifications}};
}

} // namespace

std::string formatJson(const FileReport &report) {
  return formatEach(report, toJson);
}

std::string formatSarif(const FileReport &report) {
  return formatEach(report, toSarif);
}

void printJson(ArrayRef<Outcome> outcomes, raw_ostream &out) {
  printArray(getElements(outcomes), out);
  out << "\n";
}

void printSarif(const Inputs &inputs, ArrayRef<Outcome> outcomes,
                StringRef version, raw_ostream &out) {
  std::vector<Element> results = getElements(outcomes);
  Json run = describeRun(inputs, outcomes, results.size());
  if (results.size() > maxSarifResults) {
    printNote("the SARIF report stops at " + Twine(maxSarifResults) + " of " +
              Twine(results.size()) + " results");
    stable_sort(results,
                [](auto &a, auto &b) { return a.severity < b.severity; });
    results.resize(maxSarifResults);
  }
  out << R"({"version":"2.1.0","$schema":)"
      << R"("https://json.schemastore.org/sarif-2.1.0.json","runs":[{)"
      << "\n\"tool\":" << dump(describeTool(version)) << ",\n\"invocations\":["
      << dump(run) << "],\n\"columnKind\":\"unicodeCodePoints\",\n\"results\":";
  printArray(results, out);
  out << "}]}\n";
}

} // namespace tlsp::cli
