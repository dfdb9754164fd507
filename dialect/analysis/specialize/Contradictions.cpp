#include "dialect/analysis/shapes/Mismatch.h"
#include "dialect/analysis/shapes/Retyping.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/specialize/Stages.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/QuickVerifier.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace tlsp;
using llvm::formatv;

bool tlsp::isAssertion(Operation *op) {
  return op->getName().getStringRef() == "cf.assert" ||
         (isHlo(op, "custom_call") && op->getNumOperands() &&
          !op->getNumResults() &&
          op->getAttrOfType<StringAttr>("call_target_name") ==
              "shape_assertion");
}

namespace {
/// Each check gives what is wrong, or nothing.
struct Checker {
  std::string checkRules(Operation *op);
  std::string checkCast(Operation *op);
  std::string checkSlice(Operation *op);
  std::string checkElement(Operation *op);
  std::string checkAssertion(Operation *op);

  /// Any other access may be in a loop that the sizes leave empty.
  bool surelyRuns(Operation *op) const {
    return op->getBlock() == &program.entry->getRegion(0).front();
  }
  std::string name(Value value) const;
  std::string describe(const Mismatch::Side &side) const;

  BoundProgram &program;
  ShapeAnalysis &analysis;
  function_ref<std::string(Value)> getName;
};
} // namespace

std::string Checker::name(Value value) const {
  Value original = program.draft.getPredecessor(value);
  if (!original && isAnyCast(value.getDefiningOp()))
    return name(value.getDefiningOp()->getOperand(0));
  return original ? getName(original) : "the bound number";
}

std::string Checker::describe(const Mismatch::Side &side) const {
  std::string number =
      analysis.print(*side.formula, [&](Value value) { return name(value); });
  if (!side.isPlain)
    return number;
  auto [value, kind, dim] = side.parts.front();
  return formatv("{0} ({1}{2})", number,
                 kind == Quantity::Kind::Size
                     ? formatv("dim {0} of ", dim).str()
                     : "from ",
                 name(value));
}

std::string Checker::checkRules(Operation *op) {
  std::optional<Mismatch> found =
      mayHideMismatch(op) ? findMismatch(analysis, op) : std::nullopt;
  if (!found)
    return "";
  // In the order of `Mismatch::Demand`.
  static constexpr const char *forms[] = {
      "needs equal sizes, but would get {0} and {1}",
      "cannot broadcast {0} to {1}", "cannot broadcast {0} with {1}",
      "needs {0} to be at most {1}", "cannot turn {0} elements into {1}"};
  return formatv(forms[size_t(found->demand)], describe(found->a),
                 describe(found->b));
}

std::string Checker::checkCast(Operation *op) {
  if (!isShapeCast(op))
    return "";
  Value source = op->getOperand(0);
  Type tight = analysis.getTightType(source), to = op->getResult(0).getType();
  if (succeeded(verifyCompatibleShape(tight, to)) && !analysis.findFailure(op))
    return "";
  return formatv("cannot turn {0}, which would be {1}, into {2}", name(source),
                 spell(tight), spell(to));
}

std::string Checker::checkSlice(Operation *op) {
  auto slice = dyn_cast<OffsetSizeAndStrideOpInterface>(op);
  if (!slice || op->getName().stripDialect() == "reinterpret_cast" ||
      !getSliceDims(op))
    return "";
  Value whole =
      op->getOperand(slice.getOffsetSizeAndStrideStartOperandIndex() - 1);
  for (auto [dim, offset, size, stride] :
       llvm::enumerate(slice.getMixedOffsets(), slice.getMixedSizes(),
                       slice.getMixedStrides())) {
    auto room = analysis.getNumber(Quantity::size(whole, dim));
    auto first = program.getIndex(offset), count = program.getIndex(size),
         step = program.getIndex(stride);
    if (room && count && *count < 0)
      return formatv("would take {0} elements of dim {1} of {2}, which has {3}",
                     *count, dim, name(whole), *room);
    if (!room || (!first && !surelyRuns(op)) || count.value_or(0) == 0 || !step)
      continue;
    if (__int128 last = first.value_or(0) + __int128(*count - 1) * *step;
        last >= *room)
      return formatv("needs a size of {0}, but dim {1} of {2} would be {3}",
                     int64_t(last + 1), dim, name(whole), *room);
  }
  return "";
}

