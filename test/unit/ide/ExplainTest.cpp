#include "server/ide/preview/Explain.h"
#include "server/ide/CodeLens.h"
#include "server/ide/hover/InlayHints.h"
#include "server/ide/preview/Dataflow.h"
#include "test/unit/ide/ActionResults.h"

using namespace tlsp;

static constexpr llvm::StringRef twoFolds =
    R"(func.func ¦@f(%x: tensor<4xf32>, %i: index, %n: i32) -> (f32, index, i32) {
  %¦any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
¦  %item = tensor.extract %any[%i] : tensor<?xf32> // stays
  %size = tensor.dim %any, %i : tensor<?xf32>
  %zero = arith.constant 0 : i32
  %same = arith.addi %n, %zero : i32
  ¦return %item, %size, %same : f32, index, i32
}
)";

static Explanation explainAt(Opened &file, size_t cursor) {
  return llvm::cantFail(explain(file.linter, file.cursors.at(cursor))).at(0);
}

TEST(Explain, ShowsTheStepsThatReachAnOp) {
  Opened file(twoFolds);
  Explanation explanation = explainAt(file, 2);
  EXPECT_EQ(explanation.subject, "%item = tensor.extract in @f");
  ASSERT_EQ(explanation.steps.size(), 1u);
  const ExplainedStep &step = explanation.steps[0];
  EXPECT_EQ(step.pattern, "ExtractFromTensorCast");
  EXPECT_EQ(file.getText(step.range), "tensor.extract");
  EXPECT_THAT(
      step.diff,
      AllOf(
          StartsWith("@@ -1,"),
          HasSubstr(
              "\n-  %item = tensor.extract %any[%i] : tensor<?xf32> // stays\n"
              "+  %item = tensor.extract %x[%i] : tensor<4xf32> // stays\n")));
}

TEST(Explain, LeadsFromTheTextToItsCanonicalForm) {
  Opened file(twoFolds);
  std::string state = file.text;
  for (const ExplainedStep &step : explainAt(file, 0).steps) {
    EXPECT_EQ(step.before, state) << step.pattern;
    state = step.after;
  }
  EXPECT_EQ(state, file.apply(canonicalize(file.linter).edits));
}

TEST(Explain, ShowsOnlyAPartOfALongFunction) {
  std::string text = "func.func @f(%n: i32) -> i32 {\n";
  for (int i = 0; i < 500; ++i)
    text += "  acme.use %n : i32\n";
  Opened file(text +
              "  ¦%same = arith.andi %n, %n : i32\n  return %same : i32\n}\n");
  ExplainedStep step = explainAt(file, 0).steps.at(0);
  EXPECT_THAT(step.diff,
              AllOf(StartsWith("@@ -500,"), HasSubstr("+  return %n : i32")));
  EXPECT_LT(step.before.size(), 300u);
}

TEST(Explain, SaysWhyNothingApplies) {
  Opened file(R"(¦
func.func @f(%x: tensor<4xf32>) -> tensor<?xf32> {
  ¦%any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  ¦%e = math.exp %x : tensor<4xf32>
  ¦acme.use %e : tensor<4xf32>
  return %any : tensor<?xf32>
})");
  EXPECT_EQ(toString(explain(file.linter, file.cursors[0]).takeError()),
            "there is no op here");
  EXPECT_THAT(explainAt(file, 1).reasons.at(0).message,
              HasSubstr("declared result type"));
  EXPECT_THAT(explainAt(file, 2).reasons.at(0).message,
              HasSubstr("none gives a reason"));
  EXPECT_THAT(explainAt(file, 3).reasons.at(0).message,
              HasSubstr("not loaded"));
}

TEST(Explain, GivesReasonsWithoutInternals) {
  Opened file(R"(
func.func @f(%a: i32, %m: memref<4xf32>, %n: memref<4xf32>) -> (i32, memref<?xf32>) {
  ¦%sum = arith.addi %a, %a : i32
  ¦linalg.copy ins(%m : memref<4xf32>) outs(%n : memref<4xf32>)
  ¦%any = memref.cast %m : memref<4xf32> to memref<?xf32>
  return %sum, %any : i32, memref<?xf32>
}
¦func.func @g() {
  acme.run
  return
})");
  auto says = [](const char *message) {
    return ElementsAre(testing::Field(&Note::message, StartsWith(message)));
  };
  EXPECT_THAT(explainAt(file, 0).reasons,
              says("It does not fold, and no pattern matches these operands."));
  EXPECT_THAT(explainAt(file, 1).reasons,
              says("A pattern does not apply: not a self copy."));
  EXPECT_THAT(explainAt(file, 2).reasons, says("It stays for func.return: "));
  EXPECT_THAT(explainAt(file, 3).reasons,
              says("No rewrite is known for its 1 op of unknown dialects"));
}

TEST(Explain, ShowsTheChangeAtTheEndOfALongLine) {
  Opened file("func.func @f(%n: i32) {\n  ¦%same = arith.andi %n, %n : i32\n"
              "  acme.use \"" +
              std::string(5000, 'n') + "\", %same : i32\n  return\n}\n");
  ExplainedStep step = explainAt(file, 0).steps.at(0);
  EXPECT_THAT(step.diff, AllOf(HasSubstr("\", %same : i32\n+  acme.use"),
                               HasSubstr("\", %n : i32\n")));
  EXPECT_THAT(step.after, AllOf(StartsWith("func.func @f"),
                                HasSubstr("\", %n : i32\n  return")));
  EXPECT_LT(step.diff.size(), 600u);
  EXPECT_LT(step.after.size(), 2100u);
}

