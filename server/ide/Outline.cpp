#include "server/ide/Outline.h"
#include "mlir/IR/BuiltinOps.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/passes/OpenDump.h"

using namespace tlsp;
using llvm::StringRef;

static constexpr size_t maxDetailSize = 120;

Symbol tlsp::makeSymbol(const Document &document, Statement &statement) {
  NameRef name = getSymbol(statement);
  Symbol symbol{statement.bodies.empty() ? Symbol::Kind::Global
                                         : Symbol::Kind::Module,
                getSymbolName(document, statement),
                document.getFullOpName(statement), statement.getRange(),
                name ? name.getRange() : statement.getOpNameRange()};
  if (isFunction(document, statement))
    symbol.kind = Symbol::Kind::Function;
  // Editors refuse a blank name.
  if (StringRef(symbol.name).trim().empty())
    symbol.name = "<" + symbol.detail + ">";
  return symbol;
}

static void addAlias(const Document &document, Statement &alias,
                     std::vector<Symbol> &symbols) {
  if (alias.names.empty())
    return;
  NameRef name{&alias, &alias.names.front()};
  StringRef value = document.getText()
                        .slice(name.getRange().end, alias.getRange().end)
                        .ltrim(" \t\r\n=");
  // A file with debug information has one for each op.
  if (value.starts_with("loc("))
    return;
  StringRef spelling = getText(document, name);
  symbols.push_back({spelling.starts_with("!") ? Symbol::Kind::TypeAlias
                                               : Symbol::Kind::AttributeAlias,
                     spelling.str(), squeeze(value, maxDetailSize),
                     alias.getRange(), name.getRange()});
}

static void addChildren(const Document &document, Statement &parent,
                        std::vector<Symbol> &symbols) {
  for (const auto &body : parent.bodies) {
    for (const auto &statement : body->statements) {
      if (statement->kind == Statement::Kind::Alias) {
        addAlias(document, *statement, symbols);
      } else if (getSymbol(*statement) ||
                 (!statement->bodies.empty() &&
                  mlir::isa_and_present<mlir::ModuleOp>(statement->op))) {
        symbols.push_back(makeSymbol(document, *statement));
        addChildren(document, *statement, symbols.back().children);
      } else {
        addChildren(document, *statement, symbols);
      }
    }
  }
}

std::vector<Symbol> tlsp::getOutline(const Document &document, OpenDump *dump) {
  std::vector<Symbol> symbols;
  auto sections = document.getSections();
  for (auto [index, section] : llvm::enumerate(sections)) {
    StringRef title = document.getDumpTitle(*section);
    if (title.empty() && sections.size() == 1) {
      addChildren(document, *section, symbols);
      continue;
    }
    Range range = section->getRange();
    Offset markerEnd = findLineEnd(document.getText(), range.begin);
    Symbol symbol{Symbol::Kind::Section,
                  title.empty() ? "<file-split-" + std::to_string(index) + ">"
                                : title.str(),
                  "",
                  range,
                  {range.begin, std::min(markerEnd, range.end)}};
    if (unsigned number = dump ? dump->findOwnSection(range.begin) : noOp;
        number != noOp)
      symbol.name = std::to_string(number + 1) + ". " + symbol.name +
                    (dump->hasChanged(number) == false ? ": no change" : "");
    addChildren(document, *section, symbol.children);
    if (!title.empty() || !symbol.children.empty())
      symbols.push_back(std::move(symbol));
  }
  return symbols;
}

void tlsp::walkOutline(
    llvm::ArrayRef<Symbol> symbols,
    llvm::function_ref<void(const Symbol &, StringRef container)> visit,
    StringRef container) {
  for (const Symbol &symbol : symbols) {
    visit(symbol, container);
    walkOutline(symbol.children, visit, symbol.name);
  }
}

bool tlsp::matchesQuery(StringRef name, StringRef query) {
  for (char letter : query) {
    size_t found = name.find_insensitive(letter);
    if (found == StringRef::npos)
      return false;
    name = name.drop_front(found + 1);
  }
  return true;
}
