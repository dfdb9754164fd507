#include "server/ide/Navigation.h"
#include "server/ide/StatementQueries.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace tlsp;

namespace {
/// Reads `"file":line:column` from the text, through any aliases.
class OriginReader {
public:
  OriginReader(const Document &document, std::vector<FilePlace> &places)
      : document(document), places(places) {}

  /// The location of a result or symbol is the op's, the statement's last. An
  /// argument's comes before the next argument.
  void readFor(NameRef definition) {
    Statement &statement = *definition.statement;
    if (definition.name->kind == Name::Kind::Alias)
      return readAlias(statement);
    if (definition.name->role != Name::Role::Argument)
      return readOp(statement);
    for (Name *name = definition.name + 1;
         name != statement.names.end() && name->kind != Name::Kind::Value;
         ++name)
      if (name->kind == Name::Kind::Location &&
          !endsStatement(statement, *name))
        return read(statement, NameRef{&statement, name}.getRange());
  }

  void readOp(Statement &statement) {
    for (Name &name : statement.names)
      if (name.kind == Name::Kind::Location && endsStatement(statement, name))
        read(statement, NameRef{&statement, &name}.getRange());
  }

  void read(Statement &statement, Range range) {
    Lexer lexer(document.getText(), range);
    for (Token token = lexer.nextCode(); token.kind != TokenKind::End;
         token = lexer.nextCode()) {
      if (token.kind == TokenKind::String)
        readPlace(token, lexer);
      else if (token.kind == TokenKind::Attribute)
        if (NameRef alias = document.lookup(statement, token.text))
          readAlias(*alias.statement);
    }
  }

  void readAlias(Statement &alias) {
    constexpr unsigned maxAliases = 1000;
    Lexer lexer(document.getText(), alias.getRange());
    lexer.nextCode();
    lexer.nextCode();
    Token value = lexer.nextCode();
    if (value.text == "loc" && seen.size() < maxAliases &&
        seen.insert(&alias).second)
      read(alias, {value.begin, alias.getRange().end});
  }

private:
  static bool endsStatement(const Statement &statement, const Name &name) {
    return name.range.end == statement.range.size();
  }

  void readPlace(const Token &file, Lexer lexer) {
    FilePlace place{unquote(file.text)};
    if (!lexer.nextCode().is(':') ||
        lexer.nextCode().text.getAsInteger(0, place.line))
      return;
    if (lexer.nextCode().is(':'))
      lexer.nextCode().text.getAsInteger(0, place.column);
    if (!llvm::is_contained(places, place))
      places.push_back(std::move(place));
  }

  const Document &document;
  std::vector<FilePlace> &places;
  llvm::SmallPtrSet<Statement *, 8> seen;
};
} // namespace

static bool isNavigable(NameRef name) {
  return name && name.name->kind != Name::Kind::Location &&
         name.name->kind != Name::Kind::DialectSymbol;
}

static bool isOnOpName(const Statement &statement, Offset offset) {
  return statement.kind == Statement::Kind::Op &&
         statement.getOpNameRange().touches({offset, offset});
}

Definitions tlsp::findDefinitions(const Document &document, Offset offset) {
  Definitions result;
  OriginReader origins(document, result.origins);
  NameRef name = document.getNameAt(offset);
  Statement &statement = document.getStatementAt(offset);
  if (isNavigable(name)) {
    if (NameRef definition = resolveName(document, name)) {
      result.name = definition.getRange();
      result.fromUse =
          definition != name && name.name->kind != Name::Kind::Alias;
      origins.readFor(definition);
    }
  } else if (isOnOpName(statement, offset)) {
    origins.readOp(statement);
  } else if (statement.kind == Statement::Kind::Alias) {
    origins.readAlias(statement);
  } else {
    for (Name &each : statement.names)
      if (Range range = NameRef{&statement, &each}.getRange();
          each.kind == Name::Kind::Location && range.contains(offset))
        origins.read(statement, range);
  }
  return result;
}

static void addReferences(const Document &document, NameRef definition,
                          std::vector<Reference> &references) {
  references.push_back({definition.getRange(), true});
  if (definition.name->role != Name::Role::None) {
    for (NameRef use : document.findUses(definition))
      references.push_back({use.getRange(), false});
  } else {
    for (Name &name : definition.statement->names)
      if (&name > definition.name && name.role == Name::Role::None &&
          name.id == definition.name->id)
        references.push_back(
            {NameRef{definition.statement, &name}.getRange(), false});
  }
  llvm::sort(references, [](const Reference &a, const Reference &b) {
    return a.range < b.range;
  });
}

std::vector<Reference> tlsp::findOccurrences(const Document &document,
                                             Offset offset) {
  std::vector<Reference> references;
  if (NameRef name = document.getNameAt(offset); isNavigable(name))
    if (NameRef definition = resolveName(document, name))
      addReferences(document, definition, references);
  return references;
}

std::vector<Reference> tlsp::findReferences(const Document &document,
                                            Offset offset) {
  Statement &statement = document.getStatementAt(offset);
  if (!isOnOpName(statement, offset))
    return findOccurrences(document, offset);
  std::vector<Reference> references;
  for (Name &name : statement.names)
    if (name.role == Name::Role::Result || name.role == Name::Role::Definition)
      addReferences(document, {&statement, &name}, references);
  return references;
}