TEST(Actions, OfferEachRewriteOfAnOp) {
  Opened file(twoFolds);
  auto results = applyActions(file, file.cursors[1], kinds::oneRewrite);
  ASSERT_EQ(results.size(), 2u);
  EXPECT_THAT(
      results["Apply only ExtractFromTensorCast to %item = tensor.extract"],
      AllOf(HasSubstr("tensor.extract %x["), HasSubstr("tensor.dim %any")));
  for (llvm::StringRef kind :
       {kinds::oneRewrite, kinds::explain, kinds::fileCheck})
    EXPECT_THAT(applyActions(file, file.cursors[3], kind), IsEmpty());
}

TEST(InlayHints, ShowOnlyWhatTheTextDoesNot) {
  Opened file(R"(
func.func @f(%x: tensor<4xf32>) -> (tensor<?xf32>, index) {
  %any¦ = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %zero = arith.constant 0 : index
  %size = tensor.dim %any, %zero : tensor<?xf32>¦ // rows
  return %any, %size : tensor<?xf32>, index
})");
  using testing::FieldsAre;
  EXPECT_THAT(
      getInlayHints(file.document, file, file.getWhole()),
      ElementsAre(FieldsAre(file.cursors[0], ": tensor<4xf32>", true, false),
                  FieldsAre(file.cursors[1], "folds to 4", false, false)));
  EXPECT_EQ(getInlayHints(file.document, file, {0, file.cursors[0]}).size(),
            1u);
}

TEST(CodeLens, CountsWhatFolds) {
  Opened file(twoFolds.str() + "func.func @plain() {\n  return\n}\n");
  std::vector<CodeLens> lenses = getCodeLenses(file.linter, file);
  ASSERT_EQ(lenses.size(), 2u);
  EXPECT_EQ(lenses[1].title, "Run");
  EXPECT_EQ(lenses[0].title, "1 cast folds, 6 ops become 3");
}

TEST(Dataflow, HasTheNeighboursOfAValue) {
  Opened file(twoFolds);
  Dataflow graph = getDataflow(file.document, file, file.cursors[1], 1).value();
  std::vector<std::string> edges;
  for (const Dataflow::Edge &edge : graph.edges)
    edges.push_back(graph.nodes[edge.from].label + " > " +
                    graph.nodes[edge.to].label + " " + edge.foldedType +
                    (edge.folds ? " folds" : ""));
  EXPECT_TRUE(graph.nodes[0].folds);
  EXPECT_THAT(edges,
              ElementsAre("%x > tensor.cast ",
                          "tensor.cast > tensor.extract tensor<4xf32> folds",
                          "tensor.cast > tensor.dim tensor<4xf32> folds"));
}

TEST(Explain, FollowsAConstantFromFarAboveInALargeFunction) {
  std::string text = "func.func @f(%x0: f32) -> (f32, index) {\n"
                     "  %n0 = arith.constant 2 : index\n";
  for (int n = 1; n <= 5000; ++n) {
    auto name = [](int number) { return std::to_string(number); };
    text += "  %x" + name(n) + " = math.exp %x" + name(n - 1) + " : f32\n";
    if (n % 250 == 0)
      text += "  %n" + name(n / 250) + " = arith.addi %n" + name(n / 250 - 1) +
              ", %n0 : index\n";
  }
  Opened file(text + "  %¦last = arith.muli %n20, %n0 : index\n"
                     "  return %x5000, %last : f32, index\n}\n");
  Explanation explanation = explainAt(file, 0);
  ASSERT_EQ(explanation.steps.size(), 21u);
  EXPECT_THAT(explanation.steps.back().diff,
              HasSubstr("+  %last = arith.constant 84 : index"));
}

/// Explains the op at the mark in `inside`, which starts a large region.
static Explanation explainInLargeRegion(llvm::StringRef owner,
                                        llvm::StringRef inside) {
  std::string text = "func.func @f(%x: f32, %m: memref<f32>) {\n"
                     "  %never = arith.constant false\n"
                     "  %one = arith.constant 1 : index\n  " +
                     owner.str() + " {\n" + inside.str();
  for (int n = 0; n < 300; ++n)
    text += "    vector.print str \"" + std::string(500, 'x') + "\"\n";
  Opened file(text + "  }\n  return\n}\n");
  return explainAt(file, 0);
}

TEST(Explain, SeesThatALargeRegionNeverRuns) {
  Explanation branch = explainInLargeRegion(
      "scf.if %never", "    ¦memref.store %x, %m[] : memref<f32>\n");
  ASSERT_EQ(branch.steps.size(), 1u);
  EXPECT_THAT(branch.steps[0].diff, HasSubstr("-    memref.store"));
  Explanation loop =
      explainInLargeRegion("scf.for %i = %one to %one step %one",
                           "    %¦y = math.exp %x : f32\n"
                           "    memref.store %y, %m[] : memref<f32>\n");
  ASSERT_EQ(loop.steps.size(), 1u);
  EXPECT_THAT(loop.steps[0].diff, HasSubstr("-    %y = math.exp"));
}
