// The right results of the cases about unknown ops, and about false and missed
// errors.

#include "server/edit/TextEdits.h"
#include "server/ide/Navigation.h"
#include "server/ide/Rename.h"
#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using testing::AllOf;

std::string readCase(llvm::StringRef name) {
  return readTestFile("cases/" + name + ".mlir");
}

/// "text: message" for each error and warning.
std::vector<std::string> listFaults(llvm::StringRef name) {
  Linted linted(readCase(name));
  std::vector<std::string> faults;
  for (const Finding &finding : linted.linter.checkAll())
    if (finding.severity != Severity::Hint)
      faults.push_back(finding.range.in(linted.text).str() + ": " +
                       finding.message);
  return faults;
}

TEST(FalseFindings, ValidTextHasNone) {
  for (std::string name : {"continuation-lines",
                           "custom-marker",
                           "dashes-inside-module",
                           "dashes-without-split",
                           "distinct-in-type",
                           "dump-of-gpu-function",
                           "dump-of-nested-ops",
                           "dump-then-output",
                           "error-after-expected-error",
                           "expectation-of-unknown-attribute",
                           "hex-result-count",
                           "known-name-in-unknown-op",
                           "layout-and-space",
                           "loop-header-on-two-lines",
                           "marker-after-brace",
                           "marker-with-title",
                           "second-expectation",
                           "space-before-result-number",
                           "unknown-kernel",
                           "unknown-layout",
                           "unknown-symbol-producer",
                           "url-in-attribute"})
    EXPECT_THAT(listFaults("false-finding/" + name), IsEmpty()) << name;
  EXPECT_THAT(listFaults("wrong-fix/caller-below-dashes"), IsEmpty());
  EXPECT_THAT(Linted(readCase("false-finding/escaped-symbol")).describe(),
              IsEmpty());
}

TEST(FalseFindings, AMissingBraceIsOneError) {
  EXPECT_THAT(listFaults("false-finding/missing-brace-before-aliases"),
              ElementsAre("{: expected '}' to close this region"));
}

TEST(MissedErrors, EachIsFound) {
  std::pair<std::string, std::vector<std::string>> cases[] = {
      {"callee-in-short-form", {"'missing' does not reference a valid"}},
      {"distinct-id", {"does not match previous definition"}},
      {"empty-body-argument", {"'%i' is already in use"}},
      {"excused-by-unknown-op", {"may only have dialect attributes"}},
      {"excused-by-unknown-parent", {"symbol operand count"}},
      {"misspelt-dialect", {"%nowhere is not defined", "mean 'arith.addf'"}},
      {"named-struct", {"position out of bounds: 1"}},
      {"second-undefined-operand",
       {"%p is not", "%q is not", "%u is not", "%v is not"}},
      {"tensor-without-bracket", {"expected '<' in tensor type"}},
      {"undefined-operand", {"%summ is not defined"}},
      {"unknown-encoding", {"is 8, but dim 0 of %b is 16"}},
      {"unknown-function",
       {
           "is tensor<4xf32>, but this arith.addf takes it as tensor<8xf32>",
       }},
  };
  for (const auto &[name, expected] : cases) {
    std::vector<std::string> faults = listFaults("missed-error/" + name);
    ASSERT_EQ(faults.size(), expected.size()) << name;
    for (auto [fault, part] : llvm::zip(faults, expected))
      EXPECT_THAT(fault, HasSubstr(part));
  }
}

/// The text after all fixes, and after canonicalization.
std::vector<std::string> rewrite(llvm::StringRef name) {
  Linted linted(readCase(name), selecting({"ALL"}));
  return {linted.apply(fixAll(linted.linter)),
          linted.apply(canonicalize(linted.linter))};
}

TEST(UnknownOps, WhatTheyMayBindOrUseStays) {
  for (std::string name :
       {"wrong-fix/argument-taken-for-operand", "wrong-fix/dim-becomes-symbol",
        "missed-error/undefined-operand"})
    EXPECT_THAT(rewrite(name), testing::Each(readCase(name))) << name;
  EXPECT_THAT(Linted(readCase("wrong-fix/dim-becomes-symbol")).describe(),
              IsEmpty());
  EXPECT_THAT(rewrite("wrong-fix/forward-use"),
              testing::Each(AllOf(HasSubstr("%d = tensor.cast %t"),
                                  HasSubstr("iter_args(%a = %d)"))));
  EXPECT_THAT(
      rewrite("wrong-fix/operand-taken-for-argument"),
      testing::Each(AllOf(HasSubstr("%c0 = arith.constant 0"),
                          HasSubstr("%n = arith.constant 8"),
                          HasSubstr("= (%c0 : index) to (%n : index)"))));
}

/// The code of a case after a rename at the first `place` in it.
std::string renameIn(llvm::StringRef name, llvm::StringRef place,
                     llvm::StringRef newName) {
  std::string code = readCase("wrong-fix/" + name.str());
  while (code.starts_with("//"))
    code.erase(0, code.find('\n') + 1);
  Linted linted(code);
  auto edits = rename(linted.document, code.find(place) + 1, newName);
  return edits ? applyEdits(code, *edits) : llvm::toString(edits.takeError());
}

size_t count(llvm::StringRef text, llvm::StringRef part) {
  return text.count(part);
}

