#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/PrintedSize.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"

using namespace mlir;
using namespace tlsp;

/// An op with more operands is not verified again for each one that is swapped;
/// the check of the whole result covers it.
constexpr unsigned maxOperandsToRecheck = 32;

using Complaint = std::optional<std::string>;

static Complaint listen(MLIRContext *context,
                        function_ref<LogicalResult()> check) {
  std::string message;
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    if (message.empty() &&
        diagnostic.getSeverity() == DiagnosticSeverity::Error)
      message = respellForeign(getMessage(diagnostic));
  });
  return succeeded(check()) ? Complaint() : message;
}

/// What a terminator yields is checked by the op around it.
static LogicalResult verifyAsUser(Operation *op) {
  if (failed(verifyAlone(op)))
    return failure();
  return op->hasTrait<OpTrait::IsTerminator>() ? verifyAlone(op->getParentOp())
                                               : success();
}

/// Release builds of MLIR build types and constants that its parser refuses.
static LogicalResult checkSpellable(Operation *op) {
  for (Type type : op->getResultTypes()) {
    auto shaped = dyn_cast<ShapedType>(type);
    int64_t least = isa<VectorType>(type) ? 1 : 0;
    if (shaped && shaped.hasRank() &&
        llvm::any_of(shaped.getShape(), [&](int64_t size) {
          return size < least && (least || ShapedType::isStatic(size));
        }))
      return emitError(op->getLoc())
             << type << " has an impossible size and does not parse";
  }
  ElementsAttr value;
  if (op->hasTrait<OpTrait::ConstantLike>() &&
      matchPattern(op, m_Constant(&value)) &&
      !value.getShapedType().hasStaticShape())
    return emitError(op->getLoc())
           << "a constant of the dynamic type " << value.getShapedType()
           << " does not parse";
  return success();
}

bool tlsp::leavesNullOperand(const Attempt &attempt) {
  return llvm::any_of(llvm::concat<Operation *const>(attempt.changes.made,
                                                     attempt.changes.modified),
                      [&](Operation *op) {
                        return (attempt.isMade(op) ||
                                attempt.edited.contains(op)) &&
                               llvm::is_contained(op->getOperands(), Value());
                      });
}

static LogicalResult verifyChanges(const Attempt &attempt,
                                   const DenseSet<Operation *> &broken,
                                   QuickVerifier &verifier) {
  auto isValid = [&](Operation *op) {
    return succeeded(checkSpellable(op)) &&
           verifier.verifyOnce(op, [&](bool isKnown) {
             return isKnown || succeeded(verifyAlone(op));
           });
  };
  // Verifiers of outer ops rely on the inner ones being valid.
  for (Operation *op : llvm::reverse(attempt.changes.made))
    if (!isValid(op))
      return failure();
  for (Operation *op : attempt.changes.modified) {
    if (broken.contains(op))
      continue;
    if (attempt.edited.contains(op)) {
      if (!isValid(op))
        return failure();
    } else if (op->getNumOperands() <= maxOperandsToRecheck &&
               failed(op->getName().verifyInvariants(op))) {
      return failure();
    }
  }
  return success();
}

void tlsp::checkValidity(const Attempt &attempt,
                         const DenseSet<Operation *> &broken,
                         QuickVerifier &verifier, Faults &faults) {
  Complaint complaint = listen(attempt.draft.getRoot()->getContext(), [&] {
    return verifyChanges(attempt, broken, verifier);
  });
  if (!complaint && !attempt.typeMismatch.empty())
    complaint = attempt.typeMismatch;
  if (complaint)
    faults.push_back({Fault::Kind::InvalidResult, attempt.rewrite,
                      attempt.rewrite.origin, *complaint, false});
}

/// What the verifier would say if the users of `cast` read its source.
static Complaint tryWithout(Operation *cast) {
  Value result = cast->getResult(0);
  auto uses = llvm::to_vector(llvm::make_pointer_range(result.getUses()));
  result.replaceAllUsesWith(cast->getOperand(0));
  Complaint complaint = listen(cast->getContext(), [&] {
    return success(llvm::all_of(uses, [](OpOperand *use) {
      return succeeded(verifyAsUser(use->getOwner()));
    }));
  });
  for (OpOperand *use : llvm::reverse(uses))
    use->set(result);
  return complaint;
}

void tlsp::checkCastsBack(const Attempt &attempt, Faults &faults) {
  for (Operation *cast : attempt.castsBack)
    if (Complaint complaint = tryWithout(cast)) {
      faults.push_back({Fault::Kind::InvalidResult, attempt.rewrite,
                        attempt.rewrite.origin, *complaint, true});
      return;
    }
}

static int64_t countStoredElements(Operation *op) {
  DenseElementsAttr value;
  if (!op->hasTrait<OpTrait::ConstantLike>() ||
      !matchPattern(op, m_Constant(&value)))
    return 0;
  return value.isSplat() ? 1 : value.getNumElements();
}

void tlsp::checkConstantSizes(const Attempt &attempt, Faults &faults) {
  for (Operation *op : attempt.changes.made) {
    int64_t size = countStoredElements(op);
    if (size <= maxFoldedElements)
      continue;
    int64_t given = 0;
    for (Operation *producer : attempt.getProducers())
      given += countStoredElements(producer);
    if (size > 2 * given)
      faults.push_back(
          {Fault::Kind::Runaway, attempt.rewrite, attempt.rewrite.origin,
           "it spells out a constant of " + std::to_string(size) + " elements",
           false});
  }
}

static LogicalResult printAndParse(Operation *scope) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  scope->print(stream, OpPrintingFlags().useLocalScope().assumeVerified());
  Block parsed;
  return parseSourceString(
      text, &parsed,
      ParserConfig(scope->getContext(), /*verifyAfterParse=*/false));
}

Complaint tlsp::findInvalidity(Operation *scope, bool reparse) {
  return listen(scope->getContext(), [&] {
    return success(succeeded(verify(scope)) &&
                   (!reparse || succeeded(printAndParse(scope))));
  });
}
