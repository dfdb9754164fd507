#include "server/edit/EditBuilder.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "server/edit/Aliases.h"
#include "server/edit/Originals.h"
#include "server/edit/plan/DraftNames.h"
#include "server/edit/plan/Plan.h"
#include "server/edit/plan/Precedents.h"
#include "server/model/Document.h"
#include "server/syntax/Lexer.h"

using namespace mlir;
using namespace tlsp;

struct EditBuilder::State {
  Document &document;
  Aliases aliases;
  NameIndex index;
};

/// Renames the uses of an excerpt's values in the statements that it left out.
static llvm::Error renameOutsideUses(const OpTextContext &context,
                                     std::vector<TextEdit> &edits) {
  const Draft &draft = context.draft;
  WalkResult isExcerpt = draft.getRoot()->walk([&](Operation *op) {
    return draft.isScaffolding(op) ? WalkResult::interrupt()
                                   : WalkResult::advance();
  });
  if (!isExcerpt.wasInterrupted())
    return llvm::Error::success();
  DenseSet<Operation *> copied;
  SmallVector<Value> values;
  forEachCopied(draft, [&](Operation *op) {
    copied.insert(op);
    forEachValue(op, [&](Value value) { values.push_back(value); });
  });

  for (Value original : values) {
    Value current = draft.getCurrent(original);
    if (current && current.getType() == original.getType() &&
        context.names.isSpeltAs(current, original))
      continue;
    llvm::SmallPtrSet<Statement *, 4> users;
    for (Operation *user : original.getUsers())
      if (!copied.contains(user))
        users.insert(getNearestStatement(user));
    if (!users.empty() && (!current || current.getType() != original.getType()))
      return llvm::createStringError(
          "the change would take a value from ops that it was not made for");
    NameRef definition = Document::getDefinition(original);
    for (Statement *user : users)
      for (Name &name : user->names)
        if (NameRef use{user, &name};
            definition && name.id == definition.name->id &&
            name.role == Name::Role::Use &&
            context.document.getValue(use) == original)
          edits.push_back(
              {use.getRange(), context.names.getSpelling(current).getUse()});
  }
  return llvm::Error::success();
}

/// Deleting the last line must not give the text a final line break.
static void keepEndOfText(StringRef text, std::vector<TextEdit> &edits) {
  if (edits.empty() || isLineBreak(text.back()))
    return;
  TextEdit &last = edits.back();
  if (last.range.end != text.size())
    return;
  if (!last.text.empty()) {
    last.text = StringRef(last.text).rtrim("\r\n").str();
    return;
  }
  Offset limit = edits.size() > 1 ? edits.end()[-2].range.end : 0;
  last.range.begin =
      limit + text.slice(limit, last.range.begin).rtrim("\r\n").size();
}

EditBuilder::EditBuilder(Document &document)
    : state(new State{document, Aliases(document), NameIndex()}) {}
EditBuilder::~EditBuilder() = default;

llvm::Expected<std::vector<TextEdit>> EditBuilder::build(const Draft &draft) {
  StringRef text = state->document.getText();
  Layout layout(draft);
  DraftNames names(state->document, draft, layout, state->index);
  OpTextContext::Printings printings;
  Precedents precedents;
  OpTextContext context{state->document, draft,     names,
                        state->aliases,  printings, precedents};
  llvm::Expected<StatementPlan> plan = planDraft(context, layout);
  if (!plan)
    return plan.takeError();
  std::vector<TextEdit> edits = writePlan(text, *plan);
  if (llvm::Error error = renameOutsideUses(context, edits))
    return error;
  if (!normalizeEdits(text, edits))
    return llvm::createStringError("two parts of the change overlap");
  keepEndOfText(text, edits);
  return edits;
}

llvm::Expected<std::vector<TextEdit>> tlsp::buildEdits(Document &document,
                                                       const Draft &draft) {
  return EditBuilder(document).build(draft);
}
