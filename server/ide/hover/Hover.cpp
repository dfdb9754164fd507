#include "server/ide/hover/Hover.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Operation.h"
#include "server/edit/IrPreview.h"
#include "server/edit/diff/Diff.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/completion/Signature.h"
#include "server/ide/hover/CastReasons.h"
#include "server/ide/hover/DecodedConstant.h"
#include "server/ide/hover/OpDocs.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "server/model/link/StandInTypes.h"
#include "server/model/parse/Prototype.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <utility>

using namespace tlsp;
using llvm::StringRef;

static constexpr size_t maxValues = 8;

/// The statement up to its first body, without its location.
static std::string getHeadText(const Document &document, Statement &statement) {
  constexpr size_t maxSize = 1 << 16;
  Range head = getOwnRanges(statement).front();
  for (Name &name : statement.names)
    if (name.kind == Name::Kind::Location && statement.bodies.empty())
      head.end = NameRef{&statement, &name}.getRange().begin;
  return squeeze(head.in(document.getText()), maxSize) +
         (statement.bodies.empty() ? "" : "...}");
}

static std::string formatChange(StringRef before, StringRef after) {
  constexpr size_t maxLines = 12, maxLineSize = 140;
  Hunk hunk{.lines = {{'-', before.str()}}};
  if (!after.empty())
    for (StringRef line : llvm::split(after, '\n'))
      hunk.lines.push_back({'+', line.str()});
  abridge(hunk, maxLineSize);
  std::string diff;
  for (const Hunk::Line &line : llvm::ArrayRef(hunk.lines).take_front(maxLines))
    diff += std::string{line.mark, ' '} + line.text + "\n";
  return hunk.lines.size() > maxLines ? diff + "+ …" : diff;
}

static std::string noteIfOurs(bool isOurs) {
  return isOurs
             ? " (by tensor-lsp alone: MLIR's canonicalizer does not find this)"
             : "";
}

namespace {
class HoverWriter {
public:
  HoverWriter(const Document &document, UnitFacts facts, Markup markup)
      : document(document), facts(facts), markup(markup) {}

  void writeName(NameRef name) {
    NameRef definition = resolveName(document, name);
    if (!definition)
      return;
    switch (name.name->kind) {
    case Name::Kind::Value:
      return writeValueName(name, definition);
    case Name::Kind::Block:
      return writeBlock(definition);
    case Name::Kind::Symbol:
      return writeSymbol(*definition.statement);
    default:
      return writeAlias(definition);
    }
  }

  const OpDoc *writeSummary(StringRef name) {
    const OpDoc *doc = findOpDoc(name);
    add(markup.bold(markup.code(name)) +
        (doc && !doc->summary.empty() ? ": " + markup.convert(doc->summary)
                                      : ""));
    return doc;
  }

  void writeOp(Statement &statement) {
    const OpDoc *doc = writeSummary(document.getFullOpName(statement));
    if (statement.state == Statement::State::Foreign && !statement.told)
      add("Its dialect, or this version of it, is not loaded, so this op is "
          "not checked.");
    mlir::Operation *op =
        statement.state == Statement::State::Parsed ? statement.op : nullptr;
    if (op && op->getNumResults() == 1 && facts.find(op->getResult(0)))
      writeValue(op->getResult(0));
    writeConstant(statement);
    if (op)
      writeChange(statement);
    if (doc && !doc->description.empty())
      add(markup.convert(doc->description));
    if (op)
      writeGenericForm(op);
  }

  void writeConstant(Statement &statement,
                     std::optional<Range> literal = std::nullopt) {
    if (std::string text = decodeConstant(document, statement, markup, literal);
        !text.empty())
      add(std::move(text));
  }

  std::string take() { return llvm::join(paragraphs, "\n\n"); }

private:
  void add(std::string paragraph) {
    paragraphs.push_back(std::move(paragraph));
  }

  void writeGenericForm(mlir::Operation *op) {
    constexpr size_t maxSize = 1000, maxPrinted = 40000;
    if (!mayPrintWithin(op, maxPrinted, /*nested=*/false))
      return add("Its generic form is too large to show.");
    add("Generic form:");
    add(markup.block(shorten(
        Preview(document).show(op, Preview::Form::GenericOpText), maxSize)));
  }

