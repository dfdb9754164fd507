#include "server/model/Guesses.h"

using namespace tlsp;

size_t Guesses::find(const Name &name) const {
  return llvm::partition_point(tokens,
                               [&](const Token &token) {
                                 return token.begin < name.range.begin;
                               }) -
         tokens.begin();
}

bool Guesses::shadows(const Name &name) const {
  size_t index = find(name);
  if (index == 0 || index >= tokens.size())
    return false;
  // `(%state = %initial)`, and `%outer as %inner`.
  if (is(index + 1, '=') || tokens[index - 1].text == "as")
    return true;
  if (!is(index + 1, ':'))
    return false;
  // A list of arguments: `= (%a: type, ...)`, or `@name(%a: type, ...)`.
  size_t open = index;
  while (open > 1 && tokens[open].depth >= tokens[index].depth)
    --open;
  return is(open, '(') &&
         (is(open - 1, '=') ||
          (tokens[open - 1].kind == TokenKind::Symbol &&
           llvm::any_of(statement.names, [](const Name &other) {
             return other.role == Name::Role::Definition;
           })));
}

Range Guesses::takeType(size_t &index) const {
  if (index >= tokens.size() || (tokens[index].kind != TokenKind::Word &&
                                 tokens[index].kind != TokenKind::Type))
    return {};
  const OwnToken &first = tokens[index++];
  if (is(index, '<')) {
    do
      ++index;
    while (index < tokens.size() && tokens[index].depth > first.depth);
    index = std::min(index + 1, tokens.size());
  }
  return {first.begin, tokens[index - 1].end()};
}

Range Guesses::findArgumentType(const Name &name) const {
  size_t index = find(name) + 2;
  return is(index - 1, ':') ? takeType(index) : Range();
}

llvm::SmallVector<Range> Guesses::findResultTypes(unsigned results) const {
  size_t start = 0;
  for (auto [index, token] : llvm::enumerate(tokens))
    if (token.depth == 0 && token.begin > statement.opName.begin &&
        (token.is(':') || token.text == "->" ||
         (start && (token.text == "to" || token.text == "into"))))
      start = index + 1;
  if (start == 0)
    return {};

  llvm::SmallVector<Range> types;
  for (size_t index = start + is(start, '(');; ++index) {
    Range type = takeType(index);
    if (type.empty())
      break;
    types.push_back(type);
    // Sizes may follow a type, as in `tensor<?xf32>{%size}`.
    if (is(index, '{'))
      while (index < tokens.size() && !is(index++, '}'))
        ;
    if (!is(index, ','))
      break;
  }
  if (types.size() < results)
    return {};
  return llvm::to_vector(llvm::ArrayRef(types).take_back(results));
}
