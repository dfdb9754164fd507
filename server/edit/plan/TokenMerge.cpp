#include "server/edit/plan/TokenMerge.h"
#include "server/edit/diff/Align.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

/// Types and dictionaries nested deeper than this are taken as they come.
constexpr unsigned maxDepth = 8;

static char getCloser(StringRef token) {
  size_t index = token.size() == 1 ? StringRef("([{<").find(token[0]) : 4;
  return index < 4 ? ")]}>"[index] : 0;
}

Offset tlsp::skipBrackets(Lexer &lexer, const Token &opening) {
  llvm::SmallVector<char, 8> closers{getCloser(opening.text)};
  Offset end = opening.end();
  while (!closers.empty()) {
    Token token = lexer.nextCode();
    if (token.kind == TokenKind::End)
      break;
    end = token.end();
    if (token.is(closers.back()))
      closers.pop_back();
    else if (char closer = getCloser(token.text))
      closers.push_back(closer);
  }
  return end;
}

namespace {
/// A token, or all of `name<...>`, `loc(...)` or a body, or one size of a
/// shape.
struct Unit {
  StringRef text;
  Offset begin;
  /// The size of `name<`, if the unit is a whole `name<...>`.
  unsigned headSize;
  bool spaced, isName;

  Offset end() const { return begin + text.size(); }
  StringRef head() const { return text.take_front(headSize); }
  Range inside() const { return {begin + headSize, end() - 1}; }
};
using Units = llvm::SmallVector<Unit, 48>;
using Keys = llvm::SmallVector<uint64_t, 48>;

/// For each unit of the printing before the change, its counterpart.
using Counterparts = llvm::SmallVector<unsigned, 48>;
constexpr unsigned none = -1;

/// Units of the author's text, from `begin` up to `end`, and what surrounds
/// them.
struct Span {
  Range range, gapBefore, gapAfter;
  bool followsBracket;
};

class Merger {
public:
  Merger(StringRef written, StringRef before, StringRef after)
      : writtenText(written), beforeText(before), afterText(after) {}

  void merge(Range written, Range before, Range after, bool isShape,
             unsigned depth);

  std::vector<TextEdit> edits;

private:
  void substitute(const Unit &written, const Unit &before, const Unit &after,
                  unsigned depth);
  void replace(Span span, ArrayRef<Unit> units, bool spacedAfter);
  void erase(Span span, bool spacedAfter);
  bool breaksLine(Range gap) const {
    return llvm::any_of(gap.in(writtenText), isLineBreak);
  }

  StringRef writtenText, beforeText, afterText;
};
} // namespace

/// The length of a `4x`, `?x` or `[4]x` that starts `text`, or else 0.
static size_t measureSize(StringRef text) {
  size_t size = text.find_first_not_of("0123456789?*[]");
  return size && size != StringRef::npos && text[size] == 'x' ? size + 1 : 0;
}

static Unit takeUnit(StringRef text, Lexer &lexer, Token first, Token &next) {
  Offset end = first.end();
  unsigned headSize = 0;
  bool isHead = first.kind == TokenKind::Word ||
                first.kind == TokenKind::Attribute ||
                first.kind == TokenKind::Type;
  next = lexer.nextCode();
  bool hasParameters = isHead && next.is('<');
  if (hasParameters || (first.text == "loc" && next.is('('))) {
    end = skipBrackets(lexer, next);
    if (hasParameters && end > next.end() && text[end - 1] == '>')
      headSize = next.end() - first.begin;
    next = lexer.nextCode();
  } else if (text.substr(first.begin).starts_with(bodyMark) &&
             next.text == "^") {
    end = std::max(next.end(), lexer.next().end());
    next = lexer.nextCode();
  }
  return {text.slice(first.begin, end), first.begin, headSize, false,
          first.kind == TokenKind::Value || first.kind == TokenKind::Block};
}

static Units cutUnits(StringRef text, Range range, bool isShape) {
  Units units;
  while (size_t size = isShape ? measureSize(range.in(text)) : 0) {
    units.push_back(
        {text.substr(range.begin, size), range.begin, 0, false, false});
    range.begin += size;
  }
  Lexer lexer(text, range);
  for (Token token = lexer.nextCode(); token.kind != TokenKind::End;) {
    Unit unit = takeUnit(text, lexer, token, token);
    unit.spaced = !units.empty() && units.back().end() != unit.begin;
    units.push_back(unit);
  }
  return units;
}

