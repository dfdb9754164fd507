#include "dialect/ir/Plugins.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "dialect/stablehlo/SizeRules.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "server/ide/hover/OpDocs.h"
#include "test/unit/TestWorkspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gmock/gmock.h>

using namespace mlir;
using namespace tlsp;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

static std::string readSample(StringRef name) {
  return (*llvm::MemoryBuffer::getFile(TEST_DIR "/stablehlo/" + name))
      ->getBuffer()
      .str();
}

static std::string print(Operation *op, bool isGeneric = false) {
  std::string text;
  llvm::raw_string_ostream out(text);
  op->print(out, OpPrintingFlags().printGenericOpForm(isGeneric));
  return StringRef(text).trim().str();
}

static OwningOpRef<ModuleOp> parse(StringRef text) {
  return parseSourceString<ModuleOp>(text, &getTestWorkspace().context);
}

/// jaxlib lacks these.
static const char otherOps[] = R"mlir(
!q = tensor<4x!quant.uniform<i8:f32, 0.5>>
func.func @f(%a: tensor<4xf32>, %roots: tensor<1xi32>) {
  %q = stablehlo.uniform_quantize %a : (tensor<4xf32>) -> !q
  %c = stablehlo.constant() <{value = dense<1> : tensor<4xi8>}> : () -> !q
  %sum = stablehlo.add %q, %c : !q
  %back = stablehlo.uniform_dequantize %sum : (!q) -> tensor<4xf32>
  %r = "stablehlo.collective_reduce"(%a, %roots) ({
  ^bb0(%x: tensor<f32>, %y: tensor<f32>):
    stablehlo.return %x : tensor<f32>
  }) {replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, has_dynamic_root} : (tensor<4xf32>, tensor<1xi32>) -> tensor<4xf32>
  return
})mlir";

TEST(Stablehlo, PrintsWhatJaxlibPrints) {
  std::string text = readSample("valid.mlir");
  auto module = parse(text);
  ASSERT_TRUE(module);
  EXPECT_EQ(print(*module), StringRef(text).split('\n').second.trim().str());
}

TEST(Stablehlo, EachOpIsTestedInBothFormsAndDocumented) {
  llvm::StringSet<> seen;
  for (const std::string &text : {readSample("valid.mlir"), {otherOps}}) {
    auto module = parse(text);
    ASSERT_TRUE(module);
    module->walk(
        [&](Operation *op) { seen.insert(op->getName().getStringRef()); });
    for (const std::string &form : {print(*module), print(*module, true)}) {
      Document document(getTestWorkspace(), form);
      EXPECT_THAT(document.getProblems(), IsEmpty());
      EXPECT_THAT(document.getUnchecked(), IsEmpty());
      Operation &own =
          document.getSections()[0]->op->getRegion(0).front().front();
      OwningOpRef<Operation *> copy = own.clone();
      EXPECT_EQ(print(*copy), print(*module));
    }
  }
  for (OperationName op :
       getTestWorkspace().context.getRegisteredOperationsByDialect(
           "stablehlo")) {
    EXPECT_TRUE(seen.contains(op.getStringRef())) << op.getStringRef().str();
    const OpDoc *doc = findOpDoc(op.getStringRef());
    EXPECT_TRUE(doc && !doc->summary.empty()) << op.getStringRef().str();
  }
}

TEST(Stablehlo, ErrorsNameValuesAndSizes) {
  std::string text = readSample("invalid.mlir");
  for (StringRef chunk : llvm::split(text, "// -----")) {
    Document document(getTestWorkspace(), chunk);
    std::vector<Problem> problems = document.getProblems();
    ASSERT_EQ(problems.size(), 1u) << chunk.str();
    EXPECT_THAT(problems[0].message,
                HasSubstr(chunk.split("// error: ").second.split('\n').first));
  }
}

TEST(Stablehlo, WhatMayBeNewerIsUnchecked) {
  for (const char *op : {
           "stablehlo.erf %a : !t",
           "stablehlo.sinh %a : !t",
           R"("stablehlo.ragged_dot"(%a) : (!t) -> !t)",
           "stablehlo.add %a, %a, rounding = UP : !t",
           "stablehlo.add %a, %a overflow<nsw> : !t",
           "stablehlo.compare UNORDERED, %a, %a : (!t, !t) -> tensor<4xi1>",
           "stablehlo.all_gather %a, all_gather_dim = 0 : (!t) -> !t",
           "stablehlo.abs %a {x = #stablehlo.dot<lhs_ragged = [0]>} : !t",
           "stablehlo.abs %a {x = #stablehlo<rounding UP>} : !t",
           R"("stablehlo.abs"(%a) <{saturate}> : (!t) -> tensor<5xf32>)",
           R"(stablehlo.constant dense<"0x01000100"> : tensor<4xi1>)",
       }) {
    std::string text = "!t = tensor<4xf32>\nfunc.func @f(%a: !t) {\n  %r = " +
                       std::string(op) + "\n  return\n}";
    Document document(getTestWorkspace(), text);
    EXPECT_THAT(document.getProblems(), IsEmpty()) << op;
    auto unchecked = document.getUnchecked();
    ASSERT_EQ(unchecked.size(), 1u) << op;
    EXPECT_EQ(unchecked[0].dialect, "stablehlo") << op;
  }
}

