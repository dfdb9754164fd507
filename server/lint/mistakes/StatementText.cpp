#include "server/lint/mistakes/StatementText.h"
#include "server/model/DocumentState.h"

using namespace mlir;

namespace tlsp {

StatementText::StatementText(const Document &document, Statement &statement)
    : document(document), statement(statement),
      tokens(getOwnTokens(statement,
                          statement.getRange().in(document.getText()))) {
  Offset begin = statement.getBegin();
  for (OwnToken &token : tokens)
    token.begin += begin;
}

size_t StatementText::find(StringRef spelling, size_t from) const {
  for (size_t index = from; index < tokens.size(); ++index)
    if (tokens[index].depth == 0 && tokens[index].text == spelling)
      return index;
  return none;
}

size_t StatementText::findCloser(size_t index) const {
  if (index >= tokens.size() || !isOpener(tokens[index]))
    return none;
  size_t closer = tlsp::findCloser(tokens, index);
  return closer < tokens.size() ? closer : none;
}

std::optional<Range> StatementText::findList(StringRef keyword) const {
  size_t head = find(keyword);
  size_t closer = head == none ? none : findCloser(head + 1);
  if (closer == none)
    return std::nullopt;
  return Range{tokens[head + 1].end(), tokens[closer].begin};
}

Range StatementText::getBareName() const {
  Range name = statement.getOpNameRange();
  if (name.size() > 2 && name.in(document.getText()).starts_with("\""))
    return {name.begin + 1, name.end - 1};
  return name;
}

Offset StatementText::getEnd() const {
  size_t location = find("loc", 1);
  return location == none ? statement.getRange().end
                          : tokens[location - 1].end();
}

Attribute StatementText::parse(Range range) const {
  Document::State &state = document.getState();
  auto findAlias = [&](const Name &name) -> const Statement * {
    return state.findAlias(statement, name.id);
  };
  StatementParser::Output output = state.workspace.parser->parseValue(
      {statement, state.getText(statement), findAlias},
      range.shifted(-int64_t(statement.getBegin())));
  return output.prototype ? output.prototype->value : Attribute();
}

SmallVector<WrittenType> StatementText::findTypes() const {
  return findTypes(statement.getRange());
}

SmallVector<WrittenType> StatementText::findTypes(Range within) const {
  static constexpr StringLiteral leaders[] = {":",  ",",    "(",   "->",
                                              "to", "into", "from"};
  SmallVector<WrittenType> types;
  for (size_t index = 1; index < tokens.size(); ++index) {
    const OwnToken &token = tokens[index];
    if (isOpener(token) && !token.is('(')) {
      index = std::min(findCloser(index), tokens.size());
      continue;
    }
    if (!within.contains(token.begin) ||
        (token.kind != TokenKind::Word && token.kind != TokenKind::Type) ||
        !llvm::is_contained(leaders, tokens[index - 1].text))
      continue;
    Range range = token.range();
    if (size_t closer = findCloser(index + 1);
        closer != none && tokens[index + 1].is('<'))
      range.end = tokens[closer].end();
    if (auto type = dyn_cast_if_present<TypeAttr>(parse(range)))
      types.push_back({range, type.getValue()});
  }
  return types;
}

SmallVector<NameRef> StatementText::findOperands() const {
  SmallVector<NameRef> operands;
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Value && name.role == Name::Role::Use)
      operands.push_back({&statement, &name});
  return operands;
}

} // namespace tlsp
