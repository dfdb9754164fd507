#include "server/ide/lit/PatternFit.h"
#include "server/ide/lit/CheckLines.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include <bitset>

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

static bool isInWord(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The size of the `{{...}}`, `[[...]]`, word or byte that starts the pattern.
static size_t measurePiece(StringRef pattern, bool isLiteral) {
  if (isLiteral || isInWord(pattern.front()))
    return std::max<size_t>(pattern.take_while(isInWord).size(), 1);
  if (pattern.starts_with("{{"))
    return std::min(pattern.find("}}"), pattern.size() - 2) + 2;
  if (!pattern.starts_with("[[") || pattern.starts_with("[[["))
    return 1;
  for (size_t at = 2, depth = 0; at < pattern.size(); ++at) {
    if (!depth && pattern.substr(at).starts_with("]]"))
      return at + 2;
    depth += (pattern[at] == '[') - (depth && pattern[at] == ']');
    at += pattern[at] == '\\';
  }
  return pattern.size();
}

PatternFit::PatternFit(StringRef pattern, bool isLiteral, Variables known)
    : isLiteral(isLiteral), variables(std::move(known)) {
  while (!pattern.empty()) {
    StringRef source = pattern.take_front(measurePiece(pattern, isLiteral));
    pattern = pattern.substr(source.size());
    // FileCheck reads a run of white space as one space.
    if (source.trim().empty()) {
      source = {source.data(), 1 + pattern.size() - pattern.ltrim().size()};
      pattern = pattern.ltrim();
    }
    Piece piece{source, source.trim().empty() ? " " : source};
    if (source.starts_with("{{") || source.starts_with("[[#")) {
      piece = {source, "", /*isWild=*/true};
    } else if (source.starts_with("[[")) {
      StringRef name = source.drop_front(2).split(':').first.rtrim(']');
      auto isDefinition = [&](const Piece &each) {
        return each.defined == name;
      };
      if (source.contains(':'))
        piece = {source, "", /*isWild=*/true, name};
      else if (llvm::any_of(pieces, isDefinition))
        piece = {source, "", /*isWild=*/true};
      else if (auto found = variables.find(name); found != variables.end())
        piece.value = found->second;
      else
        piece.value = "\n";
    }
    literal += piece.value;
    pieces.push_back(piece);
  }
  // The pattern gives them new values.
  for (const Piece &piece : pieces)
    variables.erase(piece.defined.str());
}

/// How many bytes two words share at their ends.
static size_t countShared(StringRef left, StringRef right) {
  size_t head = std::ranges::mismatch(left, right).in1 - left.begin();
  left = left.substr(head);
  right = right.substr(head);
  while (!left.empty() && right.ends_with(left.take_back())) {
    left = left.drop_back();
    right = right.drop_back();
    ++head;
  }
  return head;
}

/// The least edit distance in words, where the pattern may start and end
/// anywhere.
PatternFit::Alignment PatternFit::align(StringRef line) const {
  // What a wildcard takes costs a little, so that it takes no more than it
  // must.
  constexpr int edit = 1000, taken = 1;
  enum Move : uint8_t { Keep, Replace, Drop, Insert };
  struct Cell {
    int cost = 0;
    Move move = Keep;
    /// The bytes of the line that the move takes.
    uint16_t size = 0;
  };
  size_t width = line.size() + 1, last = pieces.size();
  std::vector<Cell> cells((last + 1) * width);
  auto at = [&](size_t piece, size_t end) -> Cell & {
    return cells[piece * width + end];
  };
  for (auto [index, piece] : llvm::enumerate(pieces)) {
    bool isVariable = piece.source.starts_with("[[");
    bool isWord = isVariable || isInWord(piece.source.front());
    for (size_t end = 0, wordSize = 0; end < width; ++end) {
      Cell &cell = at(index + 1, end) = {INT_MAX};
      auto offer = [&, index = index](Move move, size_t size, int cost) {
        cost += at(index + (move == Insert), end - size).cost;
        if (cost < cell.cost && size <= UINT16_MAX)
          cell = {cost, move, uint16_t(size)};
      };
      if (line.take_front(end).ends_with(piece.value))
        offer(Keep, piece.value.size(), 0);
      wordSize = end && isInWord(line[end - 1]) ? wordSize + 1 : 0;
      bool endsToken =
          end && (!wordSize || end == line.size() || !isInWord(line[end]));
      StringRef token =
          line.take_front(end).take_back(std::max<size_t>(wordSize, 1));
      if (piece.isWild && end) {
        offer(Insert, 1, taken);
      } else if (endsToken) {
        if (isWord == (wordSize > 0))
          offer(Replace, token.size(),
                edit - 1 -
                    edit / 2 * countShared(piece.value, token) /
                        std::max(piece.value.size(), token.size()));
        offer(Insert, token.size(), edit);
      }
      offer(Drop, 0, isVariable ? 3 * edit : edit);
    }
  }
  size_t end = 0;
  for (size_t other = 0; other < width; ++other)
    if (at(last, other).cost < at(last, end).cost)
      end = other;
  Alignment result{line, at(last, end).cost, 0, std::vector<StringRef>(last)};
  size_t begin = end;
  for (size_t index = last; index--;) {
    const Piece &piece = pieces[index];
    size_t partEnd = begin;
    while (at(index + 1, begin).move == Insert)
      begin -= at(index + 1, begin).size;
    Cell cell = at(index + 1, begin);
    StringRef part =
        line.slice(begin - cell.size, piece.isWild ? partEnd : begin);
    begin -= cell.size;
    if (cell.move == Keep)
      result.parts[index] = part;
    result.sharedBytes += countShared(piece.value, part);
  }
  // Between lines, a long name says more than a mark.
  result.distance += (literal.size() - result.sharedBytes) * edit / 3;
  result.span = line.slice(begin, end);
  return result;
}

std::vector<PatternFit::Alignment>
PatternFit::findNearest(ArrayRef<StringRef> lines) const {
  constexpr size_t maxAligned = 12, maxCells = 4 << 20;
  auto getTriples = [](StringRef text) {
    std::bitset<4096> triples;
    for (; text.size() > 2; text = text.drop_front())
      triples.set((text[0] * 1103u + text[1] * 37u + text[2]) % triples.size());
    return triples;
  };
  auto wanted = getTriples(literal);
  std::vector<std::pair<size_t, size_t>> ranked;
  for (auto [index, line] : llvm::enumerate(lines))
    if (line.size() * pieces.size() < maxCells && !line.trim().empty())
      ranked.emplace_back((wanted & ~getTriples(line)).count(), index);
  llvm::sort(ranked);
  ranked.resize(std::min(ranked.size(), maxAligned));
  // The next line is always worth a look.
  if (!lines.empty() && lines[0].size() * pieces.size() < maxCells &&
      !llvm::is_contained(llvm::make_second_range(ranked), 0))
    ranked.emplace_back(0, 0);
  llvm::sort(ranked, llvm::less_second());
  std::vector<Alignment> nearest;
  for (size_t index : llvm::make_second_range(ranked))
    nearest.push_back(align(lines[index]));
  llvm::stable_sort(nearest,
                    [](auto &a, auto &b) { return a.distance < b.distance; });
  return nearest;
}

/// The printer's numbers change with any op, so a value is named by the
/// variable that has captured it, or by none.
std::string PatternFit::writeNew(StringRef text, Style style) const {
  if (isLiteral)
    return text.str();
  std::string pattern;
  Offset done = 0;
  Lexer lexer(text);
  for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
    StringRef stem = token.text.take_front(token.text.find('#', 1));
    if ((token.kind != TokenKind::Value &&
         token.kind != TokenKind::Attribute) ||
        stem.size() < 2 || style == Style::Spelt)
      continue;
    std::string name = token.kind == TokenKind::Value ? "%{{.*}}" : "";
    for (const auto &[variable, value] : variables)
      if (value == stem || value == stem.drop_front())
        name = (stem.drop_back(value.size()) + "[[" + variable + "]]").str();
    if (name.empty())
      continue;
    pattern += escapePattern(text.slice(done, token.begin)) + name;
    done = token.begin + stem.size();
  }
  return pattern + escapePattern(text.substr(done));
}