std::string Checker::checkElement(Operation *op) {
  StringRef opName = op->getName().getStringRef();
  bool writes = opName == "tensor.insert" || opName == "memref.store";
  if ((!writes && opName != "tensor.extract" && opName != "memref.load") ||
      !surelyRuns(op))
    return "";
  Value whole = op->getOperand(writes);
  for (auto [dim, index] :
       llvm::enumerate(op->getOperands().drop_front(writes + 1))) {
    auto room = analysis.getNumber(Quantity::size(whole, dim)),
         at = analysis.getNumber(Quantity::index(index));
    if (room && at && (*at < 0 || *at >= *room))
      return formatv(
          "would reach index {0} of dim {1} of {2}, whose size would be {3}",
          *at, dim, name(whole), *room);
  }
  return "";
}

std::string Checker::checkAssertion(Operation *op) {
  auto getNumber = [&](Value value) {
    return analysis.getNumber(Quantity::element(value, 0));
  };
  if (!isAssertion(op) || getNumber(op->getOperand(0)) != 0)
    return "";
  std::string message = "would fail";
  if (Operation *test = op->getOperand(0).getDefiningOp();
      test && test->getNumOperands() == 2)
    if (auto a = getNumber(test->getOperand(0)),
        b = getNumber(test->getOperand(1));
        a && b)
      message += formatv(", comparing {0} with {1}", *a, *b);
  auto text = op->getAttrOfType<StringAttr>(
      isHlo(op, "custom_call") ? "error_message" : "msg");
  StringRef rest = text ? text.getValue() : "";
  message += rest.empty() ? "" : ": ";
  // JAX's has `{0}` for the operand after the condition.
  for (unsigned index; !rest.empty();) {
    auto [digits, after] = rest.drop_front().split('}');
    std::optional<int64_t> number;
    if (rest.front() == '{' && llvm::to_integer(digits, index) &&
        index < op->getNumOperands() - 1)
      number = getNumber(op->getOperand(index + 1));
    message += number ? std::to_string(*number) : rest.take_front().str();
    rest = number ? after : rest.drop_front();
  }
  return message;
}

std::optional<Contradiction>
tlsp::findContradiction(BoundProgram &program,
                        function_ref<std::string(Value)> getName) {
  Checker checker{program, program.getAnalysis(), getName};
  std::optional<Contradiction> found;
  program.walkLive([&](Operation *op) {
    Operation *original = program.draft.getOriginal(op);
    if (found || !original || !program.readsReached(op))
      return;
    for (auto check :
         {&Checker::checkAssertion, &Checker::checkCast, &Checker::checkRules,
          &Checker::checkSlice, &Checker::checkElement})
      if (std::string message = (checker.*check)(op); !message.empty()) {
        found = {original, message};
        return;
      }
  });
  return found;
}

/// What the verifier says of `op` without the casts on its operands.
static std::string verifyWithoutCasts(Operation *op) {
  SmallVector<Value> sources(op->getOperands());
  for (Value &source : sources) {
    if (Operation *cast = source.getDefiningOp();
        isAnyCast(cast) &&
        refines(cast->getOperand(0).getType(), source.getType()))
      source = cast->getOperand(0);
    // A size that is an operand must be a `?` in the types.
    if (auto type = dyn_cast<ShapedType>(source.getType());
        type ? !type.hasStaticShape() : source.getType().isIndex())
      return "";
  }
  if (llvm::equal(sources, op->getOperands()))
    return "";
  OwningOpRef<Operation *> copy = OpBuilder(op).clone(*op);
  copy.get()->setOperands(sources);
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(copy.get()))
    for (auto [result, init] :
         llvm::zip(writer->getResults(), writer.getDpsInits()))
      result.setType(init.getType());
  return explainInvalid(copy.get());
}

std::string tlsp::explainInvalid(Operation *op) {
  std::string why;
  ScopedDiagnosticHandler listener(op->getContext(), [&](Diagnostic &each) {
    why = why.empty() ? each.str() : why;
  });
  return failed(verifyAlone(op)) && why.empty() ? "it is invalid" : why;
}

std::optional<Contradiction> tlsp::findRejection(BoundProgram &program) {
  std::vector<Operation *> suspects;
  program.walkLive([&](Operation *op) {
    if (llvm::is_contained({"linalg", "stablehlo", "tosa"},
                           op->getName().getDialectNamespace()) &&
        llvm::any_of(op->getOperandTypes(), isOpen) && canRetype(op) &&
        program.draft.getOriginal(op))
      suspects.push_back(op);
  });
  program.forgetAnalysis();
  for (Operation *op : suspects)
    if (std::string why = verifyWithoutCasts(op); !why.empty())
      return Contradiction{program.draft.getOriginal(op),
                           "cannot take these sizes: " + why};
  return std::nullopt;
}
