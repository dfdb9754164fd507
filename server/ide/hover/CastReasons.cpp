#include "server/ide/hover/CastReasons.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "server/ide/ShortText.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/completion/Signature.h"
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
                             mlir::Value value, Markup markup) {
  mlir::Operation *op = user.op;
  if (user.state == Statement::State::Foreign || (op && !op->isRegistered()))
    return "that op's dialect is not loaded";
  if (!op || user.state == Statement::State::Broken || user.unverified)
    return "that op has an error";
  if (mlir::isa<mlir::CallOpInterface>(op)) {
    Statement *callee = findCallee(document, user);
    return "the call needs the callee's declared type" +
           (callee ? " (" + markup.code(describe(document, *callee)) + ")"
                   : "");
  }
  if (mlir::isa<mlir::BranchOpInterface>(op))
    return "the branch needs the declared type of the block's argument";
  if (op->hasTrait<mlir::OpTrait::IsTerminator>())
    return mlir::isa<mlir::FunctionOpInterface>(op->getParentOp())
               ? "the return needs the function's declared result type"
               : "the type must match the one that " +
                     markup.code(op->getParentOp()->getName().getStringRef()) +
                     " declares";
  if (op->getName().getStringRef().ends_with(".store") &&
      op->getOperand(0) == value)
    return "it is the stored value, whose type must stay the element type";
  return "";
}

/// `refusal` is "Pattern: its reason". Most patterns of an op are not about
/// casts, and their reasons would mislead.
static std::string blamePattern(llvm::StringRef refusal, Markup markup) {
  auto [pattern, reason] = refusal.split(": ");
  if (reason.starts_with("left out"))
    return "MLIR's rewrite is " + markup.sentence(shorten(reason, 300));
  return pattern.contains("Cast") ? markup.sentence(rewordRefusal(reason)) : "";
}

static std::string explainUse(const Document &document, mlir::Operation *cast,
                              Statement &user, const CastUse &use,
                              Markup markup) {
  constexpr size_t maxReasons = 3;
  std::string name = markup.code(describe(document, user));
  if (use.folds)
    return "It folds into " + name + ".";
  std::vector<std::string> reasons{
      blameUser(document, user, cast->getResult(0), markup), blameTypes(cast)};
  for (const std::string &refusal : use.refusals)
    reasons.push_back(blamePattern(refusal, markup));
  llvm::erase(reasons, "");
  if (reasons.empty())
    reasons.push_back(
        "no pattern folds it into this op, and no reason is known");
  return "It stays for " + name + ": " +
         llvm::join(llvm::ArrayRef(reasons).take_front(maxReasons), "; ") + ".";
}

std::vector<Note> tlsp::explainCast(const Document &document,
                                    const Statement &unit,
                                    mlir::Operation *cast,
                                    const ValueFact &fact, Markup markup) {
  constexpr size_t maxUses = 12;
  Range own = Document::getStatement(cast)->getOpNameRange();
  if (cast->getOperand(0).getType() == cast->getResult(0).getType())
    return {{own, "Its source has this type already."}};
  if (fact.foldsIntoProducer)
    return {{own, "It folds into the op that produces its source."}};
  std::vector<Note> notes;
  for (const CastUse &use : llvm::ArrayRef(fact.uses).take_front(maxUses)) {
    Statement &user = document.getStatementAt(unit.getBegin() + use.user);
    notes.push_back(
        {user.getOpNameRange(), explainUse(document, cast, user, use, markup)});
  }
  if (fact.uses.size() > maxUses)
    notes.push_back(
        {own, "It has " + count(fact.uses.size() - maxUses, "more use") + "."});
  return notes;
}

bool tlsp::survives(const ValueFact &fact) {
  return !fact.foldsIntoProducer &&
         !llvm::all_of(fact.uses, [](const CastUse &use) { return use.folds; });
}
