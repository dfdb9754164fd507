#include "server/edit/Aliases.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"
#include "server/edit/TextEdits.h"
#include "server/edit/plan/TokenMerge.h"
#include "server/model/Document.h"
#include "server/model/parse/Prototype.h"
#include "llvm/ADT/StringMap.h"

using namespace mlir;
using namespace tlsp;

/// Null for an alias that cannot stand for a `name<...>` in printed text.
static const void *getKey(const Statement &alias) {
  Attribute value = alias.prototype ? alias.prototype->value : Attribute();
  if (!value ||
      isa<LocationAttr, ElementsAttr, ArrayAttr, DictionaryAttr>(value))
    return nullptr;
  if (auto type = dyn_cast<TypeAttr>(value))
    return type.getValue().getAsOpaquePointer();
  return value.getAsOpaquePointer();
}

const Aliases::Table &Aliases::getTable(Statement &section) {
  auto [entry, isNew] = tables.try_emplace(&section);
  if (isNew && reach == Reach::Section)
    for (Statement *alias : document.getAliases(section))
      if (const void *key = getKey(*alias))
        entry->second.try_emplace(key, alias);
  return entry->second;
}

class Aliases::Shortener {
public:
  Shortener(const Document &document, const Table &table, Statement &place)
      : document(document), table(table), place(place) {
    for (Name &name : place.names)
      if (name.kind == Name::Kind::Alias)
        if (NameRef alias = document.findDefinition({&place, &name}))
          preferred.try_emplace(getKey(*alias.statement), alias.statement);
    walker.addWalk([&](Type type) { note(type); });
    walker.addWalk([&](Attribute attribute) { note(attribute); });
  }

  void add(TypeRange types) {
    for (Type type : types)
      walker.walk(type);
  }

  void add(Operation *op) {
    add(op->getOperandTypes());
    add(op->getResultTypes());
    walker.walk(op->getAttrDictionary());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        add(block.getArgumentTypes());
  }

  std::string apply(std::string text) const {
    if (names.empty())
      return text;
    std::vector<TextEdit> edits;
    Lexer lexer(text);
    for (Token head, token; (token = lexer.next()).kind != TokenKind::End;
         head = token) {
      if (!token.is('<') || head.end() != token.begin)
        continue;
      Lexer ahead = lexer;
      tlsp::Range whole{head.begin, skipBrackets(ahead, token)};
      if (auto found = names.find(whole.in(text)); found != names.end()) {
        edits.push_back({whole, found->second.str()});
        lexer = ahead;
      }
    }
    return applyEdits(text, edits);
  }

private:
  template <typename T>
  void note(T value) {
    Statement *alias = preferred.lookup(value.getAsOpaquePointer());
    if (!alias)
      alias = table.lookup(value.getAsOpaquePointer());
    if (!alias || alias->getBegin() > place.getBegin())
      return;
    StringRef name =
        NameRef{alias, &alias->names[0]}.getRange().in(document.getText());
    if (name.starts_with("!") == std::is_same_v<T, Type>)
      names[spell(value)] = name;
  }

  const Document &document;
  const Table &table;
  Statement &place;
  Table preferred;
  AttrTypeWalker walker;
  llvm::StringMap<StringRef> names;
};

std::string Aliases::shorten(std::string printed, Operation *op, bool nested,
                             Statement &place) {
  const Table &table = getTable(place.getSection());
  if (table.empty() && reach == Reach::Section)
    return printed;
  Shortener shortener(document, table, place);
  if (nested)
    op->walk([&](Operation *inner) { shortener.add(inner); });
  else
    shortener.add(op);
  return shortener.apply(std::move(printed));
}

std::string Aliases::shorten(std::string printed, TypeRange types,
                             Statement &place) {
  Shortener shortener(document, getTable(place.getSection()), place);
  shortener.add(types);
  return shortener.apply(std::move(printed));
}
