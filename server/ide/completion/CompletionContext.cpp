#include "server/ide/completion/CompletionContext.h"
#include "dialect/ir/Foreign.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/CodeComplete.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/completion/Signature.h"
#include "server/ide/hover/OpDocs.h"
#include "server/model/parse/Prototype.h"
#include "server/process/Supervisor.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;
using mlir::Type;

/// A longer statement holds data, and is not worth a parse for each key.
static constexpr size_t maxStatementSize = 16 << 10;

namespace {
struct Listener : mlir::AsmParserCodeCompleteContext {
  using AttributeAliases = llvm::StringMap<mlir::Attribute>;
  using TypeAliases = llvm::StringMap<Type>;

  explicit Listener(const char *at)
      : AsmParserCodeCompleteContext(llvm::SMLoc::getFromPointer(at)) {}

  void completeExpectedTokens(ArrayRef<StringRef> tokens, bool) override {
    for (StringRef token : tokens)
      expected.keywords.push_back(token.str());
    expected.isKnown = true;
  }
  void completeAttribute(const AttributeAliases &) override {
    expected.isKnown = expected.attribute = true;
  }
  void completeType(const TypeAliases &) override {
    expected.isKnown = expected.type = true;
  }
  void appendSSAValueCompletion(StringRef, std::string) override {
    expected.isKnown = expected.value = true;
  }
  void completeDialectName(StringRef) override {}
  void completeOperationName(StringRef) override {}
  void appendBlockCompletion(StringRef) override {}
  void completeDialectAttributeOrAlias(const AttributeAliases &) override {}
  void completeDialectTypeOrAlias(const TypeAliases &) override {}

  CompletionContext expected;
};
} // namespace

/// The statement up to the word, in a form that needs no other text.
static std::string spellAlone(const Document &document, const Cursor &cursor,
                              DirectSpelling &direct) {
  Statement &statement = *cursor.statement;
  std::string text;
  Offset end = cursor.before.front().begin;
  for (const Token &token : cursor.before) {
    if (std::exchange(end, token.end()) != token.begin)
      text += ' ';
    bool isAlias =
        token.kind == TokenKind::Attribute || token.kind == TokenKind::Type;
    NameRef alias =
        isAlias ? document.lookup(statement, token.text) : NameRef();
    const Prototype *prototype =
        alias ? alias.statement->prototype.get() : nullptr;
    if (prototype && prototype->value && alias.statement != &statement)
      text +=
          token.kind == TokenKind::Attribute
              ? direct.of(prototype->value)
              : direct.of(
                    mlir::cast<mlir::TypeAttr>(prototype->value).getValue());
    else if (token.range() == statement.getOpNameRange() &&
             token.kind == TokenKind::Word)
      text += document.getFullOpName(statement);
    else
      text += token.text;
  }
  return end == cursor.word.begin ? text : text + ' ';
}

namespace {
struct Parse {
  CompletionContext expected;
  /// It found nothing wrong before the end of the text.
  bool reachesEnd = true;
};
} // namespace

static Parse runParser(mlir::MLIRContext &context, StringRef line) {
  // The parser shows that it wants a value by listing those in scope.
  std::string text =
      ("%tlsp.any = \"tlsp.stand_in\"() : () -> none\n" + line + "\n").str();
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), {});
  Listener listener(&text.back());
  bool reachesEnd = true;
  mlir::ScopedDiagnosticHandler quiet(&context, [&](mlir::Diagnostic &error) {
    auto at = mlir::dyn_cast<mlir::FileLineColLoc>(error.getLocation());
    if (at && at.getLine() == 2 && at.getColumn() <= line.rtrim().size())
      reachesEnd = false;
  });
  mlir::Block block;
  (void)mlir::parseAsmSourceFile(
      sources, &block, mlir::ParserConfig(&context, false), nullptr, &listener);
  return {std::move(listener.expected), reachesEnd};
}

namespace {
/// The first byte of a message from the fork.
enum Tag : char { Keyword = 'k', Flags = 'f', Rejected = 'r' };
} // namespace

static void readAnswer(StringRef message, CompletionContext &expected) {
  StringRef rest = message.drop_front();
  if (message.front() == Keyword) {
    expected.keywords.push_back(rest.str());
  } else if (message.front() == Rejected) {
    expected.rejected.insert(rest);
  } else {
    expected.isKnown = rest[0];
    expected.value = rest[1];
    expected.type = rest[2];
    expected.attribute = rest[3];
  }
}

