#include "server/lint/mistakes/FunctionalOp.h"
#include "server/edit/Trivia.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp {

bool FunctionalOp::readDictionary(size_t &index) {
  ArrayRef<OwnToken> tokens = text->tokens;
  size_t last = text->findCloser(index);
  bool isProperties = tokens[index].is('<');
  size_t open = index + isProperties, close = text->findCloser(open);
  if (last == text->none || close != last - isProperties ||
      !tokens[open].is('{'))
    return false;
  Dictionary dictionary{{tokens[index - 1].end(), tokens[last].end()},
                        isProperties};
  for (size_t first = open + 1, end = first; first < close; first = ++end) {
    while (end < close &&
           !(tokens[end].is(',') && tokens[end].depth == tokens[first].depth))
      ++end;
    if (end == first)
      return false;
    Range whole = {tokens[first].begin, tokens[end - 1].end()};
    dictionary.entries.push_back(
        {unquote(tokens[first].text),
         "",
         whole,
         {end > first + 2 ? tokens[first + 2].begin : whole.end, whole.end}});
  }
  dictionaries.push_back(std::move(dictionary));
  index = last + 1;
  return true;
}

std::optional<FunctionalOp> FunctionalOp::read(const StatementText &text) {
  ArrayRef<OwnToken> tokens = text.tokens;
  StringRef source = text.document.getText();
  Range name = text.statement.getOpNameRange();
  size_t colon = text.find(":", text.find(name.in(source)));
  size_t close = colon == text.none ? text.none : text.findCloser(colon + 1);
  if (close == text.none || !tokens[colon + 1].is('('))
    return std::nullopt;

  FunctionalOp op(text);
  op.isGeneric = name != text.getBareName();
  op.typeList = {tokens[colon + 1].end(), tokens[close].begin};
  SmallVector<NameRef> uses = text.findOperands();
  SmallVector<WrittenType> types =
      text.findTypes({op.typeList.begin, text.getEnd()});
  if (types.size() != uses.size() + 1)
    return std::nullopt;
  op.result = types.back().type;
  for (auto [use, type] : llvm::zip(uses, types))
    op.operands.push_back({use.getRange().in(source).str(),
                           type.range.in(source).str(), type.type, use});
  op.operandsRead = uses.size();
  if (!uses.empty())
    op.operandList = {uses.front().getRange().begin,
                      uses.back().getRange().end};

  size_t index = text.find(name.in(source)) + 1;
  while (index < colon && !tokens[index].is('<') && !tokens[index].is('{'))
    ++index;
  while (index < colon)
    if (!op.readDictionary(index))
      return std::nullopt;
  if (Offset end = tokens[colon - 1].end(); op.dictionaries.empty())
    op.dictionaries.push_back({{end, end}, op.isGeneric});
  return op;
}

std::pair<FunctionalOp::Dictionary *, FunctionalOp::Entry *>
FunctionalOp::find(StringRef name) const {
  for (Dictionary &dictionary : dictionaries)
    for (Entry &entry : dictionary.entries)
      if (entry.name == name)
        return {&dictionary, &entry};
  return {};
}

bool FunctionalOp::has(StringRef name) const { return find(name).second; }

Attribute FunctionalOp::get(StringRef name) const {
  Entry *entry = find(name).second;
  return entry && !entry->value.empty() ? text->parse(entry->value)
                                        : Attribute();
}

Attribute FunctionalOp::take(StringRef name) {
  Attribute value = get(name);
  if (auto [dictionary, entry] = find(name); value) {
    dictionary->entries.erase(entry);
    dictionary->isChanged = true;
  }
  return value;
}

void FunctionalOp::set(StringRef name, const Twine &spelling) {
  auto [dictionary, entry] = find(name);
  if (!entry) {
    // The printer sorts them.
    dictionary = &dictionaries.front();
    entry = dictionary->entries.insert(
        llvm::find_if(dictionary->entries,
                      [&](const Entry &other) { return other.name > name; }),
        Entry());
  }
  *entry = {name.str(), (name + " = " + spelling).str()};
  dictionary->isChanged = true;
}

void FunctionalOp::rename(StringRef name, StringRef newName) {
  if (Entry *entry = find(name).second) {
    Lexer lexer(text->document.getText(), entry->whole);
    renames.push_back({lexer.next().range(), newName.str()});
  }
}

std::vector<TextEdit> FunctionalOp::getEdits() const {
  StringRef source = text->document.getText();
  std::vector<TextEdit> edits = renames;
  if (operands.size() != operandsRead ||
      llvm::any_of(operands, [](const Operand &each) { return !each.use; })) {
    auto join = [&](std::string Operand::*field) {
      return llvm::join(llvm::map_range(operands, std::mem_fn(field)), ", ");
    };
    edits.push_back({operandList, join(&Operand::name)});
    edits.push_back({typeList, join(&Operand::spelledType)});
  }
  for (const Dictionary &dictionary : dictionaries) {
    if (!dictionary.isChanged)
      continue;
    SmallVector<StringRef> entries;
    for (const Entry &entry : dictionary.entries)
      entries.push_back(entry.whole.empty() ? StringRef(entry.spelling)
                                            : entry.whole.in(source));
    std::string list = "{" + llvm::join(entries, ", ") + "}";
    StringRef blanks = dictionary.range.in(source).take_while(llvm::isSpace);
    edits.push_back(
        {dictionary.range,
         entries.empty()
             ? ""
             : (blanks.empty() ? " " : blanks.str()) +
                   (dictionary.isProperties ? "<" + list + ">" : list)});
  }
  bool losesComment = false;
  for (const TextEdit &edit : edits)
    forEachComment(source, edit.range, [&](Range) { losesComment = true; });
  return losesComment ? std::vector<TextEdit>() : edits;
}

} // namespace tlsp