/// Whether the regular expression of a `{{...}}` or `[[X:...]]` takes the text.
static bool matches(StringRef block, StringRef text) {
  StringRef regex = block.drop_front(2);
  if (block.starts_with("[["))
    regex = regex.split(':').second;
  return llvm::Regex(("^(" + regex.substr(0, regex.size() - 2) + ")$").str())
      .match(text);
}

std::string PatternFit::write(const Alignment &alignment, Style style) const {
  StringRef line = alignment.line;
  auto getOffset = [&](StringRef part) { return part.data() - line.data(); };
  // A name of the printer's is kept or replaced as a whole.
  std::vector<int> owners(line.size(), -1);
  std::vector<StringRef> parts = alignment.parts;
  for (auto [index, part] : llvm::enumerate(parts)) {
    if (style == Style::Spelt && pieces[index].isWild &&
        pieces[index].defined.empty())
      part = {};
    if (part.data())
      std::fill_n(owners.begin() + getOffset(part), part.size(), index);
  }
  size_t begin = getOffset(alignment.span), end = begin + alignment.span.size();
  Lexer lexer(line);
  for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
    Offset stemEnd =
        token.begin + token.text.take_front(token.text.find('#', 1)).size();
    if ((token.kind != TokenKind::Value &&
         token.kind != TokenKind::Attribute) ||
        stemEnd <= begin || token.begin >= end)
      continue;
    size_t from = std::max<size_t>(token.begin, begin);
    auto inside =
        ArrayRef(owners).slice(from, std::min<size_t>(stemEnd, end) - from);
    if (!llvm::is_contained(inside, -1) || llvm::any_of(inside, [&](int owner) {
          return owner >= 0 && pieces[owner].isWild;
        }))
      continue;
    for (int owner : inside)
      if (owner >= 0 &&
          token.range().contains(Range{0, Offset(parts[owner].size())}.shifted(
              getOffset(parts[owner]))))
        parts[owner] = {};
    begin = std::min<size_t>(begin, token.begin);
    end = std::max<size_t>(end, stemEnd);
  }

  std::string pattern;
  for (auto [piece, part] : llvm::zip(pieces, parts)) {
    if (!part.data())
      continue;
    pattern += writeNew(line.slice(begin, getOffset(part)), style);
    begin = getOffset(part) + part.size();
    if (style == Style::Faithful || !piece.isWild ||
        (style == Style::LooseRegexes && matches(piece.source, part)))
      pattern += piece.source;
    else
      pattern += piece.defined.empty() ? "{{.*}}"
                                       : ("[[" + piece.defined + ":.*]]").str();
  }
  return StringRef(pattern + writeNew(line.slice(begin, end), style))
      .trim()
      .str();
}
