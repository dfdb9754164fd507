#include "server/ide/lit/CheckLines.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace tlsp;
using llvm::StringRef;

/// To FileCheck, `[[` opens a variable and `{{` a regular expression.
static std::string escape(StringRef text, Range range) {
  std::string escaped;
  for (Offset at = range.begin; at < range.end; ++at) {
    StringRef rest = text.drop_front(at);
    if (rest.starts_with("[["))
      escaped += "{{\\[}}";
    else if (rest.starts_with("{{") || rest.starts_with("{[["))
      escaped += "{{[{]}}";
    else
      escaped += rest.front();
  }
  return escaped;
}

std::string tlsp::escapePattern(StringRef text) {
  return escape(text, {0, Offset(text.size())});
}

/// MLIR numbers its aliases across the file, so other functions change them.
static bool isAlias(const Token &token, StringRef line) {
  return (token.kind == TokenKind::Attribute ||
          token.kind == TokenKind::Type) &&
         token.text.size() > 1 && !token.text.contains('.') &&
         !line.substr(token.end()).starts_with("<");
}

namespace {
class PatternWriter {
public:
  /// The pattern for a line from `begin` on.
  std::string write(const PrintedLine &line, Offset begin) {
    constexpr size_t maxLiteralSize = 200;
    StringRef text = line.text;
    enterLine(line);
    std::string pattern;
    Lexer lexer(text, {begin, Offset(text.size())});
    Offset end = begin;
    for (Token token = lexer.nextCode(); token.kind != TokenKind::End;
         end = token.end(), token = lexer.nextCode()) {
      if (!pattern.empty() && token.begin != end)
        pattern += ' ';
      if (token.kind == TokenKind::Word || token.kind == TokenKind::String)
        level = indent + 1;
      if (token.kind == TokenKind::Value)
        pattern += writeValue(token, text);
      else if (isAlias(token, text))
        // `.*` would run on into the arguments that the next lines match.
        pattern += token.text.take_front(1).str() + "{{[A-Za-z0-9_]+}}";
      else if (token.text.size() > maxLiteralSize)
        pattern += token.text.take_front(1).str() + "{{.*}}";
      else
        pattern += escape(text, token.range());
    }
    return pattern;
  }

private:
  /// MLIR gives the names of a region that has ended to other values.
  void enterLine(const PrintedLine &line) {
    indent = line.text.find_first_not_of(' ');
    level = indent + line.text.ltrim().starts_with("^");
    names = line.names;
    if (level == indent && !line.text.ltrim().starts_with("%"))
      level = indent + 1;
    size_t deepest = indent + 2 * line.text.ltrim().starts_with("^");
    while (!live.empty() && live.back().second > deepest)
      variables.erase(live.pop_back_val().first);
  }

  std::string writeValue(const Token &token, StringRef line) {
    StringRef stem = token.text.split('#').first;
    auto [entry, isNew] = variables.try_emplace(stem);
    if (!isNew)
      return "%[[" + entry->second + "]]" +
             token.text.substr(stem.size()).str();
    live.push_back({stem, level});
    entry->second = makeVariable(names.empty() ? stem : names.consume_front());
    bool hasType = line.substr(token.end()).starts_with(": ");
    return "%[[" + entry->second + (hasType ? ":[^:]+]]" : ":.*]]");
  }

  std::string makeVariable(StringRef name) {
    std::string base = name.drop_front().upper();
    std::replace_if(base.begin(), base.end(), std::not_fn(llvm::isAlnum), '_');
    if (base.empty() || llvm::isDigit(base.front()))
      base = "V" + base;
    std::string variable = base;
    while (!used.insert(variable).second)
      variable = base + "_" + std::to_string(++suffixes[base]);
    return variable;
  }

  /// A name ends with the lines that are indented by at least its level.
  size_t indent = 0, level = 0;
  llvm::SmallVector<std::pair<StringRef, size_t>> live;
  llvm::ArrayRef<std::string> names;
  llvm::StringMap<std::string> variables;
  llvm::StringSet<> used;
  llvm::StringMap<unsigned> suffixes;
};
} // namespace

/// A label may hold no variable, so it ends behind the function's name.
static Offset findLabelEnd(StringRef line) {
  Lexer lexer(line);
  Token token = lexer.next();
  while (token.kind != TokenKind::End && token.kind != TokenKind::Symbol)
    token = lexer.next();
  return token.end() + line.substr(token.end()).starts_with("(");
}

std::vector<std::string> tlsp::makeCheckLines(llvm::ArrayRef<PrintedLine> lines,
                                              StringRef prefix) {
  std::vector<std::string> comments;
  auto add = [&](StringRef kind, size_t indent, const std::string &pattern) {
    if (!pattern.empty())
      comments.push_back(
          ("// " + prefix + kind + std::string(indent, ' ') + pattern).str());
  };
  StringRef header = lines.front().text;
  size_t margin = header.find_first_not_of(' ');
  Offset labelEnd = findLabelEnd(header);
  PatternWriter writer;
  add("-LABEL: ", 0, escape(header, {Offset(margin), labelEnd}));
  // A line for each argument: FileCheck is slow on one with many variables.
  std::string rest = writer.write(lines.front(), labelEnd);
  for (size_t begin = 0, end; begin < rest.size(); begin = end + 2) {
    end = std::min(rest.find(", %[[", begin), rest.size());
    add("-SAME:  ", 4, rest.substr(begin, end + 1 - begin));
  }
  StringRef kind = "-NEXT:  ";
  for (const PrintedLine &line : lines.drop_front()) {
    size_t indent = line.text.find_first_not_of(' ');
    if (indent != StringRef::npos)
      add(kind, indent - std::min(indent, margin), writer.write(line, indent));
    kind = indent == StringRef::npos ? ":       " : "-NEXT:  ";
  }
  return comments;
}
