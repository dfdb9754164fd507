// Errors in the syntax and the names of known ops.

#include "test/unit/model/ExpectProblems.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;

TEST(Problems, NoneInValidText) {
  expectProblems(R"(#id = affine_map<(i) -> (i)>
!t = tensor<4xf32>
func.func @f(%a: !t, %n: index, %c: i1) -> !t {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
  ins(%a : !t) outs(%a : !t) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32 loc(#where)
    linalg.yield %e : f32
  } -> !t
  %m = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%r, %r : !t, !t) outs(%a : !t)
  scf.for %i = %n to %n step %n { %x = arith.addi %i, %i : index }
  cf.cond_br %c,
    ^done, ^done
^done:
  return %m : !t
}
#where = loc("model.py":1:2))");
}

TEST(Problems, NoneOnOneLine) {
  expectProblems("func.func @f(%a: i32) -> i32 { %b = arith.addi %a, %a : i32 "
                 "call @g() : () -> () cf.br ^x ^x: return %b : i32 } "
                 "func.func @g() { return }");
}

TEST(Problems, NoneForResultsThatGoOnInTheNextLine) {
  expectProblems("%a = arith.constant 1 : i32 %low,\n"
                 "    %high = arith.mului_extended %a, %a : i32");
}

TEST(Problems, NoneWhereTheParserLooksIntoARegion) {
  expectProblems(R"(
func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) -> f32 {
  %r = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
})");
}

TEST(Problems, EachBrokenStatementHasItsOwn) {
  expectProblems(R"(
func.func @f(%a: i32) -> i32 {
  %b = arith.addi %a«,»
  %c = «arith.adi» %b, %b : i32
  %d = arith.addi %c, «%nothing» : i32
  %e = «arith.addf» %d, %d : i32
  %f = arith.muli «%e», %e : i64
  «ret»
  return %e : i32
})",
                 {"expected SSA operand", "did you mean 'arith.addi'",
                  "undeclared", "floating-point", "different type", "unknown"});
}

TEST(Problems, AMisspeltOpNamesTheNearest) {
  expectProblems("%a = «tensor.cats» %a", {"did you mean 'tensor.cast'"});
}

TEST(Problems, AStringEndsWithItsLine) {
  expectProblems("«\"vendor.us»\n    e\"() : () -> ()", {"string literal"});
}

TEST(Problems, NamesFollowMlirsRules) {
  expectProblems(R"(
func.func @f(%a: i32, %n: index) {
  «%a» = arith.constant 1 : i32
  %early = arith.addi «%late», %a : i32
  %late = arith.constant 1 : i32
  scf.for «%late» = %n to %n step %n {
    %inner = arith.constant 1 : i32
  }
  %inner = arith.addi «%a#1», %a : i32
  cf.br «^nowhere»
}
«func.func» @f() {
  «call» @missing() : () -> ()
  return
})",
                 {"redefinition of SSA", "does not dominate", "already in use",
                  "invalid result number", "undefined block",
                  "redefinition of symbol", "valid function"});
}

TEST(Problems, AnUnclosedBracketCostsItsStatement) {
  expectProblems(R"(
func.func @f(%a: tensor<4xf32>, %n: index) -> f32 {
  %x = tensor.extract %a[«%n»
  scf.for %i = %n to %n step %n «{»
    %y = arith.addf %x, %x : f32
  return %x : f32
}
func.func @g() -> f32 {
  return «%a» : f32
})",
                 {"expected", "expected '}'", "undeclared"});
}

TEST(Problems, AStrayBraceCostsItsFunction) {
  expectProblems(R"(
func.func @f(%a: f32) -> f32 {
  %x = arith.addf %a, %a : f32
  «}»
  return %x : f32
})",
                 {"unexpected '}'"});
}

TEST(Problems, ABrokenAliasIsToldOnce) {
  expectProblems(R"(
!t = tensor<4x«x»>
func.func @f(%a: !t) -> !t {
  return %a : !t
})",
                 {"expected"});
}

TEST(Problems, NestingPastTheLimitIsRefused) {
  std::string text;
  for (int level = 0; level < 5000; ++level)
    text += "builtin.module {\n";
  text.append(5000, '}');
  text = "func.func @f() {\n" + text + "\nreturn\n}";
  Document document(getTestWorkspace(), text);
  EXPECT_TRUE(document.getUnits().empty());
  std::vector<Problem> problems = document.getProblems();
  ASSERT_EQ(problems.size(), 1u);
  EXPECT_THAT(problems[0].message, testing::HasSubstr("limit of 1000"));
}

TEST(Problems, AHalfTypedHeaderKeepsItsBody) {
  expectProblems(R"(
func.func @f(%a: tensor<4xf32>, %n«:»
  %r = tensor.pad %a low[1] high[«%n»
    ^bb0(%i: index):
      tensor.yield %filler : f32
    } : tensor<4xf32> to tensor<?xf32>
  return
}
func.func @g() {
  call @f() : () -> ()
  return
})",
                 {"expected", "expected"});
}

TEST(Problems, NoneWhereAParserCountsResults) {
  expectProblems(R"(
func.func @f(%a: memref<4xf32>) {
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %a, %a : memref<4xf32>, memref<4xf32>
  return
})");
}

TEST(Problems, ATypeTooLargeToPrintIsLeftOutOfTheMessage) {
  std::string aliases = "!t0 = i32\n";
  for (int level = 1; level <= 40; ++level)
    aliases += llvm::formatv("!t{0} = tuple<!t{1}, !t{1}>\n", level, level - 1);
  expectProblems(aliases + R"(
func.func @f(%a: !t40) -> i32 {
  %b = arith.addi «%a», %a : i32
  «return» %a : !t40
})",
                 {"'i32' vs '…'", "type of return operand 0 (…)"});
}

TEST(Problems, InLocationAliases) {
  expectProblems(
      R"(#file = loc("model.py":1:2)
#number = 1
#call = loc(callsite("f"(#file) at #file))
#open = loc("model.py":«)»
#wrong = loc("f"(#number«)»)
#late = loc("f"(#later«)»)
#later = loc(unknown)
func.func private @f() loc(#call))",
      {"expected integer line", "expected location", "undefined symbol alias"});
}

TEST(Problems, InABlobWithoutAlignment) {
  expectProblems(R"({-# dialect_resources: { builtin: {
  fine: "0x040000000000803F", bad: «"0x000000000000803F"» } } #-})",
                 {"alignment, which must not be 0"});
}

TEST(Problems, OneForAnOpBelowItsResults) {
  expectProblems("%a = arith.constant 1 : i32\n%b =\narith.addi %a «%a» : i32",
                 {"expected"});
}
