#include "server/ide/Rename.h"
#include "server/edit/check/MlirCheck.h"
#include "server/edit/check/TokenCheck.h"
#include "server/ide/Navigation.h"
#include "server/ide/RenameScope.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::StringRef;

static bool isOneToken(StringRef text) {
  return Lexer(text).next().text == text;
}

static std::string quote(StringRef name) {
  std::string quoted = "\"";
  llvm::raw_string_ostream stream(quoted);
  llvm::printEscapedString(name, stream);
  return quoted + '"';
}

static llvm::Expected<std::string> spellName(Name::Kind kind, char sigil,
                                             StringRef name) {
  name = name.trim();
  name.consume_front(StringRef(&sigil, 1));
  if (kind == Name::Kind::Symbol) {
    std::string plain = unquote(name);
    bool bare =
        isOneToken(plain) && Lexer(plain).next().kind == TokenKind::Word;
    if (!plain.empty())
      return "@" + (bare ? plain : quote(plain));
  }
  std::string spelling = sigil + name.str();
  if (kind == Name::Kind::Symbol || name.empty())
    return llvm::createStringError("the new name is empty");
  if (!isOneToken(spelling) || name.contains('#'))
    return llvm::createStringError(
        spelling + " is not a valid name: use digits alone, or letters, "
                   "digits and $._- with no digit in front");
  if (kind == Name::Kind::Alias && name.contains('.'))
    return llvm::createStringError("the name of an alias cannot hold a dot");
  return spelling;
}

static bool mentions(const Statement &statement, const Name &like,
                     uint64_t id) {
  return llvm::any_of(statement.names, [&](const Name &name) {
    return name.kind == like.kind && name.id == id;
  });
}

static bool mentionsInside(Statement &scope, const Name &like, uint64_t id) {
  bool found = false;
  scope.walk([&](Statement &each) { found |= mentions(each, like, id); });
  return found;
}

/// Whether a statement that sees the definition has the new name already.
static bool isTaken(const Document &document, NameRef definition,
                    StringRef spelling) {
  Statement &statement = *definition.statement;
  const Name &name = *definition.name;
  uint64_t id = getNameId(spelling);
  if (name.kind == Name::Kind::Symbol && !statement.prototype)
    return mentionsInside(statement.getSection(), name, id);
  if (name.kind == Name::Kind::Value) {
    if (document.lookup(statement, spelling))
      return true;
    if (statement.kind == Statement::Kind::Op &&
        name.role != Name::Role::Result)
      return mentionsInside(statement, name, id);
  }
  return llvm::any_of(statement.parent->statements, [&](const auto &sibling) {
    return name.kind == Name::Kind::Block ? mentions(*sibling, name, id)
                                          : mentionsInside(*sibling, name, id);
  });
}

std::optional<Range> tlsp::prepareRename(const Document &document,
                                         Offset offset) {
  if (findOccurrences(document, offset).empty())
    return std::nullopt;
  return getStemRange(document, document.getNameAt(offset));
}

llvm::Expected<std::vector<TextEdit>>
tlsp::rename(const Document &document, Offset offset, StringRef newName) {
  std::vector<Reference> references = findOccurrences(document, offset);
  if (references.empty())
    return llvm::createStringError(
        "only a value, block, symbol or alias defined in this file can be "
        "renamed");
  NameRef definition = document.getNameAt(
      llvm::find_if(references, [](const Reference &reference) {
        return reference.isDefinition;
      })->range.begin);
  Name::Kind kind = definition.name->kind;
  auto spelling = spellName(
      kind, kind == Name::Kind::Symbol ? '@' : getText(document, definition)[0],
      newName);
  if (!spelling)
    return spelling.takeError();
  uint64_t from = definition.name->id, to = getNameId(*spelling);
  llvm::Expected<RenameScope> scope = findRenameScope(document, definition);
  if (!scope)
    return scope.takeError();
  auto takes = [&](NameRef each) { return isTaken(document, each, *spelling); };
  if (to != from &&
      (llvm::any_of(scope->definitions, takes) ||
       (scope->spansChunks && !document.findMentions({.id = to}).empty())))
    return llvm::createStringError(*spelling +
                                   " is already used in this scope");

  StringRef text = document.getText();
  std::vector<TextEdit> edits;
  for (NameRef mention : scope->mentions) {
    Range range = getStemRange(document, mention);
    // The generic form defines a symbol as `sym_name = "name"`.
    std::string written =
        range.in(text).starts_with("\"")
            ? quote(unquote(StringRef(*spelling).drop_front()))
            : *spelling;
    // `%0-1` is a difference, but `%i-1` is a name.
    if (range.end < text.size() && text[range.end] != '#' &&
        isOneToken(written + text[range.end]))
      written += ' ';
    edits.push_back({range, std::move(written)});
  }
  if (llvm::Error error = checkSameTokens(document, edits, from, to))
    return error;
  if (llvm::Error error = checkWithMlir(document, edits))
    return error;
  return edits;
}
