#include "server/ide/completion/Completion.h"
#include "server/ide/completion/Signature.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

static std::vector<std::string> labels(llvm::StringRef marked) {
  Opened file(marked);
  Completions completions = complete(file.document, file.cursors.at(0));
  if (!file.ranges.empty())
    EXPECT_EQ(completions.range, file.ranges[0]);
  std::vector<std::string> result;
  for (const CompletionItem &item : completions.items)
    result.push_back(item.label);
  return result;
}

/// Below an error, in a function with values of several types.
static std::string inFunction(const std::string &line) {
  return R"(
#identity = affine_map<(i) -> (i)>
!row = tensor<4xf32>
func.func private @scale(%by: f32, %times: index) -> f32
func.func @f(%t: tensor<4xf32>, %i: index, %a: f32, %n: i32) -> f32 {
  %broken = arith.addi %n, ? : i32
  )" + line +
         R"(
  %later = arith.constant 0.0 : f32
  return %later : f32
})";
}

static std::vector<std::string> labelsIn(const std::string &line) {
  return labels(inFunction(line));
}

TEST(Completion, CompletesOpsMidWord) {
  EXPECT_EQ(labelsIn("%c = «tensor.ca¦»").at(0), "tensor.cast");
  EXPECT_EQ(labelsIn("%c = «tensor.ca¦ts» %t").at(0), "tensor.cast");
  EXPECT_THAT(labelsIn("%c = \"«tensor.ca¦»"), Contains("tensor.cast"));
  EXPECT_THAT(labelsIn("memref.¦"),
              AllOf(Contains("memref.alloc"), Not(Contains("tensor.cast"))));
  EXPECT_THAT(labelsIn("ret¦"), Contains("return"));
  EXPECT_THAT(labelsIn("¦"), AllOf(Contains("linalg"), Contains("call"),
                                   Not(Contains(testing::StartsWith("tlsp")))));
  EXPECT_THAT(labelsIn("acme.frobnicate\n  acme.fr¦"),
              ElementsAre("acme.frobnicate"));
}

TEST(Completion, OffersTheValuesInScope) {
  EXPECT_THAT(
      labelsIn(
          "acme.region {\n    %hidden = acme.x\n  }\n  %own = acme.use «%¦»"),
      testing::UnorderedElementsAre("%t", "%i", "%a", "%n", "%broken"));
  EXPECT_THAT(labelsIn("%p:2 = acme.two\n  acme.use %p¦ : f32"),
              ElementsAre("%p#0", "%p#1"));
  EXPECT_THAT(labelsIn("%¦"), IsEmpty());
  EXPECT_THAT(labelsIn("%s = arith.addi %n,\n  %¦"), Contains("%n"));
  EXPECT_THAT(labelsIn("// acme.use %¦"), IsEmpty());
}

TEST(Completion, PutsAFittingTypeFirst) {
  EXPECT_EQ(labelsIn("%s = arith.addf %¦, %a : f32").at(0), "%a");
  EXPECT_EQ(labelsIn("%s = arith.addi %i, %¦").at(0), "%i");
  EXPECT_EQ(labelsIn("%s = tensor.extract %¦").at(0), "%t");
  EXPECT_EQ(labelsIn("%s = tensor.extract %t[%¦").at(0), "%i");
  EXPECT_EQ(labelsIn("%s = call @scale(%a, %¦").at(0), "%i");
  EXPECT_EQ(labelsIn("return %¦").at(0), "%a");
}

TEST(Completion, OffersBlocksSymbolsAndAliases) {
  EXPECT_THAT(labelsIn("cf.br ^¦\n^exit:"), ElementsAre("^exit"));
  EXPECT_THAT(labelsIn("call «@¦»"), ElementsAre("@scale", "@f"));
  EXPECT_THAT(
      labels("module @m {\n  func.func private @in()\n}\nacme.use @m::@¦"),
      ElementsAre("@in"));
  EXPECT_EQ(labelsIn("%e = tensor.empty() : !¦").at(0), "!row");
  EXPECT_THAT(labelsIn("%e = affine.apply #i¦"),
              AllOf(Contains("#identity"), Contains("#index")));
}

TEST(Completion, OffersTheOperandsTypeAfterTheColon) {
  EXPECT_EQ(labelsIn("%c = tensor.cast %t : ¦").at(0), "tensor<4xf32>");
  EXPECT_EQ(labelsIn("%s = call @scale(%a, %i) : ¦").at(0),
            "(f32, index) -> f32");
  EXPECT_THAT(labelsIn("%g = linalg.fill ins(%a : f32) outs(%t : te¦"),
              ElementsAre("tensor<4xf32>", "tensor"));
}

TEST(Completion, OffersOnlyTypesThatParse) {
  using testing::Each;
  EXPECT_THAT(labelsIn("%s = arith.addi %n, %n : ¦"),
              AllOf(Contains("i32"), Each(Not(HasSubstr(",")))));
  EXPECT_EQ(labelsIn("cf.br ^next(%n, %a : ¦)").at(0), "i32, f32");
  EXPECT_EQ(labelsIn("return %n, %a : ¦").at(0), "i32, f32");
  EXPECT_THAT(labelsIn("%s = acme.add %a, %i : (¦)"),
              AllOf(Contains("f32"), Not(Contains("%a"))));
  EXPECT_THAT(labelsIn("%s = tensor.extract %t[%i] : ¦"),
              Each(Not(HasSubstr(","))));
  EXPECT_THAT(labelsIn("%s = call @scale(%a, %i) : ¦"), Each(StartsWith("(")));
  EXPECT_THAT(labelsIn("%s = tosa.add %t, %t : ¦"),
              ElementsAre("(tensor<4xf32>, tensor<4xf32>) -> "));
  EXPECT_THAT(labelsIn("%s = \"acme.add\"(%a, %i) : ¦"),
              ElementsAre("(f32, index) -> "));
  EXPECT_THAT(labelsIn("%s = acme.add %a, %i : f32 -> ¦"), Contains("f32"));
  EXPECT_THAT(labelsIn("%s = affine.apply affine_map<(i) -> ¦"), IsEmpty());
  EXPECT_THAT(labelsIn("%s:¦ = acme.two"), IsEmpty());
  EXPECT_THAT(labelsIn("%s = arith.addi %n, %n : i32 ¦"), Not(Contains("%n")));
}