/// The entries of the dictionary that `units` starts, without their commas.
/// Empty if it is not closed or has an empty entry.
static llvm::SmallVector<ArrayRef<Unit>> splitEntries(ArrayRef<Unit> units) {
  llvm::SmallVector<ArrayRef<Unit>> entries;
  size_t begin = 1;
  int depth = 0;
  for (size_t index = 1; index < units.size(); ++index) {
    StringRef text = units[index].text;
    if (depth == 0 && (text == "," || text == "}")) {
      if (index == begin)
        break;
      entries.push_back(units.slice(begin, index - begin));
      begin = index + 1;
      if (text == "}")
        return entries;
    }
    depth += text == "(" || text == "[" || text == "{";
    depth -= text == ")" || text == "]" || text == "}";
  }
  return {};
}

static void forEachDictionary(
    Units &units,
    llvm::function_ref<void(size_t, llvm::SmallVector<ArrayRef<Unit>>)> visit) {
  unsigned depth = 0;
  for (size_t index = 0; index < units.size(); ++index) {
    if (units[index].text == "{" && ++depth <= maxDepth)
      visit(index, splitEntries(ArrayRef(units).drop_front(index)));
    depth -= depth > 0 && units[index].text == "}";
  }
}

/// The printer sorts dictionaries. This puts them in the author's order.
static void orderEntries(Units &units, const llvm::StringMap<unsigned> &ranks) {
  auto getRank = [&](ArrayRef<Unit> entry) {
    auto found = ranks.find(entry.front().text);
    return found == ranks.end() ? none : found->second;
  };
  auto precedes = [&](ArrayRef<Unit> a, ArrayRef<Unit> b) {
    return getRank(a) < getRank(b);
  };
  forEachDictionary(units, [&](size_t brace, auto entries) {
    if (llvm::is_sorted(entries, precedes))
      return;
    Unit comma = *entries.front().end();
    llvm::stable_sort(entries, precedes);
    Units ordered;
    for (ArrayRef<Unit> entry : entries) {
      bool isFirst = ordered.empty();
      if (!isFirst)
        ordered.push_back(comma);
      ordered.append(entry.begin(), entry.end());
      ordered.end()[-ptrdiff_t(entry.size())].spaced = !isFirst;
    }
    llvm::copy(ordered, units.begin() + brace + 1);
  });
}

static Keys getKeys(ArrayRef<Unit> units, bool namesAreAlike) {
  Keys keys;
  for (const Unit &unit : units)
    keys.push_back(llvm::xxh3_64bits(
        namesAreAlike && unit.isName ? unit.text.take_front() : unit.text));
  return keys;
}

/// Pairs equal units, and those between them where both sides have as many.
static Counterparts pairUnits(ArrayRef<Unit> from, ArrayRef<Unit> to,
                              bool namesAreAlike) {
  Counterparts counterparts(from.size(), none);
  std::vector<Match> matches =
      align(getKeys(from, namesAreAlike), getKeys(to, namesAreAlike));
  matches.push_back({unsigned(from.size()), unsigned(to.size())});
  Match next{0, 0};
  for (Match match : matches) {
    // The printer leaves out the location of an argument.
    unsigned located = match.right > next.right &&
                       to[match.right - 1].text.starts_with("loc(");
    if (match.left - next.left == match.right - next.right - located)
      while (next.left < match.left)
        counterparts[next.left++] = next.right++;
    if (match.left < from.size())
      counterparts[match.left] = match.right;
    next = {match.left + 1, match.right + 1};
  }
  return counterparts;
}

static Span getSpan(ArrayRef<Unit> units, Range whole, unsigned begin,
                    unsigned end) {
  Offset left = begin > 0 ? units[begin - 1].end() : whole.begin;
  Offset right = end < units.size() ? units[end].begin : whole.end;
  bool followsBracket = begin == 0 || getCloser(units[begin - 1].text);
  if (begin == end)
    return {{left, left}, {left, left}, {left, right}, followsBracket};
  Range range{units[begin].begin, units[end - 1].end()};
  return {range, {left, range.begin}, {range.end, right}, followsBracket};
}

static bool haveSameText(ArrayRef<Unit> a, ArrayRef<Unit> b) {
  return std::ranges::equal(a, b, {}, &Unit::text, &Unit::text);
}

