#include "server/syntax/Sections.h"
#include "server/syntax/Brackets.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace tlsp;
using llvm::StringRef;

SplitRule::SplitRule(StringRef text, const Directives &directives)
    : isGuess(directives.get(Directives::Run).empty()) {
  constexpr llvm::StringLiteral flag = "-split-input-file";
  if (isGuess)
    return;
  for (auto kind : {Directives::Run, Directives::Define})
    for (Range line : directives.get(kind)) {
      if (!line.in(text).contains(flag))
        continue;
      llvm::BumpPtrAllocator allocator;
      llvm::StringSaver saver(allocator);
      llvm::SmallVector<const char *> words;
      if (StringRef rest = line.in(text).split(flag).second;
          rest.consume_front("=") && !rest.starts_with(" "))
        llvm::cl::TokenizeGNUCommandLine(rest, saver, words);
      if (!words.empty() && *words[0])
        marker = words[0];
      return;
    }
  marker.clear();
}

StringRef tlsp::getDumpTitle(StringRef line) {
  line = line.trim();
  if (!line.consume_front("// -----// IR Dump "))
    return {};
  return line.rsplit("//-----").first.rtrim();
}

/// The marker or header at `at`, if one starts there.
static std::optional<Range> readMarker(StringRef text, const SplitRule &rule,
                                       Offset at) {
  StringRef rest = text.substr(at);
  bool isMarker = !rule.marker.empty() && rest.starts_with(rule.marker);
  if (!isMarker && !rest.starts_with("// -----//"))
    return std::nullopt;
  Offset lineEnd = findLineEnd(text, at);
  StringRef line = text.slice(at, lineEnd);
  bool isFirst = startsLine(text, at);
  bool isLast = isMarker && line.substr(rule.marker.size()).trim().empty();
  Range whole{isFirst ? findLineStart(text, at) : at,
              std::min<Offset>(lineEnd + 1, text.size())};
  if (isFirst && (isLast || !getDumpTitle(line).empty()))
    return whole;
  // MLIR splits wherever the marker stands, unless a zero follows.
  if (!isMarker || rule.isGuess ||
      line.substr(rule.marker.size()).starts_with("0"))
    return std::nullopt;
  return isLast ? whole : Range{whole.begin, Offset(at + rule.marker.size())};
}

static std::optional<Range> findMarker(StringRef text, const SplitRule &rule,
                                       Offset from, Offset limit) {
  StringRef searched = text.take_front(limit);
  char firsts[] = {'/', rule.marker.empty() ? '/' : rule.marker[0]};
  for (size_t at = from;; ++at) {
    at = firsts[1] == '/' ? searched.find('/', at)
                          : searched.find_first_of({firsts, 2}, at);
    if (at == StringRef::npos)
      return std::nullopt;
    if (std::optional<Range> marker = readMarker(text, rule, at))
      return marker;
  }
}

/// Drops the markers between two brackets that match.
static void dropMarkersInBrackets(StringRef text, std::vector<Range> &markers) {
  std::vector<Range> kept;
  // Each open bracket's place is how many markers came before it.
  OpenBrackets open;
  auto next = markers.begin();
  Lexer lexer(text);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
    for (; next != markers.end() && next->begin <= token.begin; ++next)
      kept.push_back(*next);
    if (token.is('<') || token.is('>'))
      continue;
    if (size_t match = open.findMatch(token); match != StringRef::npos)
      kept.resize(open.getPlaces()[match]);
    open.pass(token, kept.size());
  }
  kept.insert(kept.end(), next, markers.end());
  markers = std::move(kept);
}

/// `module`, or an op's name with a dot, unlike a diagnostic's `model.mlir:3`.
static bool startsOp(StringRef line) {
  Lexer lexer(line);
  Token first = lexer.next();
  return first.begin == 0 && !lexer.next().is(':') &&
         (first.text == "module" || first.kind == TokenKind::Value ||
          (first.text.contains('.') &&
           (first.kind == TokenKind::Word || first.kind == TokenKind::String)));
}

Offset tlsp::findOutputBehindDump(StringRef text, Range range) {
  bool sawOp = false, followsGap = false;
  Offset output = range.end;
  for (Offset at = range.begin; at < range.end;) {
    StringRef line = text.slice(at, findLineEnd(text, at));
    if (followsGap && !line.empty())
      output = at;
    if (!line.starts_with(" ") && startsOp(line.take_front(256))) {
      if (output != range.end)
        return output;
      sawOp = true;
    } else if (line.starts_with("#-}") ||
               (!line.empty() && line[0] != '#' && line[0] != '!')) {
      output = range.end;
    }
    followsGap = sawOp && line.empty() && output == range.end;
    at += line.size();
    at += text.substr(at).starts_with("\r\n") ? 2 : 1;
  }
  return range.end;
}

std::vector<SectionExtent>
tlsp::findSections(StringRef text, const SplitRule &rule, bool *passedOver) {
  Offset size = text.size();
  std::vector<Range> markers;
  while (auto marker = findMarker(
             text, rule, markers.empty() ? 0 : markers.back().end, size))
    markers.push_back(*marker);
  auto isHeader = [&](Range marker) {
    return !getDumpTitle(marker.in(text)).empty();
  };
  size_t found = markers.size();
  if (rule.isGuess && found && llvm::none_of(markers, isHeader))
    dropMarkersInBrackets(text, markers);
  if (passedOver)
    *passedOver = markers.size() < found;

  std::vector<SectionExtent> sections{
      {{0, 0},
       markers.empty() ? size : markers[0].begin,
       !markers.empty() && isHeader(markers[0])}};
  for (auto [index, marker] : llvm::enumerate(markers)) {
    Offset end = index + 1 < markers.size() ? markers[index + 1].begin : size;
    bool isDump = isHeader(marker);
    Offset output =
        isDump ? findOutputBehindDump(text, {marker.end, end}) : end;
    sections.push_back({marker, output, isDump});
    if (output != end)
      sections.push_back({{output, output}, end, true});
  }
  return sections;
}

bool tlsp::touchesSectionMarker(StringRef text, const SplitRule &rule,
                                Range range) {
  // The rest of a line of weights is not worth reading.
  StringRef near = text.take_front(size_t(range.end) + 4096);
  return findMarker(text, rule, findLineStart(text, range.begin),
                    findLineEnd(near, range.end))
      .has_value();
}
