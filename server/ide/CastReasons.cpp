#include "server/ide/CastReasons.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/Signature.h"
#include "server/ide/Spelling.h"
#include "server/ide/Syntax.h"
#include "llvm/ADT/StringExtras.h"

using namespace tlsp;
using mlir::ShapedType;

static bool fixesASize(llvm::ArrayRef<int64_t> from,
                       llvm::ArrayRef<int64_t> to) {
  return llvm::any_of(llvm::zip(from, to), [](auto sizes) {
    return ShapedType::isDynamic(std::get<0>(sizes)) &&
           ShapedType::isStatic(std::get<1>(sizes));
  });
}

/// A memref's strides and then its offset; empty for anything else.
static llvm::SmallVector<int64_t> getLayout(mlir::Type type) {
  llvm::SmallVector<int64_t> layout;
  int64_t offset = 0;
  auto memref = mlir::dyn_cast<mlir::MemRefType>(type);
  if (!memref || mlir::failed(memref.getStridesAndOffset(layout, offset)))
    return {};
  layout.push_back(offset);
  return layout;
}

/// A reason that holds whatever the user is.
static std::string blameTypes(mlir::Operation *cast) {
  auto from = mlir::dyn_cast<ShapedType>(cast->getOperand(0).getType());
  auto to = mlir::dyn_cast<ShapedType>(cast->getResult(0).getType());
  if (!from || !to)
    return "";
  if (!from.hasRank())
    return "the source is unranked";
  if (to.hasRank() && (fixesASize(from.getShape(), to.getShape()) ||
                       fixesASize(getLayout(from), getLayout(to))))
    return "the cast adds a run-time check, since its result is more static "
           "than its source";
  return to.hasRank() ? "" : "the result is unranked";
}

static std::string blameUser(const Document &document, Statement &user,
                             mlir::Value value) {
  mlir::Operation *op = user.op;
  if (user.state == Statement::State::Foreign || (op && !op->isRegistered()))
    return "the user is an unknown op";
  if (!op || user.state == Statement::State::Broken || user.unverified)
    return "the user has an error";
  if (mlir::isa<mlir::CallOpInterface>(op)) {
    Statement *callee = findCallee(document, user);
    return "the call needs the callee's declared type" +
           (callee ? " (" + toCodeSpan(describe(document, *callee)) + ")" : "");
  }
  if (mlir::isa<mlir::BranchOpInterface>(op))
    return "the branch needs the declared type of the block's argument";
  if (op->hasTrait<mlir::OpTrait::IsTerminator>())
    return mlir::isa<mlir::FunctionOpInterface>(op->getParentOp())
               ? "the return needs the function's declared result type"
               : "the type must match the one that " +
                     toCodeSpan(op->getParentOp()->getName().getStringRef()) +
                     " declares";
  if (op->getName().getStringRef().ends_with(".store") &&
      op->getOperand(0) == value)
    return "it is the stored value, whose type must stay the element type";
  return "";
}

static std::string explainUse(const Document &document, mlir::Operation *cast,
                              Statement &user, const CastUse &use) {
  constexpr size_t maxRefusals = 3;
  std::string name = toCodeSpan(describe(document, user));
  if (use.folds)
    return "It folds into " + name + ".";
  std::vector<std::string> reasons{
      blameUser(document, user, cast->getResult(0)), blameTypes(cast)};
  llvm::erase(reasons, "");
  for (const std::string &refusal :
       llvm::ArrayRef(use.refusals).take_front(maxRefusals))
    reasons.push_back(toCodeSpan(shorten(refusal, 200)));
  if (reasons.empty())
    reasons.push_back(
        "no pattern folds it into this op, and no reason is known");
  return "It stays for " + name + ": " + llvm::join(reasons, "; ") + ".";
}

std::vector<Note> tlsp::explainCast(const Document &document,
                                    const Statement &unit,
                                    mlir::Operation *cast,
                                    const ValueFact &fact) {
  constexpr size_t maxUses = 12;
  Range own = Document::getStatement(cast)->getOpNameRange();
  std::vector<Note> notes;
  if (fact.foldsIntoProducer)
    notes.push_back({own, "It folds into the op that produces its source."});
  for (const CastUse &use : llvm::ArrayRef(fact.uses).take_front(maxUses)) {
    Statement &user = document.getStatementAt(unit.getBegin() + use.user);
    if (use.folds || !fact.foldsIntoProducer)
      notes.push_back(
          {user.getOpNameRange(), explainUse(document, cast, user, use)});
  }
  if (fact.uses.size() > maxUses && !fact.foldsIntoProducer)
    notes.push_back(
        {own, "It has " + count(fact.uses.size() - maxUses, "more use") + "."});
  return notes;
}

bool tlsp::survives(const ValueFact &fact) {
  return !fact.foldsIntoProducer &&
         !llvm::all_of(fact.uses, [](const CastUse &use) { return use.folds; });
}
