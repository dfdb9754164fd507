#include "server/ide/completion/Signature.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/completion/Cursor.h"

using namespace tlsp;
using llvm::ArrayRef;

static constexpr size_t maxPartSize = 200;

/// Cuts at the commas outside brackets. There is one more piece than commas.
static std::vector<ArrayRef<Token>> splitAtCommas(ArrayRef<Token> tokens) {
  std::vector<ArrayRef<Token>> pieces;
  size_t start = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (isOpener(tokens[i])) {
      i = findCloser(tokens, i);
    } else if (tokens[i].is(',')) {
      pieces.push_back(tokens.slice(start, i - start));
      start = i + 1;
    }
  }
  pieces.push_back(tokens.drop_front(start));
  return pieces;
}

/// Up to the attributes, location or body that follow a type.
static std::string spellPart(const Document &document, ArrayRef<Token> tokens) {
  size_t end = 0;
  while (end < tokens.size() && !tokens[end].is('{') &&
         tokens[end].text != "loc" && tokens[end].text != "attributes")
    end = (isOpener(tokens[end]) ? findCloser(tokens, end) : end) + 1;
  tokens = tokens.take_front(end);
  if (tokens.empty())
    return "";
  return squeeze(
      document.getText().slice(tokens.front().begin, tokens.back().end()),
      maxPartSize);
}

static void addParameter(Signature &signature, const std::string &text) {
  if (!signature.parameters.empty())
    signature.label += ", ";
  Offset begin = signature.label.size();
  signature.label += text;
  signature.parameters.push_back({begin, Offset(signature.label.size())});
}

Signature tlsp::getSignature(const Document &document, Statement &function) {
  Signature signature{"@" + getSymbolName(document, function) + "("};
  std::vector<Token> all = getOwnTokens(document, function);
  Offset nameEnd = getSymbol(function).getRange().end;
  ArrayRef<Token> tokens = ArrayRef(all).drop_while(
      [&](const Token &token) { return token.begin < nameEnd; });
  std::string results;
  if (!tokens.empty() && tokens.front().is('(')) {
    size_t close = findCloser(tokens, 0);
    for (ArrayRef<Token> parameter : splitAtCommas(tokens.slice(1, close - 1)))
      if (!parameter.empty())
        addParameter(signature, spellPart(document, parameter));
    if (close + 1 < tokens.size() && tokens[close + 1].text == "->")
      results = spellPart(document, tokens.drop_front(close + 2));
  } else if (auto generic =
                 mlir::dyn_cast_if_present<mlir::FunctionOpInterface>(
                     function.op);
             generic && !function.unverified) {
    for (mlir::Type type : generic.getArgumentTypes())
      addParameter(signature, spellBriefly(type));
    for (mlir::Type type : generic.getResultTypes())
      results += (results.empty() ? "" : ", ") + spellBriefly(type);
  }
  signature.label += results.empty() ? ")" : ") -> " + results;
  return signature;
}

Statement *tlsp::findCallee(const Document &document, Statement &call) {
  for (Name &name : call.names)
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Use)
      if (NameRef definition = document.findDefinition({&call, &name}))
        if (isFunction(document, *definition.statement))
          return definition.statement;
  return nullptr;
}

std::optional<Signature> tlsp::findCallSignature(const Document &document,
                                                 Offset offset) {
  Cursor cursor = readCursor(document, offset);
  if (!cursor.statement)
    return std::nullopt;
  ArrayRef<Token> tokens = cursor.before;
  llvm::SmallVector<size_t> open = findOpenBrackets(tokens);
  if (open.empty() || !tokens[open.front()].is('('))
    return std::nullopt;
  // Behind a colon, the brackets hold the call's types.
  size_t start = open.front();
  if (start > 0 && tokens[start - 1].text == "->")
    return std::nullopt;
  Statement *callee = findCallee(document, *cursor.statement);
  if (!callee)
    return std::nullopt;
  Signature signature = getSignature(document, *callee);
  signature.activeParameter =
      splitAtCommas(tokens.drop_front(start + 1)).size() - 1;
  return signature;
}
