#include "server/ide/Completion.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "server/ide/Cursor.h"
#include "server/ide/Facts.h"
#include "server/ide/OpDocs.h"
#include "server/ide/Signature.h"
#include "server/ide/Spelling.h"
#include "server/ide/Syntax.h"
#include "server/ide/Wanted.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;
using Kind = CompletionItem::Kind;

static constexpr size_t maxNames = 200, maxValuesRead = 1000,
                        maxDetailSize = 80;

static constexpr StringRef builtinTypes[] = {
    "tensor", "memref",   "vector", "index",   "f32",  "f16", "bf16", "f64",
    "i1",     "i8",       "i16",    "i32",     "i64",  "si8", "si16", "si32",
    "si64",   "ui8",      "ui16",   "ui32",    "ui64", "f80", "f128", "tf32",
    "f8E5M2", "f8E4M3FN", "tuple",  "complex", "none"};
static constexpr StringRef builtinAttributes[] = {
    "affine_map",     "affine_set", "array", "dense",
    "dense_resource", "false",      "loc",   "sparse",
    "strided",        "true",       "unit"};

static Body *getOuter(Body *body) { return body->owner->parent; }

namespace {
class Completer {
public:
  Completer(const Document &document, Offset offset)
      : document(document), context(document.getWorkspace().context),
        cursor(readCursor(document, offset)), result{cursor.word} {}

  Completions run() {
    if (cursor.inString && isInGenericOpName())
      addOps(/*generic=*/true);
    else if (!cursor.inComment && !cursor.inString)
      addAll();
    return std::move(result);
  }

private:
  void addAll() {
    switch (cursor.typed.empty() ? 0 : cursor.typed.front()) {
    case '%':
      return startsStatement() ? void() : addValues();
    case '^':
      return addBlocks();
    case '@':
      return addSymbols();
    case '#':
    case '!':
      addAliases(cursor.typed.front());
      return addDialects(cursor.typed.take_front(1));
    default:
      return isAtOpName() ? addOps(/*generic=*/false) : addExpected();
    }
  }

  bool add(Kind kind, StringRef label, std::string detail = "") {
    if (!label.starts_with(cursor.typed) || !labels.insert(label).second)
      return false;
    result.items.push_back({kind, label.str(), std::move(detail)});
    return true;
  }

  /// Once true, the list is marked as cut short.
  bool isFull() {
    bool full = result.items.size() >= maxNames;
    result.isIncomplete |= full;
    return full;
  }

  /// Only result names come before the word.
  bool startsStatement() const {
    return llvm::all_of(cursor.before, [](const Token &token) {
      return token.kind == TokenKind::Value || token.is(',') || token.is(':') ||
             token.kind == TokenKind::Number;
    });
  }

  bool isAtOpName() const {
    ArrayRef<Token> tokens = cursor.before;
    return tokens.empty() ||
           (tokens.front().kind == TokenKind::Value && tokens.back().is('=') &&
            llvm::count_if(tokens, [](auto &t) { return t.is('='); }) == 1);
  }

  bool isInGenericOpName() const {
    StringRef before = document.getText().take_front(cursor.word.begin);
    return before.ends_with("\"") && isAtOpName();
  }

  void addOp(StringRef label, StringRef name) {
    if (!labels.insert(label).second)
      return;
    const OpDoc *doc = findOpDoc(name);
    result.items.push_back(
        {Kind::Op, label.str(), doc ? doc->summary.str() : "", name.str()});
  }

  void addOps(bool generic) {
    auto [dialect, mnemonic] = cursor.typed.split('.');
    if (cursor.typed.contains('.') && addOpsOf(dialect, mnemonic))
      return;
    if (!generic)
      for (mlir::OperationName op :
           getRegisteredOps(cursor.body->defaultDialect))
        if (op.stripDialect().starts_with(cursor.typed))
          addOp(op.stripDialect(), op.getStringRef());
    addDialects("");
    addOpsOfFile();
    // `matm` finds `linalg.matmul`, among the dialects that are in use.
    constexpr size_t minSize = 3;
    if (cursor.typed.size() >= minSize)
      for (mlir::OperationName op : context.getRegisteredOperations())
        if (op.stripDialect().starts_with(cursor.typed) &&
            !isOurs(op.getDialectNamespace()))
          addOp(op.getStringRef(), op.getStringRef());
    result.isIncomplete = true;
  }

