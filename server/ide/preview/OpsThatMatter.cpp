#include "server/ide/preview/OpsThatMatter.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Operation.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

static constexpr size_t maxOps = 2000;
/// How far patterns look without leaving a trace in the report.
static constexpr unsigned producerSteps = 3, userSteps = 2;
/// Of a value's uses, a few show what happens to it.
static constexpr unsigned maxUsers = 32;

namespace {
class Search {
public:
  explicit Search(const UnitFacts &facts) : facts(facts) {}

  /// Goes on from `start`, nearest first. `step` offers an op's neighbours, and
  /// says which are worth following at any distance.
  void spread(ArrayRef<Operation *> start, unsigned freeSteps, auto step) {
    llvm::SetVector<Operation *> found(start.begin(), start.end());
    for (size_t depth = 0, next = 0;
         next < found.size() && found.size() <= maxOps; ++depth)
      for (size_t end = found.size(); next < end; ++next)
        step(found[next], [&](Operation *op, bool matters) {
          if (op && op != facts.unit->op && (matters || depth < freeSteps))
            found.insert(op);
        });
    all.insert_range(found);
  }

  bool carriesKnowledge(Value value) const {
    const ValueFact *fact = facts.find(value);
    return fact && ((!fact->foldedType.empty() && !fact->foldedTypeIsOurs) ||
                    (!fact->constant.empty() && !fact->constantIsOurs));
  }
  /// Then what is inside it may be moved out, or go with its branch.
  bool branchesOnConstant(Operation *op) const {
    return !isa<LoopLikeOpInterface>(op) && op->getNumOperands() == 1 &&
           (matchPattern(op->getOperand(0), m_Constant()) ||
            carriesKnowledge(op->getOperand(0)));
  }
  bool isErased(Operation *op) const {
    const ValueFact *fact =
        op->getNumResults() ? facts.find(op->getResult(0)) : nullptr;
    return fact && fact->erased;
  }

  const UnitFacts &facts;
  llvm::SetVector<Operation *> all;
};
} // namespace

std::vector<Operation *> tlsp::findOpsThatMatter(Operation *op,
                                                 const UnitFacts &facts) {
  Search search(facts);
  SmallVector<Operation *> start{op};
  for (Operation *outer = op->getParentOp(); outer && outer != facts.unit->op;
       outer = outer->getParentOp())
    if (search.branchesOnConstant(outer))
      start.push_back(outer);
  search.spread(start, userSteps, [&](Operation *from, auto offer) {
    unsigned count = 0;
    for (Operation *user : from->getUsers()) {
      // The subject's own uses all count, and so do those that keep it alive.
      if (++count > maxUsers && from != op && !search.isErased(from))
        break;
      offer(user, search.isErased(from) && search.isErased(user));
    }
  });
  search.spread(llvm::to_vector(search.all), producerSteps,
                [&](Operation *from, auto offer) {
                  from->walk([&](Operation *inner) {
                    for (Value operand : inner->getOperands())
                      if (Operation *producer = operand.getDefiningOp())
                        offer(producer, search.carriesKnowledge(operand));
                      else if (search.carriesKnowledge(operand))
                        offer(operand.getParentBlock()->getParentOp(), true);
                  });
                });
  if (search.all.size() > maxOps || !facts.report->complete)
    return {};
  return {search.all.begin(), search.all.end()};
}