  void writeValueName(NameRef name, NameRef definition) {
    llvm::SmallVector<mlir::Value> values = getValues(definition);
    if (name != definition && name.name->number < values.size())
      values = {values[name.name->number]};
    for (mlir::Value value : llvm::ArrayRef(values).take_front(maxValues))
      writeValue(value);
    Statement &statement = *definition.statement;
    if (definition.name->role == Name::Role::Result)
      writeConstant(statement);
    if (values.empty())
      add(markup.block(getHeadline(document, statement)));
    else if (definition.name->role == Name::Role::Argument)
      writeArgumentOwner(values.front(), statement);
    else if (!writeChange(statement))
      add(markup.block(getHeadline(document, statement)));
  }

  void writeArgumentOwner(mlir::Value value, Statement &statement) {
    auto argument = mlir::dyn_cast<mlir::BlockArgument>(value);
    if (!argument)
      return;
    std::string owner =
        statement.kind == Statement::Kind::Label
            ? getText(document, {&statement, &statement.names.front()}).str()
            : describe(document, statement);
    add("Argument " + std::to_string(argument.getArgNumber()) + " of " +
        markup.code(owner) + ".");
  }

  void writeValue(mlir::Value value) {
    const ValueFact *fact = facts.find(value);
    std::string line = markup.code(document.getSpelling(value)) + ": ";
    StringRef told = findToldType(value);
    bool isGuessed = told.empty() && document.isTypeGuessed(value);
    mlir::Type type = isGuessed ? guessType(document, value) : value.getType();
    if (isGuessed && mlir::isa<mlir::NoneType>(type))
      return add(line + "its type is not known");
    line +=
        markup.code(told.empty() ? spellBriefly(type) : shorten(told, 1000));
    if (fact && !fact->foldedType.empty())
      line += " folds to " + markup.code(fact->foldedType) +
              noteIfOurs(fact->foldedTypeIsOurs);
    add(isGuessed ? line + " (read from the text, not checked)" : line);
    llvm::append_range(paragraphs, explainShape(document, value, markup));
    if (fact)
      writeFact(value, *fact);
  }

  void writeFact(mlir::Value value, const ValueFact &fact) {
    mlir::Operation *op = value.getDefiningOp();
    if (!fact.constant.empty() &&
        !definesConstant(*Document::getDefinition(value).statement))
      add("Its value folds to " + markup.code(fact.constant) +
          noteIfOurs(fact.constantIsOurs) + ".");
    else if (!fact.replacement.empty())
      add("It is replaced by " + markup.code(fact.replacement) + ".");
    else if (fact.erased)
      add(value.use_empty()
              ? "It is unused, so canonicalization removes it."
              : "Canonicalization leaves it without a use, and removes it.");
    if (!fact.remarks.empty())
      add(markup.convert("- " + llvm::join(fact.remarks, "\n- ")));
    if (!isCast(op))
      return;
    std::vector<std::string> items;
    for (const Note &note :
         explainCast(document, *facts.unit, op, fact, markup))
      items.push_back(note.message);
    if (survives(fact))
      add(markup.bold("Why does this cast survive?"));
    if (!items.empty())
      add((items.size() > 1 ? "- " : "") + llvm::join(items, "\n- "));
  }

  /// The op before and after canonicalization, if they differ.
  bool writeChange(Statement &statement) {
    if (!statement.op || statement.op->getNumResults() == 0)
      return false;
    const ValueFact *fact = facts.find(statement.op->getResult(0));
    if (!fact ||
        (fact->after.empty() && fact->replacement.empty() && !fact->erased))
      return false;
    add(markup.block(
        formatChange(getHeadText(document, statement), fact->after), "diff"));
    return true;
  }