  static bool isOurs(StringRef dialect) {
    return dialect == "tlsp" || dialect.starts_with("tlsp_");
  }

  /// By name. MLIR's own look-up by dialect misses most of them.
  std::vector<mlir::OperationName> getRegisteredOps(StringRef dialect) {
    std::vector<mlir::OperationName> ops;
    if (dialect.empty() || isOurs(dialect) ||
        !context.getOrLoadDialect(dialect))
      return ops;
    for (mlir::OperationName op : context.getRegisteredOperations())
      if (op.getDialectNamespace() == dialect)
        ops.push_back(op);
    llvm::sort(ops, [](mlir::OperationName a, mlir::OperationName b) {
      return a.getStringRef() < b.getStringRef();
    });
    return ops;
  }

  /// Those that start with `part` come first, then those that hold it.
  bool addOpsOf(StringRef dialect, StringRef part) {
    std::vector<mlir::OperationName> ops = getRegisteredOps(dialect);
    for (bool atStart : {true, false})
      for (mlir::OperationName op : ops)
        if (atStart ? op.stripDialect().starts_with(part)
                    : op.stripDialect().contains(part))
          addOp(op.getStringRef(), op.getStringRef());
    return !ops.empty();
  }

  /// All that is known of an unknown dialect is how this section uses it.
  void addOpsOfFile() {
    bool isUnknown = cursor.typed.contains('.');
    for (const auto &dialect : document.getUnknownDialects())
      add(Kind::Dialect, dialect.name, "not loaded");
    if (!isUnknown)
      return;
    cursor.body->owner->getSection().walk([&](Statement &statement) {
      if (statement.state == Statement::State::Foreign &&
          !statement.getOpNameRange().touches(cursor.word))
        add(Kind::Op,
            statement.getOpNameRange().in(document.getText()).trim('"'));
    });
  }

  void addDialects(StringRef sigil) {
    std::vector<StringRef> names = context.getAvailableDialects();
    for (mlir::Dialect *dialect : context.getLoadedDialects())
      names.push_back(dialect->getNamespace());
    for (StringRef name : names)
      if (!isOurs(name))
        add(Kind::Dialect, (sigil + name).str(), "dialect");
  }

  /// Visits the names that define values in scope, nearest first, while `visit`
  /// gives true.
  void forEachValueInScope(llvm::function_ref<bool(NameRef)> visit) {
    auto visitAll = [&](Statement &statement, Name::Role role) {
      return llvm::all_of(statement.names, [&](Name &name) {
        return name.role != role || visit({&statement, &name});
      });
    };
    for (Body *body = cursor.body; body; body = getOuter(body)) {
      for (size_t i = body->countUpTo(cursor.word.begin); i-- > 0;) {
        Statement &statement = *body->statements[i];
        bool isLabel = statement.kind == Statement::Kind::Label;
        if (&statement == cursor.statement ||
            (!statement.bodies.empty() &&
             statement.getRange().contains(cursor.word.begin)))
          continue;
        if (!visitAll(statement,
                      isLabel ? Name::Role::Argument : Name::Role::Result))
          return;
      }
      mlir::Operation *op = body->owner->op;
      if (!visitAll(*body->owner, Name::Role::Argument) ||
          (op && op->hasTrait<mlir::OpTrait::IsIsolatedFromAbove>()))
        return;
    }
  }

  void addValues() {
    std::vector<mlir::Value> values;
    StringRef stem = cursor.typed.split('#').first;
    forEachValueInScope([&](NameRef name) {
      if (getText(document, name).starts_with(stem))
        llvm::append_range(values, getValues(name));
      result.isIncomplete = values.size() >= maxValuesRead;
      return !result.isIncomplete;
    });
    OperandFit fit(document, cursor);
    for (bool fits : {true, false})
      for (mlir::Value value : values)
        if (fit.accepts(value.getType()) == fits && !isFull())
          add(Kind::Value, document.getSpelling(value),
              spellOnce(value.getType()));
  }

  const std::string &spellOnce(mlir::Type type) {
    std::string &spelling = spellings[type];
    if (spelling.empty())
      spelling = spellBriefly(type);
    return spelling;
  }

