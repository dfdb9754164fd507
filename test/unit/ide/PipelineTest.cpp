#include "server/ide/CodeLens.h"
#include "server/ide/preview/PassPreview.h"
#include "test/unit/ide/ActionResults.h"

using namespace tlsp;

static constexpr llvm::StringRef repeated = R"(func.func ¦@f(%x: i32) -> i32 {
  %first = arith.muli %x, %x : i32
  %second = arith.muli %x, %x : i32
  %sum = arith.addi %first, %second : i32
  return %sum : i32
}
)";

/// The diff at the cursor or else of the file, or the error.
static std::string preview(llvm::StringRef pipeline, llvm::StringRef marked) {
  Opened file(marked);
  auto result = previewPipeline(
      file.linter,
      file.cursors.empty() ? std::nullopt : std::optional(file.cursors[0]),
      pipeline);
  return result ? result->diff : "error: " + toString(result.takeError());
}

static std::string writeChecks(llvm::StringRef marked) {
  Opened file(marked);
  auto results = applyActions(file, file.cursors[0], kinds::fileCheck);
  return results.empty() ? "not offered" : results.begin()->second;
}

TEST(PassPreview, TakesAPipelineInAnyForm) {
  for (const char *pipeline :
       {"cse", "builtin.module(func.func(cse))",
        "--cse -canonicalize='top-down=false max-iterations=1'",
        "--pass-pipeline 'builtin.module(cse)'"})
    EXPECT_THAT(
        preview(pipeline, repeated),
        AllOf(HasSubstr("\n-  %second = arith.muli %x, %x : i32\n"),
              HasSubstr("\n+  %sum = arith.addi %first, %first : i32\n")))
        << pipeline;
  EXPECT_THAT(preview("no-such-pass", repeated),
              AllOf(StartsWith("error"), HasSubstr("no-such-pass")));
}

TEST(PassPreview, WorksAroundUnknownOps) {
  EXPECT_THAT(preview("cse", R"(
util.func @f(%x: i32) {
  %first = arith.muli %x, %x : i32
  %second = arith.muli %x, %x : i32
  acme.use %first, %second : i32, i32
  util.return
})"),
              HasSubstr(R"("acme.use"(%first, %first))"));
}

TEST(PassPreview, RefusesPassesThatReachOutsideTheIr) {
  for (const char *pipeline :
       {"snapshot-op-locations", "--gpu-module-to-binary",
        "gpu-lower-to-nvvm-pipeline",
        "inline{default-pipeline=snapshot-op-locations}",
        "transform-preload-library"})
    EXPECT_THAT(preview(pipeline, repeated), HasSubstr("never runs"))
        << pipeline;
  EXPECT_THAT(preview("transform-interpreter", R"(
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %done = transform.apply_registered_pass "snapshot-op-locations" to %root : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
})"),
              HasSubstr("never runs 'snapshot-op-locations'"));
}

TEST(PassPreview, RefusesAPassThatAScriptNamesAsItRuns) {
  EXPECT_THAT(preview("transform-interpreter", R"(
!op = !transform.any_op
module attributes {transform.with_named_sequence} {
  module @payload {}
  transform.named_sequence @later(%m: !op {transform.consumed}) {
    %done = transform.apply_registered_pass "cse" to %m : (!op) -> !op
    transform.yield
  }
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %op = transform.structured.match ops{["transform.apply_registered_pass"]} in %root : (!op) -> !op
    %name = transform.param.constant "transform-preload-library" -> !transform.any_param
    transform.annotate %op "pass_name" = %name : !op, !transform.any_param
    %m = transform.structured.match attributes {sym_name = "payload"} in %root : (!op) -> !op
    transform.include @later failures(propagate) (%m) : (!op) -> ()
    transform.yield
  }
})"),
              HasSubstr("never runs 'transform-preload-library'"));
}