TEST(Completion, OffersNoNameInScopeForANewOne) {
  for (const char *line :
       {"scf.for %¦", "scf.for %j = %i to %i step %i iter_args(%¦)",
        "scf.forall (%j, %¦)", "^next(%¦)", "^next(%b: f32, %¦)", "@¦",
        "%x = #¦"})
    EXPECT_THAT(labelsIn(line), IsEmpty()) << line;
  EXPECT_THAT(labels("func.func private @first()\nfunc.func @f¦"), IsEmpty());
  EXPECT_THAT(labelsIn("scf.for %j = %i to %i step %i iter_args(%x = %¦)"),
              Contains("%a"));
  EXPECT_THAT(labelsIn("cf.cond_br %n, ^old, ^open\n^old:\n  return\n^o¦"),
              ElementsAre("^open"));
}

TEST(Completion, OffersNothingWhereALineMayBeFinished) {
  for (const char *line : {"%s = arith.addi %n, %n :¦",
                           "%s = arith.addi %n, %n : i32¦",
                           "%s = arith.constant 0 : i1¦",
                           "%s = acme.zero : i3¦ // odd",
                           "%s = acme.zero : index¦",
                           "%s = acme.zero : f8E4M3¦",
                           "%s = acme.f %a ->¦",
                           "acme.f %a,¦",
                           "acme.f(¦",
                           "acme.f %a {¦",
                           "^next:¦",
                           "^b10:\n  cf.br ^b1¦",
                           "cf.br ^go\n^gone:\n  cf.br ^go¦",
                           "return¦",
                           "%s = tensor.extract¦",
                           "%s = linalg.matmul¦",
                           "%a2 = acme.x\n  acme.f %a¦",
                           "%a2 = acme.x\n  acme.f(%a¦)",
                           "cf.br ^b1¦\n^b10:\n  return\n^b1:",
                           "acme.f \"ten¦\"",
                           "// ret¦",
                           "acme.if %a {\n  } else¦",
                           "acme.f {\n    return¦\n  }"})
    EXPECT_THAT(labelsIn(line), IsEmpty()) << line;
}

TEST(Completion, PutsAWholeWordFirstWithinALine) {
  EXPECT_THAT(labelsIn("%a2 = arith.negf %a : f32\n  acme.f %a¦ : f32"),
              ElementsAre("%a", "%a2"));
}

TEST(Completion, KeepsTheSpaceAfterAColon) {
  auto needsSpace = [](const std::string &line) {
    Opened file(inFunction(line));
    Completions completions = complete(file.document, file.cursors[0]);
    EXPECT_THAT(completions.items, Not(IsEmpty())) << line;
    return completions.needsSpace;
  };
  EXPECT_TRUE(needsSpace("%g = linalg.fill ins(%a :¦)"));
  EXPECT_TRUE(needsSpace("call @scale(%a,¦)"));
  EXPECT_FALSE(needsSpace("%g = linalg.fill ins(%a : ¦)"));
  EXPECT_FALSE(needsSpace("%s = tensor.extract %t[¦]"));
}

TEST(Completion, AsksTheParserForKeywords) {
  EXPECT_THAT(labelsIn("%c = tensor.cast %t : !row ¦"), ElementsAre("to"));
  EXPECT_THAT(labelsIn("%c = arith.cmpi sl¦"), ElementsAre("slt", "sle"));
  EXPECT_THAT(labelsIn("%c = arith.constant den¦"),
              ElementsAre("dense", "dense_resource"));
  EXPECT_THAT(labelsIn("%c = arith.negf ¦"), Contains("%a"));
}

TEST(Completion, OutlivesACrashOfTheParser) {
  EXPECT_THAT(labelsIn("%r = linalg.transpose ins(%t : !row) outs(%t : !row) "
                       "permutation = [¦0]"),
              Contains("%t"));
}

TEST(Completion, CutsALongListShort) {
  std::string lines;
  for (int i = 0; i < 3000; ++i)
    lines += "%v" + std::to_string(i) + " = arith.negf %a : f32\n  ";
  Opened file(inFunction(lines + "acme.use %v¦\n  acme.use %v1¦"));
  Completions completions = complete(file.document, file.cursors[0]);
  EXPECT_EQ(completions.items.size(), 200u);
  EXPECT_EQ(completions.items[0].label, "%v2999");
}

TEST(SignatureHelp, MarksTheArgumentBeingTyped) {
  Opened file(inFunction("%s = call ¦@scale(¦%a, ¦"));
  EXPECT_FALSE(findCallSignature(file.document, file.cursors[0]));
  EXPECT_EQ(findCallSignature(file.document, file.cursors[1])->activeParameter,
            0u);
  Signature signature =
      findCallSignature(file.document, file.cursors[2]).value();
  EXPECT_EQ(signature.label, "@scale(%by: f32, %times: index) -> f32");
  EXPECT_EQ(
      signature.parameters.at(signature.activeParameter).in(signature.label),
      "%times: index");
}
