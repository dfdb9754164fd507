#include "dialect/ir/StandIn.h"
#include "server/model/Instantiate.h"
#include "server/model/link/Linker.h"
#include "server/model/link/Symbols.h"
#include "server/model/verify/Verifier.h"

#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

/// One change to the IR, and how to take it back.
struct SoundView::Swap {
  llvm::unique_function<void()> undo;
};

static bool needsTerminator(Block &block) {
  return !block.getParent()->hasOneBlock() ||
         !block.getParentOp()->mightHaveTrait<OpTrait::NoTerminator>();
}

static bool mustEndBlock(Operation *op) {
  return !op->getNextNode() && op->getBlock() &&
         needsTerminator(*op->getBlock());
}

/// An unknown op may take the results of its region's last op without a
/// terminator to say so.
static bool mayBeYielded(Statement &statement) {
  Operation *op = statement.op;
  return !op->getNextNode() && op->getNumResults() &&
         statement.getParent()->state == Statement::State::Foreign;
}

/// The answer does not depend on what another view has swapped already.
static bool needsSwap(Statement &statement) {
  Operation *op = statement.op;
  if (!op || !statement.parent)
    return false;
  return statement.unverified ||
         (statement.prototype && mayBeYielded(statement)) ||
         (!statement.prototype &&
          (mustEndBlock(op) || isa<StandInTerminatorOp>(op) ||
           llvm::any_of(op->getRegions(),
                        [](Region &r) { return !r.hasOneBlock(); })));
}

namespace {
class Swapper {
public:
  using Undo = llvm::unique_function<void()>;

  Swapper(Document::State &state, Statement &scope,
          function_ref<void(Undo)> record)
      : state(state), scope(scope), record(record), verifier(state) {}

  /// Returns whether a symbol was lost.
  bool run(ArrayRef<Statement *> unsound) {
    for (Statement *statement : unsound)
      swap(*statement);
    // Taking an op away may be what fails its neighbours.
    while (!suspects.empty()) {
      Statement &suspect = *suspects.pop_back_val();
      if (suspect.op && suspect.prototype && !isStandIn(suspect.op) &&
          isInScope(suspect) && !verifier.passes(suspect))
        swap(suspect);
    }
    return lostSymbol;
  }

private:
  bool isInScope(Statement &statement) const {
    return scope.op->isAncestor(statement.op);
  }

  /// The values that the text uses, but for those that it may not. The ops of
  /// those must stay, so they are swapped too.
  SmallVector<Value> findOperands(Statement &statement,
                                  SmallVectorImpl<Statement *> &pinned) {
    SmallVector<Value> operands;
    DominanceInfo dominance;
    for (Name &name : statement.names) {
      if (!mayBeOperand(statement, name))
        continue;
      Resolution resolution = resolve(statement, name.id);
      if (resolution.barrier && name.role != Name::Role::Use)
        continue;
      Value value = resolution.getValue(name.number);
      bool isSure =
          statement.prototype && !state.linkProblems.contains(&statement);
      if (value && !resolution.barrier &&
          ((isSure && resolution.comesFirst()) ||
           dominates(resolution, dominance)))
        operands.push_back(value);
      else if (resolution && isa<OpResult>(resolution.binding.value))
        pinned.push_back(resolution.binding.definition.statement);
    }
    return operands;
  }

  /// Cuts an op out of the IR, so that no use leads to it.
  void detach(Operation *op) {
    Block *block = op->getBlock();
    Operation *next = op->getNextNode();
    SmallVector<std::pair<OpOperand *, Value>, 0> operands;
    op->walk([&](Operation *inner) {
      for (OpOperand &operand : inner->getOpOperands()) {
        operands.emplace_back(&operand, operand.get());
        operand.drop();
      }
    });
    SmallVector<Block *, 0> successors(op->getSuccessors());
    for (BlockOperand &successor : op->getBlockOperands())
      successor.drop();
    op->remove();
    record([=] {
      block->getOperations().insert(next ? next->getIterator() : block->end(),
                                    op);
      for (auto [operand, value] : operands)
        operand->set(value);
      for (auto [number, successor] : llvm::enumerate(successors))
        op->setSuccessor(successor, number);
    });
  }

  static void moveInto(Statement &statement, Operation *to,
                       ArrayRef<Region *> regions) {
    for (auto [body, region] : llvm::zip(statement.bodies, regions)) {
      region->takeBody(*body->region);
      body->region = region;
    }
    statement.op->replaceAllUsesWith(to);
    statement.op = to;
    nameResults(statement);
  }

