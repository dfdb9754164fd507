#include "server/edit/plan/Plan.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/StandIn.h"
#include "server/edit/Originals.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;

namespace {
class Planner {
public:
  Planner(const OpTextContext &context, Layout &layout)
      : context(context), layout(layout) {}

  llvm::Error planBodies(StatementPlan &plan);

private:
  llvm::Error planBody(const OpText::Hole &hole, BodyPlan &plan);
  llvm::Error planStatement(const Item &item, BodyPlan &plan);
  bool needsText(const Item &item, const OpText::Hole &hole) const;
  bool servesOnlyImpliedRegions(Operation *constant) const;

  const OpTextContext &context;
  Layout &layout;
};
} // namespace

static bool isImplicit(Operation *op, const OpText::Hole &hole) {
  Operation *implicit = hole.implicitTerminator;
  return implicit && hole.region->hasOneBlock() &&
         op == &op->getBlock()->back() && haveSameHead(op, implicit) &&
         llvm::all_of(op->getRegions(),
                      [](Region &region) { return region.getOps().empty(); });
}

/// Upstream hoists constants even out of a region that has no text, such as
/// that of a named linalg op. Parsing the op puts them back.
bool Planner::servesOnlyImpliedRegions(Operation *constant) const {
  return context.draft.getPredecessor(constant) &&
         llvm::all_of(constant->getUsers(), [&](Operation *user) {
           Statement *owner = getSource(context.draft, user->getParentOp());
           return owner && owner->bodies.empty() &&
                  llvm::none_of(owner->names, [](const Name &name) {
                    return name.role == Name::Role::None;
                  });
         });
}

bool Planner::needsText(const Item &item, const OpText::Hole &hole) const {
  if (item.kind == Item::Kind::Label) {
    if (!item.block->isEntryBlock())
      return true;
    if (isStandIn(hole.region->getParentOp()))
      return item.source;
    if (hole.namesArguments)
      return false;
    return item.block->getNumArguments() > 0 ||
           (item.source && item.source->block->getNumArguments() == 0);
  }
  if (item.source)
    return item.source->op->getNumOperands() == 0 || !isImplicit(item.op, hole);
  if (isConstant(item.op))
    return !servesOnlyImpliedRegions(item.op);
  // The model adds ops of its own to keep broken text together.
  if (isStandIn(item.op) && context.draft.getPredecessor(item.op))
    return false;
  return !isImplicit(item.op, hole);
}

static Operation *findUnknownAround(Operation *op) {
  do
    op = op->getParentOp();
  while (op && !isStandIn(op));
  return op;
}

llvm::Error Planner::planStatement(const Item &item, BodyPlan &plan) {
  if (item.op && item.source && !item.stays) {
    Operation *around = findUnknownAround(item.op);
    Operation *wasAround = findUnknownAround(item.source->op);
    if (wasAround && !context.draft.getOriginalRoot()->isAncestor(wasAround))
      wasAround = nullptr;
    if ((around ? context.draft.getPredecessor(around) : nullptr) != wasAround)
      return llvm::createStringError(
          "the change would move an op across the "
          "edge of a region that could not be checked");
  }
  llvm::Expected<OpText> opText = writeOpText(context, item);
  if (!opText)
    return opText.takeError();
  StatementPlan statement{item, std::move(*opText), {}};
  if (llvm::Error error = planBodies(statement))
    return error;
  if (!item.stays || !statement.opText.edits.empty() ||
      !llvm::all_of(statement.bodies, std::mem_fn(&BodyPlan::empty)))
    plan.statements.push_back(std::move(statement));
  return llvm::Error::success();
}

llvm::Error Planner::planBody(const OpText::Hole &hole, BodyPlan &plan) {
  const Arrangement &arrangement = layout.get(*hole.region);
  ArrayRef<Statement *> copied = arrangement.copied;
  for (Item item : arrangement.items) {
    if (!arrangement.isPossible || (item.kind == Item::Kind::Gap && !hole.body))
      return llvm::createStringError(
          "the change would move more than the ops that it was made for");
    if (item.kind == Item::Kind::Gap || !needsText(item, hole))
      continue;
    item.stays &= hole.body != nullptr;
    while (item.stays && copied.consume_front() != item.source)
      plan.removed.push_back(copied.data()[-1]);
    if (llvm::Error error = planStatement(item, plan))
      return error;
  }
  if (hole.body)
    llvm::append_range(plan.removed, copied);
  return llvm::Error::success();
}

llvm::Error Planner::planBodies(StatementPlan &plan) {
  for (const OpText::Hole &hole : plan.opText.holes)
    if (llvm::Error error = planBody(hole, plan.bodies.emplace_back()))
      return error;
  return llvm::Error::success();
}

llvm::Expected<StatementPlan> tlsp::planDraft(const OpTextContext &context,
                                              Layout &layout) {
  Operation *root = context.draft.getRoot();
  Statement *source = Document::getStatement(context.draft.getOriginalRoot());
  StatementPlan plan{
      {Item::Kind::Op, true, source->getRange(), root, nullptr, source},
      {},
      {}};
  if (source->kind == Statement::Kind::Section)
    plan.opText.holes.push_back({&root->getRegion(0), source->bodies[0].get()});
  else if (llvm::Error error =
               writeOpText(context, plan.item).moveInto(plan.opText))
    return error;
  if (llvm::Error error = Planner(context, layout).planBodies(plan))
    return error;
  return plan;
}