/// MLIR's parser dies of many a half-typed statement, so it runs in a fork.
/// What that sent before it died still holds.
CompletionContext tlsp::askParser(const Document &document,
                                  const Cursor &cursor,
                                  ArrayRef<std::string> trials) {
  constexpr uint32_t allowedMs = 1000;
  Statement &statement = *cursor.statement;
  if (cursor.word.begin - statement.getBegin() > maxStatementSize ||
      statement.state == Statement::State::Foreign)
    return {};
  Watch watch;
  auto ask = [&](Channel &parent) {
    Watch::Task task(watch, Phase::Parse, 0, allowedMs);
    mlir::MLIRContext &context = document.getWorkspace().context;
    DirectSpelling direct;
    std::string start = spellAlone(document, cursor, direct);
    CompletionContext found = runParser(context, start).expected;
    for (const std::string &keyword : found.keywords)
      parent.send(char(Keyword) + keyword);
    parent.send(std::string{Flags, found.isKnown, found.value, found.type,
                            found.attribute});
    for (const std::string &trial : trials)
      if (found.isKnown && !runParser(context, start + trial + " ").reachesEnd)
        parent.send(char(Rejected) + trial);
  };
  Supervisor fork(watch);
  llvm::consumeError(fork.start(ask, /*memoryLimit=*/0));
  CompletionContext expected;
  while (fork.getChild() && !fork.findDeath()) {
    Supervisor::waitForAny(&fork);
    while (std::optional<std::string> message = fork.receive())
      readAnswer(*message, expected);
  }
  return expected;
}

/// Whether a colon leads to the cursor, in its brackets or those around them.
static bool isAmongTypes(const Cursor &cursor) {
  OpenBrackets open;
  // The fewest brackets around a colon that is not closed off yet.
  size_t colonDepth = SIZE_MAX;
  for (const Token &token : cursor.before) {
    open.pass(token);
    if (open.size() < colonDepth)
      colonDepth = SIZE_MAX;
    if (token.begin >= cursor.statement->getOpNameRange().end &&
        (token.is(':') || token.text == "->"))
      colonDepth = std::min(colonDepth, open.size());
  }
  return colonDepth != SIZE_MAX;
}

CompletionContext tlsp::guessContext(const Cursor &cursor) {
  ArrayRef<Token> tokens = cursor.before;
  bool inAttribute = false;
  for (size_t index : findOpenBrackets(tokens)) {
    StringRef head = index ? tokens[index - 1].text : "";
    if (head.starts_with("affine_") || head == "loc")
      return {};
    inAttribute |= tokens[index].is('<') || tokens[index].is('{');
  }
  const Token &last = tokens.back();
  if (last.is(':') || last.text == "->" || last.text == "to")
    return {.type = true};
  if (last.is('='))
    return {.attribute = true};
  if (inAttribute || !(last.is(',') || isOpener(last) ||
                       last.range() == cursor.statement->getOpNameRange()))
    return {};
  bool isType = isAmongTypes(cursor);
  return {.value = !isType, .type = isType};
}

/// The value tokens behind the op's name.
static llvm::SmallVector<Token> getOperandTokens(const Statement &statement,
                                                 ArrayRef<Token> tokens) {
  Offset nameEnd = statement.getOpNameRange().end;
  return llvm::filter_to_vector(tokens, [&](const Token &token) {
    return token.kind == TokenKind::Value && token.begin >= nameEnd;
  });
}

static mlir::Value findTypedValue(const Document &document,
                                  const Token &token) {
  NameRef name = document.getNameAt(token.begin);
  mlir::Value value = name ? document.getValue(name) : nullptr;
  if (!value || !Document::getDefinition(value) ||
      mlir::isa<mlir::NoneType>(value.getType()))
    return nullptr;
  return value;
}

llvm::SmallVector<mlir::Value>
tlsp::findOperandsBeforeColon(const Document &document, const Cursor &cursor) {
  ArrayRef<Token> tokens = cursor.before;
  if (llvm::SmallVector<size_t> open = findOpenBrackets(tokens); !open.empty())
    tokens = tokens.drop_front(open.back());
  llvm::SmallVector<mlir::Value> values;
  for (const Token &token : getOperandTokens(*cursor.statement, tokens))
    if (mlir::Value value = findTypedValue(document, token))
      values.push_back(value);
  return values;
}

