#include "server/model/link/Symbols.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

static bool isSymbol(const Name &name) {
  return name.kind == Name::Kind::Symbol;
}

std::optional<uint64_t> tlsp::getDefinedSymbol(const Statement &statement) {
  if (statement.prototype) {
    Operation *op = statement.prototype->op;
    auto name = op ? op->getAttrOfType<StringAttr>("sym_name") : nullptr;
    if (!name)
      return std::nullopt;
    // A template has the name of another function.
    if (statement.variant && op->getName().getStringRef() == "func.func")
      return llvm::find_if(statement.names, isSymbol)->id;
    return getSymbolId(name.getValue());
  }
  for (const Name &name : statement.names)
    if (name.kind == Name::Kind::Symbol && name.role == Name::Role::Definition)
      return name.id;
  return std::nullopt;
}

/// Whether symbols can be defined directly inside it.
static bool mayBeSymbolTable(const Statement &statement, StringRef opName) {
  if (statement.kind == Statement::Kind::Section || statement.prototype)
    return statement.op->mightHaveTrait<OpTrait::SymbolTable>();
  return !opName.contains("func") &&
         llvm::none_of(statement.names, [](const Name &name) {
           return name.kind == Name::Kind::Value;
         });
}

/// Whether a list of operands follows, rather than one of arguments.
static bool startsWithOperands(StringRef text) {
  Lexer lexer(text);
  return lexer.nextCode().is('(') &&
         lexer.nextCode().kind == TokenKind::Value && !lexer.nextCode().is(':');
}

/// `dialect.op keyword... @name`, unless it reads as a call.
static bool looksLikeDefinition(const Statement &statement, StringRef text,
                                const Name &symbol) {
  StringRef op = statement.opName.in(text);
  StringRef between = text.slice(statement.opName.end, symbol.range.begin);
  return statement.opName.begin == 0 && !op.empty() && !op.contains("call") &&
         !startsWithOperands(text.substr(symbol.range.end)) &&
         !text.substr(symbol.range.end).starts_with("::") &&
         llvm::all_of(between, [](char c) {
           return llvm::isAlpha(c) || llvm::isSpace(c) || c == '_' || c == '"';
         });
}

void tlsp::markSymbolDefinition(Document::State &state, Statement &statement) {
  Name *symbol = llvm::find_if(statement.names, isSymbol);
  if (symbol == statement.names.end())
    return;
  StringRef text = state.getText(statement);
  if (!statement.prototype) {
    Statement &parent = *statement.getParent();
    if (mayBeSymbolTable(parent, parent.getOpNameRange().in(state.text)) &&
        looksLikeDefinition(statement, text, *symbol))
      symbol->role = Name::Role::Definition;
    return;
  }
  if (!getDefinedSymbol(statement))
    return;
  uint64_t id = *getDefinedSymbol(statement);
  Name *exact = llvm::find_if(statement.names,
                              [&](const Name &name) { return name.id == id; });
  if (exact != statement.names.end())
    exact->role = Name::Role::Definition;
}

static NameRef findIn(Document::State &state, Body &body, uint64_t id) {
  auto [table, isNew] = state.symbolNames.try_emplace(&body);
  if (isNew)
    for (auto &statement : body.statements)
      for (Name &name : statement->names)
        if (name.kind == Name::Kind::Symbol &&
            name.role == Name::Role::Definition)
          table->second.try_emplace(name.id, NameRef{statement.get(), &name});
  return table->second.lookup(id);
}

NameRef tlsp::findSymbol(Document::State &state, NameRef use) {
  Statement &user = *use.statement;
  if (use.name != user.names.begin()) {
    Name *before = use.name - 1;
    if (before->kind == Name::Kind::Symbol &&
        state.getText(user)
                .slice(before->range.end, use.name->range.begin)
                .trim() == "::") {
      NameRef outer = findSymbol(state, {&user, before});
      if (!outer || outer.statement->bodies.empty())
        return {};
      return findIn(state, *outer.statement->bodies.back(), use.name->id);
    }
  }
  for (Body *body = user.parent; body; body = body->owner->parent) {
    Statement &owner = *body->owner;
    Operation *op = owner.prototype ? owner.prototype->op : owner.op;
    bool isTable = op->hasTrait<OpTrait::SymbolTable>();
    if (!isTable && owner.prototype && op->isRegistered())
      continue;
    // MLIR stops at the nearest table, but some ops look further.
    if (NameRef found = findIn(state, *body, use.name->id))
      return found;
  }
  return {};
}

ArrayRef<Statement *> tlsp::findSymbolMentions(Document::State &state,
                                               uint64_t id) {
  if (state.symbolMentions.empty())
    for (auto &section : state.sections)
      section->walk([&](Statement &statement) {
        for (const Name &name : statement.names) {
          if (name.kind != Name::Kind::Symbol)
            continue;
          auto &mentions = state.symbolMentions[name.id];
          if (mentions.empty() || mentions.back() != &statement)
            mentions.push_back(&statement);
        }
      });
  auto found = state.symbolMentions.find(id);
  return found == state.symbolMentions.end() ? ArrayRef<Statement *>()
                                             : found->second;
}

void tlsp::dropSymbolMentions(Document::State &state,
                              const Statement &statement) {
  if (!state.symbolMentions.empty() && llvm::any_of(statement.names, isSymbol))
    state.symbolMentions.clear();
}

void tlsp::dropSymbolCaches(Document::State &state) {
  state.symbolTables.emplace();
  state.symbolNames.shrink_and_clear();
}
