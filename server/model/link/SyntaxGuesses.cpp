#include "server/model/link/SyntaxGuesses.h"

using namespace tlsp;

size_t SyntaxGuesses::find(const Name &name) const {
  return llvm::partition_point(tokens,
                               [&](const Token &token) {
                                 return token.begin < name.range.begin;
                               }) -
         tokens.begin();
}

size_t SyntaxGuesses::findOpener(size_t index) const {
  if (openers.empty()) {
    llvm::SmallVector<size_t> open;
    for (auto [at, token] : llvm::enumerate(tokens)) {
      open.resize(token.depth, at - 1);
      openers.push_back(open.empty() ? tokens.size() : open.back());
    }
  }
  return index < tokens.size() ? openers[index] : tokens.size();
}

/// `%name:` in `op @symbol(...)`.
bool SyntaxGuesses::isParameter(size_t index) const {
  size_t open = findOpener(index);
  return statement.opName.begin == 0 && is(index + 1, ':') && is(open, '(') &&
         open > 0 && tokens[open - 1].kind == TokenKind::Symbol;
}

bool SyntaxGuesses::isInAngles(const Name &name) const {
  size_t index = find(name);
  while (index < tokens.size() && !is(index, '<'))
    index = findOpener(index);
  return index < tokens.size();
}

void SyntaxGuesses::findDefinable() const {
  // Backwards, as what follows a name tells.
  size_t firstSymbol = llvm::find_if(tokens,
                                     [](const Token &token) {
                                       return token.kind == TokenKind::Symbol;
                                     }) -
                       tokens.begin();
  size_t listEnd = 0;
  bool precedesRegion = false;
  llvm::SmallDenseSet<size_t> typedLists;
  auto findOutermost = [&](size_t index) {
    while (findOpener(index) < tokens.size())
      index = findOpener(index);
    return index;
  };
  for (size_t index = tokens.size(); index-- > 1;) {
    const OwnToken &token = tokens[index];
    // A region that is empty, or that we did not take for one.
    precedesRegion |=
        token.is('{') && !is(index + 2, '=') &&
        (is(index + 1, '}') || !(is(index + 2, '}') || is(index + 2, ',')));
    // The arguments of a declaration, which gives their types in its list.
    if (token.is(':') && statement.opName.begin == 0 && index > firstSymbol &&
        is(findOutermost(index), '('))
      typedLists.insert(findOutermost(index));
    if (token.kind != TokenKind::Value || token.begin < statement.opName.end)
      continue;
    if (!is(index + 1, ',') || index + 2 == tokens.size() ||
        tokens[index + 2].kind != TokenKind::Value)
      listEnd = index + 1;
    size_t open = findOpener(index);
    // Behind an arrow, a name only ties a result to an operand.
    if (precedesRegion || is(index + 1, '=') ||
        tokens[index - 1].text == "as" || tokens[index - 1].text == "->" ||
        (is(open, '{') && (is(listEnd, '=') || is(listEnd, ':'))) ||
        (is(index + 1, ':') && findOpener(open) < tokens.size()) ||
        typedLists.contains(findOutermost(index)))
      definable->insert(getNameId(token.text));
  }
}

bool SyntaxGuesses::mayDefine(const Name &name) const {
  if (!definable) {
    definable.emplace();
    findDefinable();
  }
  return definable->contains(name.id) || isInAngles(name);
}

bool SyntaxGuesses::isFunctionArgument(const Name &name) const {
  size_t index = find(name), end = index + 2;
  return isParameter(index) && (is(index - 1, '(') || is(index - 1, ',')) &&
         !takeType(end).empty() && end < tokens.size() &&
         (is(end, ',') || is(end, ')') || is(end, '{') ||
          tokens[end].text == "loc");
}