TEST(Stablehlo, ANewerAttributeHidesNoOtherError) {
  Document document(getTestWorkspace(), R"mlir(
func.func @f(%a: tensor<4xf32>, %s: !stablehlo.stream) {
  %r = stablehlo.abs %a {x = #stablehlo.tiling<[2]>} : (tensor<4xf32>) -> tensor<5xf32>
  return
})mlir");
  ASSERT_EQ(document.getProblems().size(), 1u);
  EXPECT_THAT(document.getProblems()[0].message, HasSubstr("same shape"));
}

namespace {
struct OtherStablehlo : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OtherStablehlo)
  explicit OtherStablehlo(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<OtherStablehlo>()) {
  }
  static StringRef getDialectNamespace() { return "stablehlo"; }
};
} // namespace

TEST(Stablehlo, YieldsToTheUsersOwn) {
  DialectRegistry empty, embedders;
  embedders.insert<OtherStablehlo>();
  EXPECT_TRUE(hlo::isBuiltInName("stablehlo", *createContext(empty)));
  EXPECT_TRUE(isa<OtherStablehlo>(
      createContext(embedders)->getOrLoadDialect("stablehlo")));

  registerUpstreamDialects(empty);
  auto context = llvm::cantFail(createContext(
      empty, {.irdlFiles = {TEST_DIR "/stablehlo/own.irdl.mlir"}}));
  EXPECT_FALSE(hlo::isBuiltInName("stablehlo", *context));
  EXPECT_TRUE(context->isOperationRegistered("stablehlo.own"));
}

TEST(Stablehlo, IsNotLoadedForOtherFiles) {
  auto context = createTestContext();
  Watch watch;
  Workspace workspace(*context, watch);
  Document document(workspace, "%a = vendor.add\n%b = arith.constant 1 : i8");
  EXPECT_FALSE(context->getLoadedDialect("stablehlo"));
}

namespace {
/// Writes `a0` for dim 0 of the first argument, `b[1]` for element 1 of the
/// second, and `r0` for dim 0 of a result.
struct Recorder : hlo::SizeListener {
  using Size = hlo::Size;
  static std::string name(Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return {argument ? char('a' + argument.getArgNumber()) : 'r'};
  }
  static std::string spell(const Size &size) {
    return size.evaluate(
        [](const Size::Term &term) {
          std::string number = std::to_string(term.number);
          if (term.kind == Size::Kind::Element)
            number = "[" + number + "]";
          return term.value ? name(term.value) + number : number;
        },
        [](Size::Kind kind, const std::string &a, const std::string &b) {
          return "(" + a + "+-*/^"[int(kind) - int(Size::Kind::Add)] + b + ")";
        });
  }
  void equal(const Size &a, const Size &b) override {
    rules.push_back(spell(a) + " = " + spell(b));
  }
  void oneOrEqual(const Size &a, const Size &b) override {
    rules.push_back(spell(a) + " is 1 or " + spell(b));
  }
  void atMost(const Size &a, const Size &b) override {
    rules.push_back(spell(a) + " <= " + spell(b));
  }
  void sameCount(Value result, Value operand) override {
    rules.push_back("|" + name(result) + "| = |" + name(operand) + "|");
  }
  std::vector<std::string> rules;
};
} // namespace

static std::vector<std::string> listRules(const std::string &op) {
  auto module =
      parse("!v = tensor<?xf32>\n!n = tensor<1xi32>\n"
            "func.func @f(%a: !v, %b: !v, %c: !n) {\n %r = stablehlo." +
            op + "\n return\n}");
  Recorder recorder;
  module->walk([&](Operation *each) { hlo::stateSizeRules(each, recorder); });
  return recorder.rules;
}

TEST(Stablehlo, StatesItsSizeRules) {
  EXPECT_THAT(listRules("add %a, %b : !v"),
              ElementsAre("a0 = b0", "r0 = a0", "r0 = b0"));
  EXPECT_THAT(listRules("concatenate %a, %b, dim = 0 : (!v, !v) -> !v"),
              ElementsAre("r0 = (a0+b0)"));
  EXPECT_THAT(listRules("dynamic_reshape %a, %c : (!v, !n) -> !v"),
              ElementsAre("r0 = c[0]", "|r| = |a|"));
  EXPECT_THAT(
      listRules("dynamic_broadcast_in_dim %a, %c, dims = [0] : (!v, !n) -> !v"),
      ElementsAre("a0 is 1 or r0", "r0 = c[0]", "a0 is 1 or c[0]"));
  EXPECT_THAT(listRules("get_dimension_size %b, dim = 0 : (!v) -> tensor<i32>"),
              ElementsAre("r[0] = b0"));
  EXPECT_THAT(listRules("slice %a [1:3] : (!v) -> !v"),
              ElementsAre("3 <= a0", "r0 = (3-1)"));
}