  void addBlocks() {
    for (const auto &statement : cursor.body->statements)
      if (statement->kind == Statement::Kind::Label &&
          statement.get() != cursor.statement && !isFull())
        add(Kind::Block,
            getText(document, {statement.get(), &statement->names.front()}),
            getHeadline(document, *statement));
  }

  void addSymbolsOf(Body &body) {
    for (const auto &statement : body.statements) {
      NameRef symbol = getSymbol(*statement);
      if (!symbol || statement.get() == cursor.statement)
        continue;
      StringRef text = getText(document, symbol);
      if (isFull())
        return;
      if (add(Kind::Symbol,
              text.starts_with("@") ? text.str() : "@" + text.str()))
        result.items.back().detail =
            isFunction(document, *statement)
                ? getSignature(document, *statement).label
                : document.getFullOpName(*statement);
    }
  }

  void addSymbols() {
    ArrayRef<Token> tokens = cursor.before;
    if (tokens.size() > 2 && tokens.back().is(':') &&
        tokens.end()[-2].is(':')) {
      NameRef outer = document.getNameAt(tokens.end()[-3].begin);
      if (NameRef table = outer ? document.findDefinition(outer) : NameRef())
        for (const auto &body : table.statement->bodies)
          addSymbolsOf(*body);
      return;
    }
    // A function's own body is long, and defines none.
    for (Body *body = cursor.body; body; body = getOuter(body))
      if (!isFunction(document, *body->owner))
        addSymbolsOf(*body);
  }

  void addAliases(char sigil) {
    for (Statement *alias :
         document.getAliases(cursor.body->owner->getSection())) {
      StringRef name = getText(document, {alias, &alias->names.front()});
      if (name.front() != sigil || alias == cursor.statement)
        continue;
      if (isFull())
        return;
      if (add(sigil == '!' ? Kind::Type : Kind::Attribute, name))
        result.items.back().detail = shorten(
            StringRef(getHeadline(document, *alias)).split('=').second.ltrim(),
            maxDetailSize);
    }
  }

  /// What the text has settled already: the operands' types, all and each.
  void addOperandTypes() {
    if (Statement *callee = findCallee(document, *cursor.statement))
      if (auto type =
              callee->op ? callee->op->getAttr("function_type") : nullptr)
        add(Kind::Type, spellBriefly(type), "the callee's type");
    std::vector<std::string> all;
    for (mlir::Value value : findOperandsBeforeColon(document, cursor)) {
      all.push_back(spellOnce(value.getType()));
      add(Kind::Type, all.back(), "type of " + document.getSpelling(value));
    }
    if (all.size() > 1)
      add(Kind::Type, llvm::join(all, ", "), "the operands' types");
    // What had to be cut short is no type.
    llvm::erase_if(result.items, [](const CompletionItem &item) {
      return StringRef(item.label).contains("…");
    });
  }

  void addExpected() {
    if (!cursor.typed.empty() && llvm::isDigit(cursor.typed.front()))
      return;
    const Token &last = cursor.before.back();
    // Where the last token tells, the answer needs no fork.
    Wanted expected = last.is(':') || last.text == "->"
                          ? Wanted{.type = true}
                          : askParser(document, cursor);
    if (last.is(':'))
      addOperandTypes();
    bool wantsType = expected.type || (!expected.isKnown && last.text == "to");
    if (cursor.typed.empty() &&
        (expected.value || (!expected.isKnown && !wantsType && !last.is('='))))
      addValues();
    for (const std::string &keyword : expected.keywords)
      add(Kind::Keyword, keyword);
    if (expected.attribute || (!expected.isKnown && last.is('='))) {
      addAliases('#');
      for (StringRef name : builtinAttributes)
        add(Kind::Attribute, name, "builtin attribute");
      addDialects("#");
    }
    if (wantsType) {
      addAliases('!');
      for (StringRef name : builtinTypes)
        add(Kind::Type, name, "builtin type");
      addDialects("!");
    }
  }

  const Document &document;
  mlir::MLIRContext &context;
  Cursor cursor;
  Completions result;
  llvm::StringSet<> labels;
  llvm::DenseMap<mlir::Type, std::string> spellings;
};
} // namespace

Completions tlsp::complete(const Document &document, Offset offset) {
  return Completer(document, offset).run();
}
