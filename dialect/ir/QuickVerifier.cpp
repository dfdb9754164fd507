#include "dialect/ir/QuickVerifier.h"
#include "dialect/ir/OrdinarySizes.h"
#include "mlir/IR/Dominance.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "llvm/ADT/StableHashing.h"

using namespace mlir;
using namespace tlsp;

/// Values are found by searching, so a body must be short.
static constexpr size_t maxValues = 64;

namespace {
/// All that the verifiers of a linalg op and of the ops in its body look at.
class Form {
public:
  /// False if they may look further.
  bool describe(Operation *op);
  /// Without the top bit, it is never one of DenseSet's reserved keys.
  uint64_t hash() const { return llvm::stable_hash_combine(words) >> 1; }

  /// The uses in the body of values from outside it.
  SmallVector<OpOperand *, 4> captures;

private:
  template <typename T>
  void addIdentity(T interned) {
    words.push_back(reinterpret_cast<uintptr_t>(interned.getAsOpaquePointer()));
  }
  bool addHead(Operation *op);
  bool addType(Type type);
  bool addInner(Operation *op);

  SmallVector<uint64_t, 96> words;
  SmallVector<int64_t, 8> sizes;
  SmallVector<Value, 16> defined;
};
} // namespace

bool Form::addHead(Operation *op) {
  addIdentity(op->getName());
  addIdentity(op->getRawDictionaryAttrs());
  words.append(
      {op->hashProperties(), op->getNumOperands(), op->getNumResults()});
  return !op->hasSuccessors() &&
         llvm::all_of(op->getRawDictionaryAttrs(), isCache) &&
         llvm::all_of(
             op->getOperands(),
             [&](Value value) { return value && addType(value.getType()); }) &&
         llvm::all_of(op->getResultTypes(),
                      [&](Type type) { return addType(type); });
}

bool Form::addType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  addIdentity(tensor ? tensor.getElementType() : type);
  words.push_back(tensor ? tensor.getRank() : -1);
  // The first two numbers stand for the sizes 0 and 1.
  for (int64_t size : tensor ? tensor.getShape() : ArrayRef<int64_t>())
    words.push_back(isOrdinarySize(size) ? numberSize(sizes, size) + 2 : size);
  return isScalarOrPlainTensor(type);
}

bool Form::addInner(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if ((dialect != "arith" && dialect != "math" && dialect != "linalg") ||
      op->getNumRegions() || defined.size() > maxValues || !addHead(op) ||
      llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>))
    return false;
  for (OpOperand &operand : op->getOpOperands()) {
    const Value *definition = llvm::find(defined, operand.get());
    words.push_back(definition - defined.begin());
    if (definition == defined.end())
      captures.push_back(&operand);
  }
  llvm::append_range(defined, op->getResults());
  return true;
}

bool Form::describe(Operation *op) {
  if (op->getNumRegions() != 1 || !op->getRegion(0).hasOneBlock() ||
      !isa<IndexingMapOpInterface>(op) ||
      op->getName().getDialectNamespace() != "linalg" || !addHead(op))
    return false;
  Block &body = op->getRegion(0).front();
  words.push_back(body.getNumArguments());
  llvm::append_range(defined, body.getArguments());
  return body.hasNoPredecessors() &&
         llvm::all_of(body.getArgumentTypes(),
                      [&](Type type) { return addType(type); }) &&
         llvm::all_of(body, [&](Operation &inner) { return addInner(&inner); });
}

/// Whether the checks of blocks, which only a recursive `mlir::verify` makes,
/// would find nothing but a branch.
static bool isStraight(Region &region) {
  if (!region.hasOneBlock())
    return region.empty();
  return region.getParentOp()->hasTrait<OpTrait::NoTerminator>() ||
         region.front().mightHaveTerminator();
}

LogicalResult tlsp::verifyAlone(Operation *op) {
  OperationName name = op->getName();
  return success(succeeded(name.verifyInvariants(op)) &&
                 succeeded(name.verifyRegionInvariants(op)));
}

/// A valid op stays so when its ordinary sizes change, with those that were
/// equal still equal. A convolution does not.
static bool onlyComparesSizes(Operation *op) {
  return llvm::all_of(cast<IndexingMapOpInterface>(op).getIndexingMapsArray(),
                      [](AffineMap map) {
                        return map.isProjectedPermutation(
                            /*allowZeroInResults=*/true);
                      });
}

bool QuickVerifier::verifyOnce(Operation *op, function_ref<bool(bool)> verify,
                               SmallVectorImpl<OpOperand *> *captures) {
  Form form;
  if (!form.describe(op))
    return verify(false);
  uint64_t hash = form.hash();
  if (captures)
    *captures = form.captures;
  if (validForms.contains(hash))
    return verify(true);
  bool isValid = verify(false);
  if (isValid && onlyComparesSizes(op))
    validForms.insert(hash);
  return isValid;
}

bool QuickVerifier::accepts(Operation *op, DominanceInfo &dominance) {
  if (op->getNumRegions() && isa<IndexingMapOpInterface>(op)) {
    SmallVector<OpOperand *, 4> captures;
    auto dominates = [&](OpOperand *use) {
      return dominance.properlyDominates(use->get(), use->getOwner());
    };
    auto check = [&](bool isKnown) {
      return isKnown ? llvm::all_of(captures, dominates)
                     : succeeded(verify(op));
    };
    return verifyOnce(op, check, &captures);
  }
  if (!op->getNumRegions() || !llvm::all_of(op->getRegions(), isStraight))
    return succeeded(verify(op));

  // The verifiers inside an op trust its head, and its own trust them.
  if (llvm::is_contained(op->getOperands(), Value()) ||
      failed(op->getName().verifyInvariants(op)))
    return false;
  for (Region &region : op->getRegions())
    for (Operation &inner : region.getOps())
      if (inner.hasSuccessors() || !accepts(&inner, dominance))
        return false;
  return succeeded(verify(op, /*verifyRecursively=*/false));
}

bool QuickVerifier::accepts(Operation *root) {
  ScopedDiagnosticHandler silence(root->getContext(), [](Diagnostic &) {});
  DominanceInfo dominance;
  return accepts(root, dominance);
}