void Merger::merge(Range writtenRange, Range beforeRange, Range afterRange,
                   bool isShape, unsigned depth) {
  Units written = cutUnits(writtenText, writtenRange, isShape);
  Units before = cutUnits(beforeText, beforeRange, isShape);
  Units after = cutUnits(afterText, afterRange, isShape);

  llvm::StringMap<unsigned> ranks;
  forEachDictionary(written, [&](size_t, auto entries) {
    for (ArrayRef<Unit> entry : entries)
      ranks.try_emplace(entry.front().text, ranks.size());
  });
  orderEntries(before, ranks);
  orderEntries(after, ranks);

  Counterparts inWritten = pairUnits(before, written, /*namesAreAlike=*/true);
  for (auto [unit, index] : llvm::zip(before, inWritten))
    if (unit.isName && index != none && written[index].isName)
      unit.text = written[index].text;
  Counterparts inAfter = pairUnits(before, after, /*namesAreAlike=*/false);
  inWritten.push_back(written.size());
  inAfter.push_back(after.size());

  unsigned nextWritten = 0, nextBefore = 0, nextAfter = 0;
  for (unsigned index = 0; index <= before.size(); ++index) {
    unsigned w = inWritten[index], a = inAfter[index];
    if (w == none || a == none)
      continue;
    ArrayRef<Unit> wanted = ArrayRef(after).slice(nextAfter, a - nextAfter);
    if (!haveSameText(ArrayRef(before).slice(nextBefore, index - nextBefore),
                      wanted))
      replace(getSpan(written, writtenRange, nextWritten, w), wanted,
              a < after.size() && after[a].spaced);
    if (index < before.size() && before[index].text != after[a].text)
      substitute(written[w], before[index], after[a], depth);
    nextWritten = w + 1, nextBefore = index + 1, nextAfter = a + 1;
  }
}

void Merger::substitute(const Unit &written, const Unit &before,
                        const Unit &after, unsigned depth) {
  StringRef head = after.head();
  bool isPlain = written.text == before.text &&
                 !breaksLine({written.begin, written.end()});
  if (!isPlain && depth < maxDepth && !head.empty() && head == written.head() &&
      head == before.head()) {
    bool isShape = head == "tensor<" || head == "memref<" || head == "vector<";
    return merge(written.inside(), before.inside(), after.inside(), isShape,
                 depth + 1);
  }
  // A word must not run into its neighbour where a bracket stood.
  std::string text = after.text.str();
  auto isWordy = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  if (after.spaced && !written.spaced && written.begin > 0 &&
      isWordy(writtenText[written.begin - 1]) && isWordy(text.front()))
    text.insert(0, " ");
  edits.push_back({{written.begin, written.end()}, std::move(text)});
}

void Merger::replace(Span span, ArrayRef<Unit> units, bool spacedAfter) {
  if (units.empty())
    return erase(span, spacedAfter);
  TextEdit edit{span.range, ""};
  bool keepsGapBefore = breaksLine(span.gapBefore);
  if (!keepsGapBefore)
    edit.range.begin = span.gapBefore.begin;
  for (const Unit &unit : units) {
    if (unit.spaced && !(keepsGapBefore && edit.text.empty()))
      edit.text += ' ';
    edit.text += unit.text;
  }
  if (!breaksLine(span.gapAfter)) {
    edit.range.end = span.gapAfter.end;
    edit.text += spacedAfter ? " " : "";
  }
  edits.push_back(std::move(edit));
}

void Merger::erase(Span span, bool spacedAfter) {
  if (span.range.empty())
    return;
  if (breaksLine(span.gapAfter) && !span.followsBracket &&
      !span.gapBefore.in(writtenText).contains("//"))
    edits.push_back({{span.gapBefore.begin, span.range.end}, ""});
  else if (breaksLine(span.gapBefore))
    edits.push_back({{span.range.begin, span.gapAfter.end}, ""});
  else
    edits.push_back(
        {{span.gapBefore.begin, span.gapAfter.end}, spacedAfter ? " " : ""});
}

std::vector<TextEdit> tlsp::mergeTokens(StringRef written, StringRef before,
                                        StringRef after) {
  auto whole = [](StringRef text) { return Range{0, Offset(text.size())}; };
  Merger merger(written, before, after);
  merger.merge(whole(written), whole(before), whole(after), false, 0);
  return std::move(merger.edits);
}