  void writeBlock(NameRef definition) {
    Statement &label = *definition.statement;
    add(markup.block(getHeadline(document, label)));
    if (!label.block || !label.block->getParent())
      return;
    mlir::Block &block = *label.block;
    add("Block " +
        std::to_string(
            std::distance(block.getParent()->begin(), block.getIterator())) +
        " of " + markup.code(describe(document, *label.getParent())) + ".");
    llvm::DenseMap<mlir::Block *, StringRef> names;
    for (const auto &sibling : label.parent->statements)
      if (sibling->kind == Statement::Kind::Label)
        names[sibling->block] =
            getText(document, {sibling.get(), &sibling->names.front()});
    auto list = [&](StringRef title, auto blocks) {
      std::vector<std::string> items;
      for (mlir::Block *each : blocks)
        items.push_back(names.contains(each) ? markup.code(names[each])
                                             : "the entry block");
      if (!items.empty())
        add(title.str() + llvm::join(items, ", "));
    };
    list("Predecessors: ", block.getPredecessors());
    list("Successors: ", block.getSuccessors());
  }

  void writeSymbol(Statement &statement) {
    add(markup.block(isFunction(document, statement)
                         ? document.getFullOpName(statement) + " " +
                               getSignature(document, statement).label
                         : getHeadline(document, statement)));
    writeConstant(statement);
  }

  void writeAlias(NameRef definition) {
    Statement &alias = *definition.statement;
    if (alias.kind != Statement::Kind::Alias)
      return;
    add(markup.block(getHeadline(document, alias)));
    writeConstant(alias);
    bool restsOnOthers =
        llvm::any_of(llvm::drop_begin(alias.names), [](const Name &name) {
          return name.kind == Name::Kind::Alias;
        });
    if (restsOnOthers && alias.prototype && alias.prototype->value &&
        !mlir::isa<mlir::LocationAttr>(alias.prototype->value))
      add("In full: " + markup.code(spellBriefly(alias.prototype->value)));
  }

  const Document &document;
  UnitFacts facts;
  Markup markup;
  std::vector<std::string> paragraphs;
};
} // namespace

/// The op that `stablehlo.reduce ... applies` names in place of a body.
static std::optional<Token> findAppliedAt(const Document &document,
                                          const Statement &statement,
                                          Offset offset) {
  if (statement.getOpNameRange().in(document.getText()) != "stablehlo.reduce")
    return std::nullopt;
  StringRef before;
  for (const Token &token : getOwnTokens(document, statement))
    if (std::exchange(before, token.text) == "applies" &&
        token.range().touches({offset, offset}) && findOpDoc(token.text))
      return token;
  return std::nullopt;
}

std::optional<Hover> tlsp::getHover(const Document &document,
                                    FindReport findReport, Offset offset,
                                    Markup markup) {
  Statement &statement = document.getStatementAt(offset);
  NameRef name = document.getNameAt(offset);
  if (name && (name.name->kind == Name::Kind::Location ||
               name.name->kind == Name::Kind::DialectSymbol))
    return std::nullopt;
  if (std::optional<Token> op = findAppliedAt(document, statement, offset)) {
    HoverWriter writer(document, UnitFacts(document, findReport, offset),
                       markup);
    writer.writeSummary(op->text);
    return Hover{op->range(), writer.take()};
  }
  Range range = name ? name.getRange() : statement.getOpNameRange();
  std::optional<Range> literal;
  if (range.empty() || !range.touches({offset, offset})) {
    if (!(literal = findLiteralAt(document, statement, offset)))
      return std::nullopt;
    range = *literal;
  }

  // It may decode weights as large as the file.
  constexpr uint32_t bytesPerMs = 10'000;
  uint32_t allowedMs = 2000 + document.getText().size() / bytesPerMs;
  Watch &watch = document.getWorkspace().watch;
  uint64_t key = llvm::xxh3_64bits(getHeadline(document, statement));
  if (auto crashes = watch.findCrashes(Phase::Print, key); !crashes.empty())
    return Hover{range, "MLIR's printer " + crashes.begin()->cause + " here."};
  Watch::Task task(watch, Phase::Print, key, allowedMs);

  HoverWriter writer(document, UnitFacts(document, findReport, offset), markup);
  if (literal)
    writer.writeConstant(statement, literal);
  else if (name)
    writer.writeName(name);
  else
    writer.writeOp(statement);
  std::string text = writer.take();
  if (text.empty())
    return std::nullopt;
  return Hover{range, std::move(text)};
}
