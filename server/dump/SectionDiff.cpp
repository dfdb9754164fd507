#include "server/dump/SectionDiff.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Twine.h"

using namespace tlsp;
using llvm::StringRef;
using Mention = SectionIr::Mention;

namespace {
/// Copies the lines of one side, with other names and aliases.
struct SideWriter {
  std::string write(const SectionIr &ir, SectionIr::GetAliases getAliases) {
    nextMention = ir.mentions.data();
    for (const Piece &piece : ir.pieces) {
      aliases = &getAliases(piece.section);
      for (Offset at = piece.range.begin; at < piece.range.end;) {
        Range line = takeLine(text, at);
        size_t start = out.size();
        out.append(std::max<int>(0, countIndent(line.in(text)) + piece.shift),
                   ' ');
        lineLimit = out.size() + maxGrowth;
        copy(line, /*depth=*/0);
        out.resize(std::max(start, StringRef(out).rtrim(' ').size()));
        if (out.size() > start)
          out += '\n';
      }
    }
    return std::move(out);
  }

  void copy(Range range, unsigned depth, bool isInLocation = false) {
    Lexer lexer(text, range);
    std::optional<Offset> done;
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;
         done = token.end()) {
      StringRef gap = text.slice(done.value_or(token.begin), token.begin);
      if (!isInLocation && startsLocation(text, token)) {
        Offset begin = token.begin;
        aliases->readLocation(lexer, token);
        if (showsLocations) {
          out += gap;
          copy({begin, token.end()}, depth + 1, /*isInLocation=*/true);
        }
        continue;
      }
      out += gap;
      if (const SectionAliases::Alias *alias = aliases->find(token)) {
        copyAlias(token, *alias, depth);
      } else if (depth == 0 && (token.kind == TokenKind::Value ||
                                token.kind == TokenKind::Block)) {
        StringRef stem = token.text.split('#').first;
        out += getName(*nextMention++, stem);
        out += token.text.substr(stem.size());
      } else {
        out += token.text;
      }
    }
  }

  void copyAlias(const Token &token, const SectionAliases::Alias &alias,
                 unsigned depth) {
    StringRef shared = findSharedName(alias);
    if (shared.empty() && depth < maxDepth && out.size() < lineLimit)
      copy(alias.value, depth + 1);
    else
      out += shared.empty() ? token.text : shared;
  }

  /// SectionAliases of aliases can stand for text of any size.
  static constexpr size_t maxDepth = 8, maxGrowth = 4000;

  StringRef text;
  bool showsLocations;
  llvm::function_ref<std::string(const Mention &, StringRef)> getName;
  llvm::function_ref<StringRef(const SectionAliases::Alias &)> findSharedName;
  const SectionAliases *aliases = nullptr;
  const Mention *nextMention = nullptr;
  size_t lineLimit = 0;
  std::string out;
};
} // namespace

DiffSides tlsp::writeSides(StringRef text, const SectionIr &before,
                           const SectionIr &after,
                           SectionIr::GetAliases getAliases) {
  OpMatching matching(before, after);
  bool showsLocations =
      before.hash == after.hash && before.locationHash != after.locationHash;
  unsigned oldSection = before.pieces.front().section;
  bool isSpliced = llvm::any_of(before.pieces, [&](const Piece &piece) {
    return piece.section != oldSection;
  });
  const SectionAliases &oldAliases = getAliases(oldSection),
                       &newAliases = getAliases(after.pieces.front().section);
  auto findSharedName = [&](const SectionAliases::Alias &alias) {
    return isSpliced || oldAliases.findName(alias).empty()
               ? ""
               : newAliases.findName(alias);
  };

  llvm::DenseMap<std::pair<unsigned, unsigned>, StringRef> newNames;
  llvm::DenseSet<StringRef> taken;
  auto keepName = [&](const Mention &mention, StringRef name) {
    if (mention.owner != noOp)
      newNames[{mention.owner, mention.slot}] = name;
    taken.insert(name);
    return name.str();
  };
  auto takeNewName = [&](const Mention &mention, StringRef name) {
    if (mention.owner == noOp)
      return name.str();
    unsigned partner = matching.forward[mention.owner];
    if (auto found = newNames.find({partner, mention.slot});
        found != newNames.end())
      return found->second.str();
    return taken.contains(name)
               ? (name.take_front() + "old." + name.drop_front()).str()
               : name.str();
  };
  DiffSides sides;
  sides.after =
      SideWriter{text, showsLocations, keepName, findSharedName}.write(
          after, getAliases);
  sides.before =
      SideWriter{text, showsLocations, takeNewName, findSharedName}.write(
          before, getAliases);
  return sides;
}
