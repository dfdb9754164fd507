// The checks hold for patterns and folds that no guard knows.

#include "test/unit/canonicalize/Harness.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// `faulty.op` does the wrong that its `does` attribute names.
struct FaultyOp : Op<FaultyOp, OpTrait::OneResult, OpTrait::OneOperand> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyOp)
  using Op::Op;
  static StringRef getOperationName() { return "faulty.op"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  bool does(StringRef wrong) {
    return (*this)->getAttr("does") == StringAttr::get(getContext(), wrong);
  }

  LogicalResult verify() {
    return does("invalid") ? emitOpError("is invalid") : success();
  }

  OpFoldResult fold(ArrayRef<Attribute>) {
    if (does("fold to another type"))
      return getOperand();
    if (does("fold to invalid"))
      (*this)->setAttr("does", StringAttr::get(getContext(), "invalid"));
    return does("invalid") || does("fold forever")
               ? Value((*this)->getResult(0))
               : Value();
  }

  static LogicalResult rewrite(FaultyOp op, PatternRewriter &rewriter) {
    if (op.does("build and fail"))
      rewriter.clone(*op.getOperand().getDefiningOp());
    if (op.does("erase while used")) {
      rewriter.eraseOp(op);
    } else if (op.does("rebuild forever")) {
      rewriter.replaceOp(op, rewriter.clone(*op));
    } else if (op.does("move silently") && op->getNextNode()) {
      op->moveAfter(&op->getBlock()->back());
    } else if (op.does("rebuild unparsable") && !op->hasAttr("")) {
      rewriter.modifyOpInPlace(
          op, [&] { op->setAttr("", rewriter.getUnitAttr()); });
    } else {
      return failure();
    }
    return success();
  }

  static void getCanonicalizationPatterns(RewritePatternSet &patterns,
                                          MLIRContext *) {
    patterns.add(rewrite);
  }
};

struct FaultyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyDialect)
  static StringRef getDialectNamespace() { return "faulty"; }
  explicit FaultyDialect(MLIRContext *context)
      : Dialect("faulty", context, TypeID::get<FaultyDialect>()) {
    addOperations<FaultyOp>();
  }
};

/// Between two sound folds, which must still happen.
Outcome runFaulty(const std::string &wrong) {
  getContext().loadDialect<FaultyDialect>();
  Outcome outcome(R"(
    func.func @f(%a: i32) -> i64 {
      %zero = arith.constant 0 : i32
      %b = arith.addi %a, %zero : i32
      %square = arith.muli %b, %b : i32
      %c = "faulty.op"(%square) {does = ")" +
                  wrong + R"("} : (i32) -> i64
      %d = arith.andi %c, %c : i64
      return %d : i64
    })");
  EXPECT_THAT(outcome.text,
              HasSubstr("%0 = arith.muli %arg0, %arg0 : i32\n"
                        "    %1 = \"faulty.op\"(%0) {does = \"" +
                        wrong + "\"} : (i32) -> i64\n    return %1"));
  return outcome;
}

TEST(Plugin, InvalidFoldsAreLeftOut) {
  for (const char *wrong : {"fold to another type", "fold to invalid"})
    EXPECT_THAT(runFaulty(wrong).describeFaults(Kind::InvalidResult),
                ElementsAre("faulty.op fold: left out"));
}

TEST(Plugin, InvalidPatternsAreLeftOut) {
  for (const char *wrong :
       {"erase while used", "move silently", "rebuild unparsable"})
    EXPECT_THAT(runFaulty(wrong).describeFaults(Kind::InvalidResult),
                ElementsAre("faulty.op canonicalize: left out"))
        << wrong;
}

TEST(Plugin, EndlessRewritesAreCutOff) {
  EXPECT_THAT(runFaulty("fold forever").describeFaults(Kind::Endless),
              ElementsAre("faulty.op fold: left out"));
  EXPECT_THAT(runFaulty("rebuild forever").describeFaults(Kind::Endless),
              ElementsAre("faulty.op canonicalize: left out"));
}

TEST(Plugin, LeftoversOfAFailedPatternAreErased) {
  EXPECT_THAT(runFaulty("build and fail").result.faults, IsEmpty());
}
} // namespace
