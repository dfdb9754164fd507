// The reports that are JSON: our own, and SARIF 2.1.0.

#include "server/cli/Report.h"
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

std::string dump(const Json &value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

/// The edits of the preferred fix; nothing if there are none to hand out.
std::optional<std::vector<TextEdit>> getEdits(const FileReport &report,
                                              const Finding &finding) {
  if (finding.fixes.empty())
    return std::nullopt;
  bool check = report.findings.size() * report.file.text.size() < checkedBytes;
  auto edits = expectedToOptional(
      report.file.linter.computeFix(finding, finding.fixes.front(), check));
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
           {"safe", first.safe && first.automatic},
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
  if (auto edits = getEdits(report, finding);
      edits && !edits->empty() && finding.fixes.front().safe)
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

void printArray(ArrayRef<Outcome> outcomes, raw_ostream &out) {
  bool isEmpty = true;
  out << "[";
  for (const Outcome &outcome : outcomes)
    if (!outcome.report.empty())
      out << StringRef(outcome.report)
                 .drop_front(std::exchange(isEmpty, false));
  out << (isEmpty ? "]" : "\n]");
}

} // namespace

std::string formatJson(const FileReport &report) {
  return formatEach(report, toJson);
}

std::string formatSarif(const FileReport &report) {
  return formatEach(report, toSarif);
}

void printJson(ArrayRef<Outcome> outcomes, raw_ostream &out) {
  printArray(outcomes, out);
  out << "\n";
}

void printSarif(ArrayRef<Outcome> outcomes, StringRef version, bool succeeded,
                raw_ostream &out) {
  out << R"({"version":"2.1.0","$schema":)"
      << R"("https://json.schemastore.org/sarif-2.1.0.json","runs":[{)"
      << "\n\"tool\":" << dump(describeTool(version)) << ",\n\"invocations\":["
      << dump({{"executionSuccessful", succeeded}})
      << "],\n\"columnKind\":\"unicodeCodePoints\",\n\"results\":";
  printArray(outcomes, out);
  out << "}]}\n";
}

} // namespace tlsp::cli
