// A pattern that forgets an encoding shows it by a cast that changes nothing
// else. Retyping the new side of that cast undoes the harm.

#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/IR/TensorEncoding.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace tlsp;

static Attribute getEncoding(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type ? type.getEncoding() : Attribute();
}

static bool changesEncoding(Operation *op) {
  return isShapeCast(op) &&
         isa<RankedTensorType>(op->getOperand(0).getType()) &&
         isa<RankedTensorType>(op->getResult(0).getType()) &&
         getEncoding(op->getOperand(0)) != getEncoding(op->getResult(0));
}

/// Retypes a new value, and the new destination that it is tied to.
static bool setEncoding(Value value, Attribute encoding,
                        const Attempt &attempt) {
  if (getEncoding(value) == encoding)
    return true;
  if (!attempt.isMade(value.getDefiningOp()))
    return false;
  auto type = cast<RankedTensorType>(value.getType());
  auto verifiable = dyn_cast_if_present<VerifiableTensorEncoding>(encoding);
  if (verifiable && failed(verifiable.verifyEncoding(
                        type.getShape(), type.getElementType(),
                        [&] { return emitError(value.getLoc()); })))
    return false;
  value.setType(type.cloneWithEncoding(encoding));
  auto writer = value.getDefiningOp<DestinationStyleOpInterface>();
  return !writer ||
         setEncoding(writer.getTiedOpOperand(cast<OpResult>(value))->get(),
                     encoding, attempt);
}

static bool isReplacement(Value value, const Attempt &attempt) {
  return llvm::any_of(value.getUsers(),
                      [&](Operation *user) {
                        return !attempt.isMade(user) && user != attempt.root.op;
                      }) ||
         llvm::any_of(attempt.changes.removed, [&](const Removal &removal) {
           return llvm::is_contained(removal.replacements, value);
         });
}

static Value skipIdentityCast(Value value) {
  Operation *op = value.getDefiningOp();
  return isShapeCast(op) && op->getOperand(0).getType() == value.getType()
             ? op->getOperand(0)
             : value;
}

/// Whether changing the encodings was all that the rewrite did.
static bool isIdle(const Attempt &attempt) {
  Operation *successor = attempt.getSuccessor();
  const Removal *removal = attempt.getRootRemoval();
  if (!successor ||
      (removal && (removal->name != successor->getName() ||
                   removal->inherent != getInherentAttributes(successor))))
    return false;
  return llvm::equal(successor->getResultTypes(), attempt.root.resultTypes) &&
         llvm::equal(successor->getOperands(), attempt.root.operands,
                     [](Value now, const Snapshot::Operand &before) {
                       return now == before.value ||
                              skipIdentityCast(now) == before.value;
                     });
}

/// The encoding that an op had and its rebuilt self lacks. No cast shows that
/// if the op now makes an intermediate value.
static Attribute findForgotten(const Removal &removal) {
  Operation *heir = removal.heir;
  if (!heir || heir->getName() != removal.name || isShapeCast(heir) ||
      heir->getNumResults() != 1 || removal.resultTypes.size() != 1 ||
      !isa<RankedTensorType>(heir->getResultTypes()[0]) ||
      getEncoding(heir->getResult(0)))
    return {};
  auto type = dyn_cast<RankedTensorType>(removal.resultTypes[0]);
  return type ? type.getEncoding() : Attribute();
}

/// Whether it gave an unknown encoding a shape that none of its ops had.
static bool reshapesUnknownEncoding(const Attempt &attempt) {
  auto isNew = [&](Type type) {
    auto hasIt = [&](Operation *op) {
      return llvm::is_contained(op->getOperandTypes(), type);
    };
    return mayForbidNewShape(type) &&
           !llvm::is_contained(attempt.root.resultTypes, type) &&
           llvm::none_of(attempt.root.operands,
                         [&](const Snapshot::Operand &operand) {
                           return operand.type == type;
                         }) &&
           llvm::none_of(attempt.changes.removed,
                         [&](const Removal &removal) {
                           return llvm::is_contained(removal.resultTypes, type);
                         }) &&
           llvm::none_of(attempt.getProducers(), hasIt);
  };
  auto givesNew = [&](Operation *op) {
    return llvm::any_of(op->getResultTypes(), isNew);
  };
  return llvm::any_of(attempt.changes.made, givesNew) ||
         (!attempt.getRootRemoval() && givesNew(attempt.root.op));
}

void tlsp::checkEncodings(const Attempt &attempt, Faults &faults) {
  Attribute changed;
  bool repaired = true;
  for (Operation *cast : attempt.changes.made) {
    if (!changesEncoding(cast))
      continue;
    Value source = cast->getOperand(0), result = cast->getResult(0);
    // The user's own casts may change an encoding, and so may their merger.
    if (attempt.root.isCast && !attempt.isMade(source.getDefiningOp()) &&
        !llvm::is_contained(attempt.castsBack, cast))
      continue;
    changed = getEncoding(result) ? getEncoding(result) : getEncoding(source);
    repaired &= isReplacement(result, attempt)
                    ? setEncoding(source, getEncoding(result), attempt)
                    : setEncoding(result, getEncoding(source), attempt);
  }
  for (const Removal &removal : attempt.changes.removed)
    if (Attribute forgotten = findForgotten(removal)) {
      changed = forgotten;
      repaired &= setEncoding(removal.heir->getResult(0), forgotten, attempt);
    }
  // Without a detail, the encoding stays but its shape does not.
  bool reshapes = reshapesUnknownEncoding(attempt);
  if (changed || reshapes)
    faults.push_back({Fault::Kind::DropsEncoding, attempt.rewrite,
                      attempt.rewrite.origin, changed ? spell(changed) : "",
                      repaired && !reshapes && !isIdle(attempt)});
}