bool SyntaxGuesses::shadows(const Name &name) const {
  size_t index = find(name);
  if (index == 0 || index >= tokens.size())
    return false;
  // `(%state = %initial)`, and `%outer as %inner`.
  if (is(index + 1, '=') || tokens[index - 1].text == "as")
    return true;
  if (!is(index + 1, ':'))
    return false;
  // A list of arguments: `= (%a: type, ...)`, or `@name(%a: type, ...)`.
  size_t open = findOpener(index);
  return (is(open, '(') && is(open - 1, '=')) || isParameter(index);
}

Range SyntaxGuesses::takeType(size_t &index) const {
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

llvm::SmallVector<Range> SyntaxGuesses::findReturnedTypes() const {
  size_t index = 1, names = 0;
  for (; index < tokens.size() && tokens[index].kind == TokenKind::Value;
       index += 2)
    if (++names; !is(index + 1, ','))
      break;
  if (!names || !is(++index, ':'))
    return {};
  llvm::SmallVector<Range> types;
  do
    types.push_back(takeType(++index));
  while (is(index, ','));
  bool isWhole = index == tokens.size() || tokens[index].text == "loc";
  if (!isWhole || types.size() != names || llvm::is_contained(types, Range()))
    return {};
  return types;
}

llvm::SmallVector<Range> SyntaxGuesses::findFunctionResultTypes() const {
  size_t index = 1;
  while (index < tokens.size() && tokens[index].kind == TokenKind::Word)
    ++index;
  if (statement.opName.begin || !is(index + 1, '(') ||
      tokens[index].kind != TokenKind::Symbol)
    return {};
  index = findCloser(tokens, index + 1) + 1;
  if (index >= tokens.size() || tokens[index].text != "->")
    return {};
  bool isList = is(index + 1, '(');
  index += isList;
  llvm::SmallVector<Range> types;
  do {
    types.push_back(takeType(++index));
    if (isList && is(index, '{'))
      index = findCloser(tokens, index) + 1;
  } while (isList && is(index, ','));
  if ((isList && !is(index, ')')) || llvm::is_contained(types, Range()))
    return {};
  return types;
}

Range SyntaxGuesses::findArgumentType(const Name &name) const {
  size_t index = find(name) + 2;
  return is(index - 1, ':') ? takeType(index) : Range();
}

llvm::SmallVector<Range>
SyntaxGuesses::findResultTypes(unsigned results) const {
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

SyntaxGuesses::SpelledTypes SyntaxGuesses::findSpelledTypes() const {
  auto isColon = [&](const OwnToken &token) {
    return token.depth == 0 && token.is(':') &&
           token.begin > statement.opName.begin;
  };
  if (llvm::count_if(tokens, isColon) != 1)
    return {};
  size_t index = llvm::find_if(tokens, isColon) - tokens.begin();
  // With regions, only a function type behind them is sure to be the op's own.
  bool hasBodies = !statement.bodies.empty();
  if (hasBodies && (tokens[index].begin < statement.bodies.back()->range.end ||
                    !is(index + 1, '(')))
    return {};
  auto takeList = [&] {
    bool isList = is(index + 1, '(');
    index += isList;
    llvm::SmallVector<Range> types;
    do
      types.push_back(takeType(++index));
    while (is(index, ','));
    index += isList && is(index, ')');
    llvm::erase(types, Range());
    return types;
  };
  llvm::SmallVector<Range> types = takeList();
  if (index >= tokens.size() || tokens[index].text != "->")
    return {};
  SpelledTypes spelled{.results = takeList()};
  unsigned results = 0;
  for (const Name &name : statement.names)
    if (name.role == Name::Role::Result)
      results += name.number;
    else if (name.kind == Name::Kind::Value &&
             !(hasBodies && is(find(name) + 1, ':')))
      spelled.operands.push_back({&name, {}});
  if (types.empty() || spelled.operands.size() != types.size() ||
      spelled.results.size() != results ||
      (index < tokens.size() && tokens[index].text != "loc"))
    return {};
  for (auto [operand, type] : llvm::zip(spelled.operands, types))
    operand.second = type;
  return spelled;
}
