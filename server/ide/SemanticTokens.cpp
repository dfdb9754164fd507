#include "server/ide/SemanticTokens.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/UnitFacts.h"

using namespace tlsp;
using Kind = SemanticToken::Kind;

static SemanticToken classify(const Document &document, NameRef ref,
                              Range range) {
  const Name &name = *ref.name;
  SemanticToken token{range, Kind::Value, name.role != Name::Role::Use};
  if (name.kind == Name::Kind::Block) {
    token.kind = Kind::Block;
  } else if (name.kind == Name::Kind::Symbol) {
    token.kind = Kind::Symbol;
  } else if (name.kind != Name::Kind::Value) {
    bool isType = document.getText()[range.begin] == '!';
    token.kind = isType ? Kind::Type : Kind::Attribute;
  } else if (NameRef definition =
                 token.isDefinition ? ref : document.findDefinition(ref)) {

    if (definition.name->role != Name::Role::Result)
      token.kind = Kind::Argument;
    else
      token.isConstant = definesConstant(*definition.statement);
  }
  return token;
}

std::vector<SemanticToken> tlsp::getSemanticTokens(const Document &document,
                                                   Range range) {
  std::vector<SemanticToken> tokens;
  auto isWanted = [&](Range token) {
    return !token.empty() && token.begin < range.end && range.begin < token.end;
  };
  walkRange(document, range, [&](Statement &statement) {
    Offset begin = statement.getBegin();
    if (Range op = statement.opName.shifted(begin); isWanted(op))
      tokens.push_back({op, Kind::Op});
    for (Name &name : statement.names)
      if (Range at = name.range.shifted(begin);
          name.kind != Name::Kind::Location && isWanted(at))
        tokens.push_back(classify(document, {&statement, &name}, at));
  });
  llvm::sort(tokens, [](const SemanticToken &a, const SemanticToken &b) {
    return a.range.begin < b.range.begin;
  });
  return tokens;
}
