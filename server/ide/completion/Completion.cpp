#include "server/ide/completion/Completion.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/completion/CompletionContext.h"
#include "server/ide/completion/Cursor.h"
#include "server/ide/completion/Signature.h"
#include "server/ide/hover/OpDocs.h"
#include "server/ide/hover/UnitFacts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Regex.h"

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
    auto whole = llvm::find_if(result.items, [&](const CompletionItem &item) {
      return item.label == cursor.typed;
    });
    if (whole != result.items.end())
      std::rotate(result.items.begin(), whole, whole + 1);
    if (cursor.endsTyping && (whole != result.items.end() || isWhole()))
      return {cursor.word};
    result.needsSpace = touchesToken() && !isOpener(cursor.before.back());
    return std::move(result);
  }

private:
  bool touchesToken() const {
    return cursor.typed.empty() && !cursor.before.empty() &&
           cursor.before.back().end() == cursor.word.begin;
  }

  /// Whether the word means something as it stands, though it is not listed.
  bool isWhole() const {
    if (cursor.typed.empty())
      return false;
    // A numbered block is often defined further down.
    if (cursor.typed.front() == '^' && llvm::isDigit(cursor.typed.back()))
      return true;
    NameRef name = document.getNameAt(cursor.word.begin);
    if (name && name.getRange() == cursor.word)
      return name.name->role == Name::Role::Use &&
             document.findDefinition(name);
    // An unknown op may let the ops in its body go without their dialect.
    if (cursor.body->owner->state == Statement::State::Foreign &&
        llvm::any_of(result.items, [&](const CompletionItem &item) {
          return StringRef(item.opName).split('.').second == cursor.typed;
        }))
      return true;
    static const llvm::Regex scalar("^([su]?i[0-9]+|f[468]E[0-9]M[0-9].*)$");
    return scalar.match(cursor.typed) ||
           (llvm::isAlpha(cursor.typed.front()) && cursor.statement &&
            cursor.statement->state == Statement::State::Parsed);
  }

  void addAll() {
    char sigil = cursor.typed.empty() ? 0 : cursor.typed.front();
    if (cursor.endsLine && cursor.typed.empty() && cursor.word.begin > 0 &&
        !llvm::isSpace(document.getText()[cursor.word.begin - 1]))
      return;
    if (sigil == '^') {
      if (!cursor.before.empty())
        addBlocks();
      return addMissingBlocks();
    }
    if (cursor.isAtOpName() && !StringRef("%@#!").contains(sigil))
      return addOps(/*generic=*/false);
    if (cursor.isAtOpName() || definesName(document, cursor))
      return;
    switch (sigil) {
    case '%':
      return addValues();
    case '@':
      return addSymbols();
    case '#':
    case '!':
      addAliases(cursor.typed.front());
      return addDialects(cursor.typed.take_front(1));
    default:
      return addExpected();
    }
  }

  bool add(Kind kind, StringRef label, std::string detail = "") {
    if (!label.starts_with(cursor.typed) || !labels.insert(label).second)
      return false;
    result.items.push_back({kind, label.str(), std::move(detail)});
    return true;
  }

  bool isFull() const { return result.items.size() >= maxNames; }

  bool isInGenericOpName() const {
    StringRef before = document.getText().take_front(cursor.word.begin);
    return before.ends_with("\"") && cursor.isAtOpName();
  }

  void addOp(StringRef label, StringRef name) {
    if (!labels.insert(label).second)
      return;
    const OpDoc *doc = findOpDoc(name);
    result.items.push_back({Kind::Op, label.str(),
                            doc ? Markup().convert(doc->summary) : "",
                            name.str()});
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
    for (const auto &dialect : document.getUnchecked())
      if (dialect.doubt == Doubt::UnknownOp)
        add(Kind::Dialect, dialect.dialect, "not loaded");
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
      return values.size() < maxValuesRead;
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
    // No branch may go to the first block.
    for (const auto &statement : cursor.body->statements)
      if (statement->kind == Statement::Kind::Label &&
          statement != cursor.body->statements.front() && !isFull())
        add(Kind::Block,
            getText(document, {statement.get(), &statement->names.front()}),
            getHeadline(document, *statement));
  }

  /// Those that another branch names and no other label defines.
  void addMissingBlocks() {
    for (const auto &statement : cursor.body->statements)
      for (Name &name : statement->names) {
        NameRef use{statement.get(), &name};
        if (name.kind != Name::Kind::Block || name.role != Name::Role::Use ||
            use.getRange() == cursor.word)
          continue;
        NameRef definition = document.findDefinition(use);
        if ((!definition || definition.getRange() == cursor.word) && !isFull())
          add(Kind::Block, getText(document, use), "not yet defined");
      }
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

  /// Adds what the text has settled already, if the op's parser takes it: the
  /// operands' types, all and each. Gives what else the parser would take.
  CompletionContext addOperandTypes() {
    llvm::SmallVector<mlir::Value> operands =
        findOperandsBeforeColon(document, cursor);
    auto types = llvm::map_to_vector(operands, [&](mlir::Value value) {
      return spellOnce(value.getType());
    });
    std::string list = llvm::join(types, ", "), inputs = "(" + list + ") -> ";
    std::string first = types.empty() ? "" : types.front() + ", ";
    Statement *callee = findCallee(document, *cursor.statement);
    mlir::Attribute declared =
        callee && callee->op ? callee->op->getAttr("function_type") : nullptr;
    std::string called = declared ? spellBriefly(declared) : "";

    std::vector<std::string> trials{"index", inputs + "()", inputs + "index",
                                    called,  list,          first};
    for (const std::string &type : types)
      if (!llvm::is_contained(trials, type))
        trials.push_back(type);
    CompletionContext expected = askParser(document, cursor, trials);
    auto parses = [&](StringRef text) {
      return !expected.rejected.count(text);
    };
    auto offer = [&](StringRef type, std::string detail) {
      // What had to be cut short is no type.
      if (!type.empty() && !type.contains("…"))
        add(Kind::Type, type, std::move(detail));
    };

    if (parses(called))
      offer(called, "the callee's type");
    bool endsOp = findOpenBrackets(cursor.before).empty();
    Range name = cursor.statement->getOpNameRange();
    bool isGeneric = endsOp && name.in(document.getText()).starts_with("\"");
    // A parser that takes any type takes a function's too, only to fail later.
    if (isGeneric || (!parses("index") &&
                      (parses(inputs + "()") || parses(inputs + "index")))) {
      offer(inputs, "the operands' types");
      return {.isKnown = true};
    }
    if (!endsOp && types.size() > 1)
      offer(list, "the operands' types");
    for (auto [value, type] : llvm::zip(operands, types))
      if (parses(type))
        offer(type, "type of " + document.getSpelling(value));
    if (parses(list))
      offer(list, "the operands' types");
    if (!types.empty() && parses(first))
      offer(types.front(), "type of " + document.getSpelling(operands.front()));
    if (!types.empty() && endsOp &&
        cursor.statement->state == Statement::State::Foreign)
      offer(inputs, "the operands' types");
    return expected;
  }

  void addExpected() {
    if (!cursor.typed.empty() && llvm::isDigit(cursor.typed.front()))
      return;
    const Token &last = cursor.before.back();
    // A label ends at its colon.
    if (cursor.statement->kind == Statement::Kind::Label &&
        findOpenBrackets(cursor.before).empty())
      return;
    CompletionContext expected =
        last.is(':') ? addOperandTypes() : askParser(document, cursor);
    if (!expected.isKnown)
      expected = guessContext(cursor);
    if (cursor.typed.empty() && expected.value)
      addValues();
    for (const std::string &keyword : expected.keywords)
      add(Kind::Keyword, keyword);
    if (expected.attribute) {
      addAliases('#');
      for (StringRef name : builtinAttributes)
        add(Kind::Attribute, name, "builtin attribute");
      addDialects("#");
    }
    if (expected.type) {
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