  void swap(Statement &statement) {
    if (!statement.parent || !swapped.insert(&statement).second)
      return;
    Operation *original = statement.op;
    SmallVector<Statement *> next;
    bool isTerminator = mustEndBlock(original);
    SmallVector<Block *> successors;
    if (isTerminator)
      llvm::copy_if(original->getSuccessors(), std::back_inserter(successors),
                    [](Block *block) { return !block->isEntryBlock(); });
    Operation *standIn =
        createStandIn(statement, state.getText(statement), original->getLoc(),
                      original->getResultTypes(), findOperands(statement, next),
                      isTerminator, successors);
    original->getBlock()->getOperations().insert(original->getIterator(),
                                                 standIn);

    bool hadGraph = llvm::any_of(statement.bodies, [](auto &body) {
      return mayBeGraphRegion(*body->region);
    });

    SmallVector<Region *> oldRegions, newRegions;
    for (auto [body, region] :
         llvm::zip(statement.bodies, standIn->getRegions())) {
      oldRegions.push_back(body->region);
      newRegions.push_back(&region);
    }
    moveInto(statement, standIn, newRegions);
    record([&statement, original, standIn, oldRegions] {
      moveInto(statement, original, oldRegions);
      standIn->erase();
    });
    detach(original);
    for (auto &body : statement.bodies)
      mendBlocks(*body);

    if (hadGraph)
      swapForwardUses(statement);
    if (statement.prototype)
      suspectNeighbours(statement);
    if (isTerminator && !takesAnyTerminator(standIn->getParentOp()))
      next.push_back(statement.getParent());
    for (Statement *other : next)
      if (isInScope(*other))
        swap(*other);
  }

  void swapAgain(Statement &statement) {
    swapped.erase(&statement);
    swap(statement);
  }

  /// A graph region allows them, and a stand-in's region does not.
  void swapForwardUses(Statement &owner) {
    owner.walk([&](Statement &inner) {
      if (&inner != &owner && inner.op &&
          llvm::any_of(inner.names, [&](Name &name) {
            if (!mayBeOperand(inner, name))
              return false;
            Resolution resolution = resolve(inner, name.id);
            return resolution && !resolution.comesFirst();
          }))
        swapAgain(inner);
    });
  }

  void mendBlocks(Body &body) {
    if (Operation *implicit = getImplicitTerminator(body))
      detach(implicit);
    for (Block &block : *body.region) {
      if (!needsTerminator(block) ||
          (!block.empty() &&
           block.back().mightHaveTrait<OpTrait::IsTerminator>()))
        continue;
      if (!block.empty() && isStandIn(&block.back())) {
        swapAgain(*Document::getStatement(&block.back()));
        continue;
      }
      Statement nothing;
      Operation *end = createStandIn(nothing, "", body.owner->op->getLoc(), {},
                                     {}, /*isTerminator=*/true, {});
      block.push_back(end);
      record([end] { end->erase(); });
    }
  }

  void suspectNeighbours(Statement &statement) {
    for (Operation *user : statement.op->getUsers())
      suspects.insert(Document::getStatement(user->getLoc()));
    for (Statement *outer = statement.getParent(); outer;
         outer = outer->getParent())
      suspects.insert(outer);
    if (!statement.bodies.empty())
      statement.walk([&](Statement &inner) { suspects.insert(&inner); });
    if (!getDefinedSymbol(statement))
      return;
    state.symbolTables.emplace();
    record([&state = state] { state.symbolTables.emplace(); });
    if (&statement != &scope && !std::exchange(lostSymbol, true))
      suspects.insert_range(state.symbolic);
  }

  Document::State &state;
  Statement &scope;
  function_ref<void(Undo)> record;
  Verifier verifier;
  StatementSet swapped;
  llvm::SetVector<Statement *> suspects;
  bool lostSymbol = false;
};
} // namespace

SoundView::SoundView(Document &document, Statement &scope) {
  Document::State &state = document.getState();
  for (Statement *outer = &scope; outer; outer = outer->getParent())
    if (llvm::is_contained(state.viewed, outer))
      return;
  state.viewed.push_back(&scope);
  swaps.push_back({[&state] { state.viewed.pop_back(); }});

  auto [cached, isNew] = state.needingStandIns.try_emplace(&scope);
  if (isNew)
    scope.walk([&unsound = cached->second](Statement &statement) {
      if (needsSwap(statement))
        unsound.push_back(&statement);
    });
  std::vector<Statement *> unsound = cached->second;

  if (unsound.empty())
    return;

  hidesSymbol = Swapper(state, scope, [&](Swapper::Undo undo) {
                  swaps.push_back({std::move(undo)});
                }).run(unsound);
}

SoundView::~SoundView() {
  for (Swap &swap : llvm::reverse(swaps))
    swap.undo();
}
