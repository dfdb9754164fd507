#include "server/lint/TextContext.h"
#include "server/lint/mistakes/ErrorWording.h"
#include "server/model/parse/Prototype.h"
#include "server/settings/Settings.h"
#include "server/syntax/Directives.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include <map>

using namespace llvm;

namespace tlsp {

TextContext::TextContext(const Document &document, const Settings &settings)
    : document(document), directives(document.getDirectives()),
      settings(settings),
      expectations(readExpectations(document.getText(), directives)),
      problems(document.getProblems()) {
  if (!expectations.empty())
    matchExpectations();
}

/// The lines on which MLIR may put this error. Its parser, which reads on where
/// ours stops, often blames the token behind the statement.
static Range getBlamedLines(StringRef text, const Problem &problem) {
  Range lines = problem.range;
  if (problem.kind == Problem::Kind::Invalid || !problem.statement) {
    lines.end = lines.begin;
  } else {
    Range statement = problem.statement->getRange();
    lines.begin = std::min(lines.begin, statement.begin);
    lines.end =
        Lexer(text, {std::max(lines.end, statement.end), Offset(text.size())})
            .nextCode()
            .begin;
  }
  return {findLineStart(text, lines.begin), lines.end};
}

/// The function around a problem, or else its section.
static Range getScope(const Document &document, ArrayRef<Statement *> units,
                      Offset offset) {
  if (Statement *unit = findUnit(units, offset))
    return unit->getRange();
  return document.getStatementAt(offset).getSection().getRange();
}

/// A dialect verifies its attributes on any op.
static bool involvesUnknownDialect(const Statement &statement) {
  if (statement.doubt != Doubt::None ||
      (statement.prototype && statement.prototype->mentionsForeign))
    return true;
  if (!statement.op || !statement.prototype)
    return false;
  auto stopAtUnknown = [](mlir::DictionaryAttr dictionary) {
    for (mlir::NamedAttribute attribute : dictionary)
      if (attribute.getName().strref().contains('.') &&
          !attribute.getNameDialect())
        return mlir::WalkResult::interrupt();
    return mlir::WalkResult::advance();
  };
  return statement.op->getAttrDictionary().walk(stopAtUnknown).wasInterrupted();
}

bool TextContext::isUnchecked(Offset line) const {
  Statement &target = document.getStatementAt(
      line + getIndent(document.getText(), line).size());
  bool found = false;
  for (Statement *outer = &target; outer; outer = outer->getParent())
    found |= involvesUnknownDialect(*outer);
  if (target.getBegin() >= line)
    target.walk(
        [&](Statement &inner) { found |= involvesUnknownDialect(inner); });
  return found;
}

void TextContext::matchExpectations() {
  constexpr Offset anywhere = UINT32_MAX;
  std::multimap<Offset, const Expectation *> open;
  for (const Expectation &expectation : expectations)
    if (expectation.kind == "error")
      open.emplace(expectation.line.value_or(anywhere), &expectation);

  DenseSet<const Expectation *> met;
  auto meet = [&](const Problem &problem, Range lines) {
    size_t matches = 0;
    for (auto [line, expectation] : make_range(open.lower_bound(lines.begin),
                                               open.upper_bound(lines.end))) {
      bool isPlaced = line != anywhere || expectation->designator == "unknown";
      if (isPlaced &&
          (problem.isOurWording || expectation->matches(problem.message))) {
        met.insert(expectation);
        ++matches;
      }
    }
    return matches > 0;
  };
  std::vector<Statement *> units = document.getUnits();
  erase_if(problems, [&](const Problem &problem) {
    bool isExpected =
        meet(problem, getBlamedLines(document.getText(), problem)) ||
        meet(problem, {anywhere, anywhere});
    if (isExpected)
      neverReached.push_back(
          {problem.range.begin,
           getScope(document, units, problem.range.begin).end});
    return isExpected;
  });
  for (const Expectation *expectation : make_second_range(open))
    if (!met.contains(expectation))
      unmet.push_back(expectation);
  // The user's tool has the dialect, and so stops at an error that we lack.
  if (problems.empty() || runsPasses(document.getText(), directives))
    return;
  for (const Expectation *expectation : unmet)
    if (std::optional<Offset> line = expectation->line;
        line && isUnchecked(*line)) {
      Offset begin = *line + getIndent(document.getText(), *line).size();
      neverReached.push_back({begin, getScope(document, units, begin).end});
    }
  llvm::sort(neverReached);
}

Finding &TextContext::report(const Rule &rule, Range range,
                             std::string message) {
  return findings.emplace_back(
      Finding{&rule, rule.severity, range, std::move(message)});
}

void TextContext::reportProblems(const Rule &rule, Problem::Kind kind) {
  for (const Problem &problem : problems) {
    auto explains = [&](const Rule *other) {
      return other->explains &&
             (!settings.select ||
              is_contained(*settings.select, other->name)) &&
             other->explains(document, problem);
    };
    if (problem.kind != kind || any_of(getRules(), explains))
      continue;
    Finding &finding = report(rule, problem.range, problem.message);
    finding.notes = problem.notes;
    if (std::optional<ErrorWording> wording = reword(document, problem)) {
      finding.message = std::move(wording->message);
      finding.notes = std::move(wording->notes);
      // It is what `expected-error` matches, and what a search finds.
      finding.notes.push_back({problem.range, "MLIR says: " + problem.message});
    }
    auto stop = partition_point(neverReached, [&](Range range) {
      return range.end <= problem.range.begin;
    });
    if (stop != neverReached.end() && stop->contains(problem.range.begin)) {
      finding.severity = Severity::Hint;
      finding.notes.push_back({{stop->begin, stop->begin},
                               "MLIR stops at this expected error first"});
      continue;
    }
    // This fix mends nothing, so it has a use only in a test, and only
    // with the words that the user's tool will say.
    if (directives.get(Directives::Run).empty() || problem.isOurWording)
      continue;
    // Our advice is no part of what MLIR says.
    StringRef said = problem.message;
    said.consume_back(problem.advice);
    TextEdit edit = addExpectation(document.getText(), expectations,
                                   {problem.range, said.str()}, problem.notes);
    finding.fixes.push_back({.title = "Add an expected-error comment",
                             .automatic = false,
                             .range = edit.range,
                             .text = std::move(edit.text)});
  }
}

} // namespace tlsp
