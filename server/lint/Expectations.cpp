#include "server/lint/Expectations.h"
#include "server/edit/TextEdits.h"
#include "server/syntax/Directives.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <map>

using namespace llvm;

namespace tlsp {

static constexpr StringLiteral keyword = "expected-";

bool Expectation::matches(StringRef message) const {
  if (!isRegex)
    return message.contains(pattern);
  std::string regex;
  for (StringRef rest = pattern; !rest.empty();) {
    auto [literal, tail] = rest.split("{{");
    auto [inner, after] = tail.split("}}");
    regex += Regex::escape(literal);
    if (!inner.empty())
      regex += ("(" + inner + ")").str();
    rest = after;
  }
  return Regex(regex).match(message);
}

static std::optional<int> getDistance(StringRef designator) {
  int distance = 0;
  if (!designator.starts_with("+") && !designator.starts_with("-"))
    return std::nullopt;
  if (designator.ltrim('+').getAsInteger(10, distance))
    return std::nullopt;
  return distance;
}

static std::optional<Expectation> parse(StringRef text, Range directive) {
  StringRef rest = directive.in(text).rtrim();
  Expectation parsed;
  parsed.range = {Offset(directive.begin - keyword.size()),
                  Offset(directive.begin + rest.size())};
  parsed.kind = rest.take_while(isAlpha);
  rest = rest.drop_front(parsed.kind.size());
  parsed.isRegex = rest.consume_front("-re");
  rest = rest.ltrim(' ');
  if (rest.consume_front("@")) {
    parsed.designator = rest.substr(0, rest.find_first_of(" {"));
    rest = rest.drop_front(parsed.designator.size()).ltrim(' ');
    if (!getDistance(parsed.designator) &&
        !is_contained({"above", "below", "unknown"}, parsed.designator))
      return std::nullopt;
  }
  if (!is_contained({"error", "warning", "note", "remark"}, parsed.kind) ||
      !rest.consume_front("{{") || !rest.consume_back("}}"))
    return std::nullopt;
  parsed.pattern = rest;
  return parsed;
}

/// The start of the next line, or of the one before.
static std::optional<Offset> step(StringRef text, Offset line, bool down) {
  if (down) {
    Offset end = findLineEnd(text, line);
    if (end == text.size())
      return std::nullopt;
    return end + (text.substr(end).starts_with("\r\n") ? 2 : 1);
  }
  StringRef before = text.take_front(line);
  if (!before.consume_back("\r\n") && !before.consume_back("\n") &&
      !before.consume_back("\r"))
    return std::nullopt;
  return findLineStart(text, before.size());
}

static std::optional<Offset> findTarget(StringRef text,
                                        const Expectation &expectation,
                                        const DenseSet<Offset> &ownLines) {
  StringRef designator = expectation.designator;
  std::optional<Offset> line = findLineStart(text, expectation.range.begin);
  if (designator == "unknown")
    return std::nullopt;
  if (std::optional<int> distance = getDistance(designator)) {
    for (int64_t left = std::abs(int64_t(*distance)); line && left; --left)
      line = step(text, *line, *distance > 0);
  } else if (!designator.empty()) {
    while (line && ownLines.contains(*line))
      line = step(text, *line, designator == "below");
  }
  return line;
}

std::vector<Expectation> readExpectations(StringRef text,
                                          const Directives &directives) {
  std::vector<Expectation> expectations;
  DenseSet<Offset> ownLines;
  for (Range directive : directives.get(Directives::Expectation)) {
    std::optional<Expectation> expectation = parse(text, directive);
    // The keyword may also stand in the prose before it.
    for (size_t at; !expectation && (at = directive.in(text).find(keyword)) !=
                                        StringRef::npos;) {
      directive.begin += at + keyword.size();
      expectation = parse(text, directive);
    }
    if (expectation) {
      expectations.push_back(*expectation);
      ownLines.insert(findLineStart(text, directive.begin));
    }
  }
  for (Expectation &expectation : expectations)
    expectation.line = findTarget(text, expectation, ownLines);
  return expectations;
}

/// New comment lines, each to go above the line that starts at `range`, and
/// above the earlier ones for that line.
static std::vector<TextEdit> writeComments(StringRef text, const Note &error,
                                           ArrayRef<Note> notes) {
  std::vector<TextEdit> comments;
  StringRef lineBreak = getLineBreak(text);
  auto add = [&](StringRef kind, const Note &note) {
    Offset line = findLineStart(text, note.range.begin);
    size_t below = count_if(comments, [&](const TextEdit &comment) {
      return comment.range.begin == line;
    });
    comments.push_back(
        {{line, line},
         (getIndent(text, line) + "// " + keyword + kind + "@+" +
          Twine(below + 1) + " {{" +
          StringRef(note.message).take_until(isLineBreak) + "}}" + lineBreak)
             .str()});
  };
  for (const Note &note : reverse(notes))
    add("note", note);
  add("error", error);
  return comments;
}

/// The new distance of an expectation that now has `comments` to reach over.
static std::optional<TextEdit> stretch(StringRef text,
                                       const Expectation &expectation,
                                       ArrayRef<TextEdit> comments) {
  if (!expectation.line)
    return std::nullopt;
  auto [from, to] = std::minmax(expectation.range.begin, *expectation.line);
  size_t between = count_if(comments, [&](const TextEdit &comment) {
    return from < comment.range.begin && comment.range.begin <= to;
  });
  std::optional<int> distance =
      between ? getDistance(expectation.designator) : std::nullopt;
  if (!distance)
    return std::nullopt;
  StringRef digits = expectation.designator.drop_front();
  Offset begin = digits.data() - text.data();
  return TextEdit{{begin, Offset(begin + digits.size())},
                  std::to_string(std::abs(*distance) + between)};
}

TextEdit addExpectation(StringRef text, ArrayRef<Expectation> expectations,
                        const Note &error, ArrayRef<Note> notes) {
  std::vector<TextEdit> comments = writeComments(text, error, notes);
  std::map<Range, std::string> byPlace;
  for (const TextEdit &comment : comments)
    byPlace[comment.range].insert(0, comment.text);
  for (const Expectation &expectation : expectations)
    if (std::optional<TextEdit> edit = stretch(text, expectation, comments))
      byPlace[edit->range] = edit->text;
  Range span = {byPlace.begin()->first.begin, byPlace.rbegin()->first.end};
  std::vector<TextEdit> edits;
  for (const auto &[range, replacement] : byPlace)
    edits.push_back({range.shifted(-int64_t(span.begin)), replacement});
  return {span, applyEdits(span.in(text), edits)};
}

static bool isPlainOption(StringRef option) {
  StringRef name = option.ltrim('-').split('=').first;
  return name.starts_with("mlir-") ||
         is_contained({"", "o", "split-input-file", "verify-diagnostics",
                       "verify-each", "verify-roundtrip", "emit-bytecode",
                       "allow-unregistered-dialect", "no-implicit-module"},
                      name);
}

/// Whether one command of a pipeline leaves errors to the parser and verifier.
static bool isPlainCommand(StringRef command) {
  SmallVector<StringRef> words;
  SplitString(command, words);
  erase_if(words, [](StringRef word) {
    return word == "not" || word == "\\" || word.contains("2>");
  });
  if (words.empty() || words.front().ends_with("FileCheck"))
    return true;
  return words.front().ends_with("-opt") &&
         all_of(drop_begin(words), [](StringRef word) {
           word = word.ltrim("'\"");
           if (word.starts_with("-"))
             return isPlainOption(word);
           // Any other substitution may stand for passes.
           return !word.starts_with("%") || word == "%s" ||
                  word.starts_with("%t");
         });
}

bool runsPasses(StringRef text, const Directives &directives) {
  std::string script;
  for (Range line : directives.get(Directives::Run)) {
    script += line.in(text).rtrim();
    script += script.ends_with('\\') ? " " : " | ";
  }
  return !all_of(split(script, '|'), isPlainCommand);
}

} // namespace tlsp
