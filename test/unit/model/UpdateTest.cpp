#include "mlir/IR/Verifier.h"
#include "server/model/AliasUsers.h"
#include "test/unit/TestWorkspace.h"
#include "test/unit/Typist.h"
#include "test/unit/model/Describe.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

using namespace tlsp;

static constexpr llvm::StringLiteral sample = R"(#id = affine_map<(i) -> (i)>
!t = tensor<?xf32>
#config = {maps = [#id], kind = #vendor.kind<fast>}
func.func private @helper(%a: !t, %n: index) -> !t {
  %c0 = arith.constant 0 : index
  %size = tensor.dim %a, %c0 : !t loc(#here)
  %pair:2 = scf.for %i = %c0 to %size step %n iter_args(%s = %a, %k = %n) -> (!t, index) {
    %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
        ins(%s : !t) outs(%a : !t) attrs = {config = #config} {
    ^bb0(%in: f32, %out: f32):
      %e = math.exp %in : f32  // hot
      linalg.yield %e : f32
    } -> !t
    scf.yield %r, %k : !t, index
  }
  return %pair#0 : !t
}
module @inner {
  func.func @branches(%c: i1, %m: memref<8xf32>, %x: f32) -> f32 {
    affine.for %i = 0 to 8 {
      %j = affine.apply #id(%i)
      affine.store %x, %m[%j] : memref<8xf32>
    }
    cf.cond_br %c, ^left, ^join(%x : f32)
  ^left:
    %y = arith.addf %x, %x : f32
    scf.if %c {
      %z = "vendor.op"(%y) : (f32) -> f32
    } else {
      %z = func.call @branches(%c, %m, %y) : (i1, memref<8xf32>, f32) -> f32
    }
    cf.br ^join(%y : f32)
  ^join(%v: f32):
    return %v : f32
  }
}
func.func @main(%a: !t, %n: index) -> !t {
  %r = call @helper(%a, %n) : (!t, index) -> !t
  return %r : !t
}
func.func @layers(%x: tensor<2x3xf32>, %z: f32) -> tensor<2x5xf32> {
  %v = arith.constant dense<0.5> : tensor<3x4xf32>
  %w = arith.constant dense<2.0> : tensor<4x5xf32>
  %e = tensor.empty() : tensor<2x4xf32>
  %g = tensor.empty() : tensor<2x5xf32>
  %p = linalg.matmul ins(%x, %v : tensor<2x3xf32>, tensor<3x4xf32>) outs(%e : tensor<2x4xf32>) -> tensor<2x4xf32>
  %q = linalg.matmul ins(%p, %w : tensor<2x4xf32>, tensor<4x5xf32>) outs(%g : tensor<2x5xf32>) -> tensor<2x5xf32>
  return %q : tensor<2x5xf32> loc(callsite(#here at "f"))
}
#here = loc("model.py":1:2)
// -----
util.func @foreign(%a: tensor<4xf32>, %n: index) -> f32 {
  %b = flow.dispatch.region[%n] -> (tensor<?xf32>{%n}) {
    %c = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
    flow.return %c : tensor<?xf32>
  }
  %d = vendor.loop(%state = %b) : tensor<?xf32> do {
    %e = math.exp %state : tensor<?xf32>
    vendor.yield %e
  }
  %f = tensor.extract %d[%n] : tensor<?xf32>
  %g = scf.for %i = %n to %n step %n iter_args(%sum = %f) -> f32 {
    %id = vendor.id %i
    %next = affine.apply affine_map<()[s] -> (s + 1)>()[%id]
    vendor.twice(%sum, %n) {
      %h = arith.addf %sum, %sum : f32
    }
    scf.yield %sum : f32
  }
  util.return %f : f32
}
!pair = !llvm.struct<"pair", (i32, i32)>
llvm.func @second(%p: !pair, %m: !llvm.ptr) -> i32 attributes {id = distinct[0]<1>} {
  %x = llvm.extractvalue %p[1] : !llvm.struct<"pair", (i32, i32)>
  llvm.return {id = distinct[0]<1>} %x : i32
}
// -----// IR Dump After CSE (cse) //----- //
func.func @dumped(%a: i32) -> i32 {
  %b = call @gone(%a) : (i32) -> i32
  return %b : i32
}
// RUN: mlir-opt %s --split-input-file

module {
  func.func private @printed()
}
)";

TEST(Update, TheSampleIsValid) {
  EXPECT_TRUE(Document(getTestWorkspace(), sample).getProblems().empty());
}

TEST(Update, GivesWhatOpeningTheFinalTextGives) {
  const char *seeds = std::getenv("TENSOR_LSP_SEEDS");
  for (int seed = 0; seed < (seeds ? std::atoi(seeds) : 100); ++seed) {
    // Without a dump and a RUN line, braces decide where a chunk ends.
    Typist typist(seed % 3 ? llvm::StringRef(sample)
                           : sample.split("// -----//").first,
                  seed);
    Document document(getTestWorkspace(), typist.text);
    for (int step = 0; step < 30; ++step) {
      Change change = typist.type();
      document.update(typist.text, change);
      for (Statement *unit : document.getUnits()) {
        SoundView view(document, *unit);
        ASSERT_TRUE(mlir::succeeded(mlir::verify(unit->op)))
            << "seed " << seed << "\n"
            << typist.text;
      }
      // Nothing that was parsed or verified before may count, and in the end
      // nothing that the context holds.
      auto context = step == 29 ? createTestContext() : nullptr;
      Watch watch;
      Workspace workspace(context ? *context : getTestWorkspace().context,
                          watch);
      Document fresh(workspace, typist.text);
      ASSERT_EQ(describe(document), describe(fresh))
          << "seed " << seed << ", at " << change.begin << "\n"
          << typist.text;
    }
  }
}

/// Any other edit would soon spoil the layout on which the quick way rests.
TEST(Update, FollowsBracesThatComeAndGo) {
  const char *seeds = std::getenv("TENSOR_LSP_SEEDS");
  for (int seed = 0; seed < (seeds ? std::atoi(seeds) : 100); ++seed) {
    std::mt19937 random(seed);
    std::string text = sample.split("// -----").first.str();
    if (seed % 2) {
      llvm::StringRef code = text;
      code = code.slice(code.find("func.func"), code.find("\n#here ="));
      text = text.substr(0, code.data() - text.data()) + "module {\n  " +
             llvm::join(llvm::split(code, '\n'), "\n  ") + "\n}" + code.end();
    }
    Document document(getTestWorkspace(), text);
    auto edit = [&](Offset at, Offset size, llvm::StringRef added) {
      text.replace(at, size, added);
      document.update(text, {at, at + size, Offset(at + added.size())});
      Document fresh(getTestWorkspace(), text);
      return describe(document) == describe(fresh);
    };
    auto pick = [&](llvm::StringRef what) -> Offset {
      size_t at = text.find(what, random() % text.size());
      return at == std::string::npos ? text.find(what) : at;
    };
    for (int round = 0; round < 3; ++round) {
      bool removes = random() % 2;
      Offset brace = pick(removes ? "}" : "\n");
      ASSERT_TRUE(edit(brace, removes, removes ? "" : " {")) << text;
      Offset other = random() % 2 ? pick("%") : text.find('%', brace);
      if (other < text.size()) {
        ASSERT_TRUE(edit(other, 1, "%typed")) << text;
        ASSERT_TRUE(edit(other, 6, "%")) << text;
      }
      ASSERT_TRUE(edit(brace, removes ? 0 : 2, removes ? "}" : "")) << text;
    }
  }
}

TEST(Update, CatchesUpWithTheUsersOfAliases) {
  const char *seeds = std::getenv("TENSOR_LSP_SEEDS");
  unsigned timesBehind = 0;
  for (int seed = 0; seed < (seeds ? std::atoi(seeds) : 100); ++seed) {
    Typist typist(sample, seed);
    Document document(getTestWorkspace(), typist.text);
    limitRenewal(document, seed % 4 * 200);
    for (int step = 1; step <= 20; ++step) {
      Change change = typist.type();
      document.update(typist.text, change);
      if (step % 5 || !isBehind(document))
        continue;
      ++timesBehind;
      catchUp(document);
      Document fresh(getTestWorkspace(), typist.text);
      ASSERT_EQ(describe(document), describe(fresh)) << "seed " << seed;
    }
  }
  EXPECT_GT(timesBehind, 10u);
}

TEST(Update, LeavesOtherStatementsAlone) {
  std::string text = sample.str();
  Document document(getTestWorkspace(), text);
  Offset at = text.find("math.exp");
  mlir::Operation *loop = document.getStatementAt(text.find("scf.for")).op;
  std::vector<Statement *> units = document.getUnits();
  uint32_t edited = units[0]->revision, other = units[1]->revision;

  text.replace(at, 8, "math.absf");
  document.update(text, {at, at + 8, at + 9});
  EXPECT_EQ(document.getStatementAt(at).op->getName().getStringRef(),
            "math.absf");
  EXPECT_EQ(document.getStatementAt(text.find("scf.for")).op, loop);
  EXPECT_NE(units[0]->revision, edited);
  EXPECT_EQ(units[1]->revision, other);
}