TEST(PassPreview, CanonicalizesOneFunctionInPlace) {
  std::string body = "(%x: i32) -> i32 {\n  %y = arith.andi %x, %x : i32\n  "
                     "return %y : i32\n}\n";
  Opened file("func.func @a" + body + "func.func ¦@b" + body);
  PassPreview result =
      cantFail(previewCanonicalization(file.linter, file.cursors[0]));
  EXPECT_EQ(result.title, "canonicalize on @b");
  EXPECT_EQ(result.text,
            "func.func @a" + body +
                "func.func @b(%x: i32) -> i32 {\n  return %x : i32\n}\n");
}

TEST(RunLine, GivesALensWithOnlyTheRegisteredPasses) {
  Opened file(R"(// RUN: mlir-opt %s -split-input-file --cse -not-a-pass \
// RUN:   --canonicalize="top-down=false max-iterations=1" | FileCheck %s
// RUN: echo --cse
// RUN: mlir-opt %s | FileCheck %s
)");
  std::vector<CodeLens> lenses = getCodeLenses(file.linter, file);
  ASSERT_EQ(lenses.size(), 1u);
  EXPECT_EQ(lenses[0].pipeline,
            R"(--cse --canonicalize=top-down=false\ max-iterations=1)");
}

TEST(FileCheck, WritesAndRefreshesAFunctionsLines) {
  std::string run = "// RUN: mlir-opt %s --cse | FileCheck %s\n\n";
  std::string checks = R"(// CHECK-LABEL: func.func @f(
// CHECK-SAME:      %[[X:[^:]+]]: i32) -> i32 {
// CHECK-NEXT:    %[[FIRST:.*]] = arith.muli %[[X]], %[[X]] : i32
// CHECK-NEXT:    %[[SUM:.*]] = arith.addi %[[FIRST]], %[[FIRST]] : i32
// CHECK-NEXT:    return %[[SUM]] : i32
// CHECK-NEXT:  }
)";
  std::string plain = Marked(repeated).text;
  std::string next =
      "\n// CHECK-LABEL: @g\n// CHECK: stays\nfunc.func private @g()\n";
  EXPECT_EQ(writeChecks(run + repeated.str()), run + checks + plain);
  EXPECT_EQ(writeChecks(run + "// CHECK-LABEL: @f\n// OTHER: stays\n" +
                        repeated.str() + "// CHECK: stale\n" + next),
            run + checks + "// OTHER: stays\n" + plain + next);
  EXPECT_EQ(writeChecks(run + checks + repeated.str()), run + checks + plain);
}

TEST(FileCheck, AnAliasMatchesOnlyItsName) {
  std::string written = writeChecks(R"(// RUN: mlir-opt %s --cse | FileCheck %s
¦func.func @f(%a: i32 {llvm.map = affine_map<(i) -> (i)>}, %b: index) -> index {
  %same = affine.apply affine_map<(i) -> (i)>(%b)
  return %same : index
})");
  EXPECT_NE(written.find("{llvm.map = #{{[A-Za-z0-9_]+}}},\n"),
            std::string::npos)
      << written;
}

TEST(FileCheck, WritesNothingFromAGuess) {
  EXPECT_THAT(writeChecks("// RUN: mlir-opt %s | FileCheck %s\n¦func.func "
                          "private @f(!acme.list<a,b>)"),
              HasSubstr("unknown dialect"));
  EXPECT_EQ(writeChecks("// RUN: my-opt %s --my-pass | FileCheck %s\n" +
                        repeated.str()),
            "not offered");
  EXPECT_THAT(
      writeChecks("// RUN: mlir-opt %s --cse | FileCheck %s\nacme.op\n" +
                  repeated.str()),
      HasSubstr("unknown ops"));
  EXPECT_THAT(
      writeChecks(
          "// RUN: my-opt %s --cse | FileCheck %s\n\"acme.op\"() : () -> ()\n" +
          repeated.str()),
      HasSubstr("unknown ops"));
  EXPECT_THAT(
      writeChecks("// RUN: mlir-opt %s --allow-unregistered-dialect --cse | "
                  "FileCheck %s\n%t = \"stablehlo.create_token\"() : () -> "
                  "!stablehlo.token\n" +
                  repeated.str()),
      HasSubstr("StableHLO"));
}