TEST(Renames, ChangeEveryMention) {
  EXPECT_EQ(
      count(renameIn("rename-escaped-symbol", "@\"caf", "brew"), "@brew()"),
      2u);
  EXPECT_THAT(renameIn("rename-glues-minus", "%0", "i"),
              AllOf(HasSubstr("%m[%i -1]"), HasSubstr("%m[%i]")));
  EXPECT_EQ(count(renameIn("rename-symbol-use", "@main", "start"), "@start"),
            3u);
  EXPECT_THAT(
      renameIn("private-function-mentioned", "@square(", "power"),
      AllOf(HasSubstr("entry_point = @power"), Not(HasSubstr("square"))));
  EXPECT_EQ(count(renameIn("caller-below-dashes", "@g(", "callee"), "@callee"),
            3u);
  EXPECT_EQ(count(renameIn("argument-taken-for-operand", "%total, %k", "all"),
                  "%all"),
            3u);
}

TEST(Renames, EachHeaderOfAnUnknownOpHasItsOwnNames) {
  EXPECT_THAT(renameIn("sibling-region-arguments", "%count, %count", "all"),
              AllOf(HasSubstr("partition0(%count"), HasSubstr("%out, %count"),
                    HasSubstr("partition1(%all"),
                    HasSubstr("addi %all, %all")));
  Linted linted(readCase("wrong-fix/sibling-region-arguments"));
  EXPECT_EQ(findDefinitions(linted.document, linted.text.find("%count, %count"))
                .name->begin,
            linted.text.rfind("%count: i32"));
}

TEST(Renames, AreNotHeldUpByAnotherFunction) {
  Linted linted(R"(func.func @f(«%a»: i32) {
  return
}
vendor.module @m(in %a : i32) {
  vendor.use %a
})");
  auto edits = rename(linted.document, linted.ranges[0].begin, "b");
  EXPECT_THAT(llvm::cantFail(std::move(edits)),
              ElementsAre(TextEdit{linted.ranges[0], "%b"}));
}

TEST(UnknownOps, OneThatEndsARegionMayBeItsTerminator) {
  std::string text = R"(func.func @f(%c: i1) {
  scf.if %c {
    vendor.yield
  }
  scf.if %c {
    "vendor.use"() : () -> ()
  }
  return
})";
  Linted linted(text);
  EXPECT_EQ(linted.apply(canonicalize(linted.linter)), text);
}

TEST(UnknownOps, AStringBeforeOperandsMayNameACallee) {
  std::string text = R"(
func.func private @callee(%t: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %t : tensor<?xf32>
  return %e : tensor<?xf32>
}
func.func @f(%a: tensor<4xf32>) -> tensor<?xf32> {
  %d = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %r = call @callee(%d) : (tensor<?xf32>) -> tensor<?xf32>
  vendor.launch "callee"(%a)
  return %r : tensor<?xf32>
})";
  EXPECT_EQ(Linted(text, selecting({"ALL"})).fixAll(), text);
}

TEST(UnknownOps, WhatMayBeALayoutKeepsItsShape) {
  for (std::string type :
       {"memref<?xf32, #v.tiled, 1>", "memref<?xf32, #v.tiled>"}) {
    std::string text = "func.func @f() -> " + type +
                       " {\n  %n = arith.constant 4 : index\n"
                       "  %m = memref.alloc(%n) : " +
                       type + "\n  return %m : " + type + "\n}";
    Linted linted(text, selecting({"ALL"}));
    EXPECT_EQ(linted.apply(fixAll(linted.linter)), text);
    EXPECT_EQ(linted.apply(canonicalize(linted.linter)), text);
  }
}

TEST(FailingCasts, AreGuardedOnlyByWhatMayTestTheSize) {
  auto fails = [](const std::string &head) {
    return llvm::is_contained(Linted(R"(func.func @f(%a: tensor<4xf32>) {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %d = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %n = tensor.dim %d, %c0 : tensor<?xf32>
  )" + head + R"( {
    %x = tensor.cast %d : tensor<?xf32> to tensor<8xf32>
    vendor.use %x
  }
  return
})")
                                  .listRules(),
                              "failing-cast");
  };
  EXPECT_FALSE(fails("scf.for %i = %c7 to %n step %c7"));
  EXPECT_FALSE(fails("scf.for %i = %c7 to %c0 step %c7"));
  EXPECT_FALSE(fails("affine.if affine_set<() : (-4 == 0)>()"));
  EXPECT_TRUE(fails("scf.for %i = %c0 to %n step %c7"));
  EXPECT_TRUE(fails("vendor.region[%c7]"));
}

TEST(Renames, AreRefusedWhereAMentionIsInDoubt) {
  for (auto [text, reason] :
       {std::pair{"func.func private ¦@f()\nvendor.entry \"f\"",
                  "meant by the string on line 2"},
        {"module @m {\n  func.func private ¦@f()\n}\n"
         "func.func private @f()\nvendor.entry in(@m) at(@f)",
         "not known which is meant on line 5"},
        {"func.func private ¦@f()\n// -----\nfunc.func private "
         "@g()\nvendor.use(@f)",
         "already used"},
        {"func.func private ¦@f()\n// -----\nvendor.entry \"f\"",
         "string on line 3"}}) {
    Linted linted(text);
    auto edits = rename(linted.document, linted.cursors[0], "g");
    ASSERT_FALSE(edits);
    EXPECT_THAT(llvm::toString(edits.takeError()), HasSubstr(reason));
  }
}

} // namespace
} // namespace tlsp
