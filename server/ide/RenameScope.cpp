#include "server/ide/RenameScope.h"
#include "server/ide/StatementQueries.h"
#include "server/model/parse/Prototype.h"
#include "server/model/scan/OwnTokens.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

static void addWithUses(const Document &document, NameRef definition,
                        RenameScope &scope) {
  scope.definitions.push_back(definition);
  scope.mentions.push_back(definition);
  if (definition.name->role != Name::Role::None)
    append_range(scope.mentions, document.findUses(definition));
  else
    for (Name &name : definition.statement->names)
      if (name.role == Name::Role::None && name.id == definition.name->id)
        scope.mentions.push_back({definition.statement, &name});
}

/// The definition outside that an argument of a stand-in may be a use of.
static NameRef findOuter(const Document &document, NameRef name) {
  if (name.name->role != Name::Role::Argument || !name.statement->op ||
      name.statement->prototype || name.name->isRoleKnown)
    return {};
  NameRef outer = document.lookup(*name.statement, getText(document, name));
  return outer ? document.findDefinition(outer) : outer;
}

static void addValue(const Document &document, NameRef definition,
                     RenameScope &scope) {
  while (NameRef outer = findOuter(document, definition))
    definition = outer;
  addWithUses(document, definition, scope);
  // Parents come first, so each outer definition is known by then.
  definition.statement->getParent()->walk([&](Statement &statement) {
    if (statement.prototype)
      return;
    for (Name &name : statement.names) {
      if (name.id != definition.name->id)
        continue;
      NameRef mention{&statement, &name};
      if (is_contained(scope.definitions, findOuter(document, mention)))
        addWithUses(document, mention, scope);
      // A use that the model could not link, such as a wrong result number.
      else if (name.role == Name::Role::Use &&
               is_contained(scope.definitions,
                            document.findDefinition(mention)))
        scope.mentions.push_back(mention);
    }
  });
}

static Error refuse(const Document &document, Offset offset,
                    const Twine &what) {
  size_t line = document.getText().take_front(offset).count('\n') + 1;
  return createStringError(what + " on line " + Twine(line));
}

/// A dialect may name a symbol in a string, where we cannot tell it from text.
static Error checkStrings(const Document &document, Statement &section,
                          StringRef name) {
  std::optional<Offset> found;
  section.walk([&](Statement &statement) {
    StringRef text = statement.getRange().in(document.getText());
    bool isLocation =
        statement.prototype &&
        isa_and_present<mlir::LocationAttr>(statement.prototype->value);
    if (found || isLocation || statement.kind == Statement::Kind::Section ||
        statement.kind == Statement::Kind::Resources ||
        (statement.bodies.empty() && !text.contains('"')))
      return;
    for (const Token &token : getOwnTokens(statement, text)) {
      if (token.kind != TokenKind::String ||
          token.range() == statement.opName ||
          any_of(statement.names, [&](const Name &each) {
            return each.range.contains(token.range());
          }))
        continue;
      std::string bytes = unquote(token.text);
      Lexer inner(bytes);
      bool names = bytes == name;
      for (Token part; !names && (part = inner.next()).kind != TokenKind::End;)
        names = part.kind == TokenKind::Symbol &&
                getNameId(part.text) == getSymbolId(name);
      if (names && !found)
        found = statement.getBegin() + token.begin;
    }
  });
  return found ? refuse(document, *found,
                        "@" + name +
                            " is not renamed, as it may be what is "
                            "meant by the string")
               : Error::success();
}

static Error addSymbol(const Document &document, NameRef definition,
                       RenameScope &scope) {
  Statement &section = definition.statement->getSection();
  SmallVector<NameRef> mentions;
  // Another chunk shares the symbol if it does not define one, and we only
  // guess that the file is split.
  SmallPtrSet<Statement *, 4> withOwn;
  unsigned sureDefinitions = 0;
  for (Statement *statement : document.findMentions(*definition.name))
    for (Name &name : statement->names) {
      if (name.id != definition.name->id)
        continue;
      mentions.push_back({statement, &name});
      if (name.role != Name::Role::Definition)
        continue;
      withOwn.insert(&statement->getSection());
      sureDefinitions +=
          statement->prototype && &statement->getSection() == &section;
    }
  bool mayBeShared =
      document.getSplitRule().isGuess && document.getDumpTitle(section).empty();
  auto isReached = [&](Statement &other) {
    return &other == &section || (mayBeShared && !withOwn.contains(&other));
  };
  erase_if(mentions, [&](NameRef mention) {
    return !isReached(mention.statement->getSection());
  });
  scope.spansChunks = any_of(mentions, [&](NameRef mention) {
    return &mention.statement->getSection() != &section;
  });

  std::string name = unquote(getText(document, definition).ltrim('@'));
  for (const auto &other : document.getSections())
    if (isReached(*other))
      if (Error error = checkStrings(document, *other, name))
        return error;
  scope.definitions.push_back(definition);
  for (NameRef mention : mentions) {
    NameRef meant = document.findDefinition(mention);
    if (sureDefinitions > 1 && (!meant || !mention.statement->prototype ||
                                !meant.statement->prototype))
      return refuse(document, mention.getRange().begin,
                    "there are several @" + name +
                        ", and it is not known which is meant");
    if (sureDefinitions > 1 && meant != definition)
      continue;
    scope.mentions.push_back(mention);
    if (mention.name->role == Name::Role::Definition || !meant)
      scope.definitions.push_back(mention);
  }
  return Error::success();
}

Expected<RenameScope> findRenameScope(const Document &document,
                                      NameRef definition) {
  RenameScope scope;
  if (definition.name->kind == Name::Kind::Value)
    addValue(document, definition, scope);
  else if (definition.name->kind != Name::Kind::Symbol)
    addWithUses(document, definition, scope);
  else if (Error error = addSymbol(document, definition, scope))
    return error;
  sort(scope.mentions,
       [](NameRef a, NameRef b) { return a.getRange() < b.getRange(); });
  scope.mentions.erase(unique(scope.mentions), scope.mentions.end());
  return scope;
}

} // namespace tlsp