/// The type that the rest of the statement demands, if all of that is there.
static Type findWrittenType(const Document &document, const Cursor &cursor) {
  constexpr StringRef probe = "%tlsp.probe";
  Range whole = cursor.statement->getRange();
  // A value where the text has none could crash the parser.
  if (whole.size() > maxStatementSize || !whole.contains(cursor.word) ||
      !cursor.word.in(document.getText()).starts_with("%"))
    return nullptr;
  StringRef text = document.getText();
  Document::Parsed parsed = document.parseDetached(
      (text.slice(whole.begin, cursor.word.begin) + probe + " " +
       text.slice(cursor.word.end, whole.end))
          .str(),
      *cursor.body);
  const Prototype *prototype =
      parsed.statement ? parsed.statement->prototype.get() : nullptr;
  if (!prototype || !prototype->op)
    return nullptr;
  for (auto [input, name] : llvm::enumerate(prototype->inputs))
    if (parsed.statement->names[name].id == getNameId(probe))
      return const_cast<mlir::Block &>(prototype->storage)
          .getArgument(input)
          .getType();
  return nullptr;
}

static mlir::FunctionOpInterface asFunction(Statement *statement) {
  return statement && !statement->unverified
             ? mlir::dyn_cast_if_present<mlir::FunctionOpInterface>(
                   statement->op)
             : nullptr;
}

/// The operands' types that a callee or the op around a terminator declares.
static mlir::TypeRange findDeclaredTypes(const Document &document,
                                         Statement &statement, StringRef name) {
  if (auto callee = asFunction(findCallee(document, statement)))
    return callee.getArgumentTypes();
  Statement &parent = *statement.getParent();
  if (auto function = asFunction(&parent); function && name.ends_with("return"))
    return function.getResultTypes();
  if (name.ends_with("yield") && parent.op)
    return parent.op->getResultTypes();
  return {};
}

/// A variadic operand takes all that come after it.
static StringRef findConstraint(const OpDoc &doc, size_t index) {
  StringRef constraint;
  for (StringRef line : llvm::split(doc.operands.trim(), '\n')) {
    constraint = line.split(": ").second;
    if (index-- == 0 || constraint.starts_with("variadic"))
      break;
  }
  return constraint;
}

OperandFit::OperandFit(const Document &document, const Cursor &cursor) {
  Statement &statement = *cursor.statement;
  if (statement.kind != Statement::Kind::Op ||
      (exact = findWrittenType(document, cursor)))
    return;
  std::string name = document.getFullOpName(statement);
  llvm::SmallVector<Token> earlier = getOperandTokens(statement, cursor.before);
  mlir::TypeRange declared = findDeclaredTypes(document, statement, name);
  auto op = mlir::RegisteredOperationName::lookup(
      name, &document.getWorkspace().context);
  llvm::SmallVector<size_t> open = findOpenBrackets(cursor.before);
  if (earlier.size() < declared.size()) {
    exact = declared[earlier.size()];
  } else if (!open.empty() && cursor.before[open.back()].is('[')) {
    constraint = "index";
  } else if (op && !earlier.empty() &&
             (op->hasTrait<mlir::OpTrait::SameOperandsAndResultType>() ||
              op->hasTrait<mlir::OpTrait::SameTypeOperands>())) {
    if (mlir::Value first = findTypedValue(document, earlier.front()))
      exact = first.getType();
  } else if (const OpDoc *doc = findOpDoc(name)) {
    constraint = findConstraint(*doc, earlier.size());
  }
}

bool OperandFit::accepts(Type type) const {
  if (exact)
    return type == exact;
  auto says = [&](StringRef word) {
    return constraint.contains_insensitive(word);
  };
  if (says("tensor") || says("memref") || says("vector") || says("shaped"))
    return (says("tensor") && mlir::isa<mlir::TensorType>(type)) ||
           (says("memref") && mlir::isa<mlir::BaseMemRefType>(type)) ||
           (says("vector") && mlir::isa<mlir::VectorType>(type)) ||
           (says("shaped") && mlir::isa<mlir::ShapedType>(type));
  Type element = says("-like") ? mlir::getElementTypeOrSelf(type) : type;
  if (says("1-bit") || says("bool"))
    return element.isInteger(1);
  return (says("float") && mlir::isa<mlir::FloatType>(element)) ||
         (says("integer") && element.isIntOrIndex()) ||
         (says("index") && element.isIndex());
}
