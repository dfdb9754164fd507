#include "mlir/IR/Verifier.h"
#include "test/unit/TestWorkspace.h"
#include "test/unit/model/Describe.h"
#include <gtest/gtest.h>
#include <random>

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
  util.return %f : f32
}
// -----// IR Dump After CSE (cse) //----- //
func.func @dumped(%a: i32) -> i32 {
  %b = call @gone(%a) : (i32) -> i32
  return %b : i32
}
)";

namespace {
/// Edits as people make them: keys, deletions, and lines moved about.
class Typist {
public:
  explicit Typist(unsigned seed) : random(seed) {}

  TextEdit next(llvm::StringRef text) {
    Offset at = pick(text.size() + 1);
    switch (pick(6)) {
    case 0:
      return {{at, at},
              std::string(1, "{}()[]<>\"%^@#!=:, \n/ax03."[pick(26)])};
    case 1:
      return {{at, std::min<Offset>(at + 1 + pick(4), text.size())}, ""};
    case 2:
      return {pickLine(text), ""};
    case 3: {
      Offset start = pickLine(text).begin;
      return {{start, start}, pickLine(sample).in(sample).str()};
    }
    case 4:
      return {pickLine(text), pickLine(sample).in(sample).str()};
    default:
      return {{at, at}, sample.substr(pick(sample.size()), pick(120)).str()};
    }
  }
  size_t pick(size_t count) { return random() % count; }

private:
  Range pickLine(llvm::StringRef text) {
    size_t at = pick(text.size() + 1);
    return {Offset(text.take_front(at).rfind('\n') + 1),
            Offset(std::min(text.find('\n', at), text.size() - 1) + 1)};
  }

  std::mt19937 random;
};
} // namespace

TEST(Update, TheSampleIsValid) {
  EXPECT_TRUE(Document(getTestWorkspace(), sample).getProblems().empty());
}

TEST(Update, GivesWhatOpeningTheFinalTextGives) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    Typist typist(seed);
    std::string text = sample.str();
    Document document(getTestWorkspace(), text);
    std::vector<TextEdit> undo;
    for (int step = 0; step < 30; ++step) {
      bool undoes = !undo.empty() && typist.pick(5) < 2;
      TextEdit edit = undoes ? undo.back() : typist.next(text);
      Offset newEnd = edit.range.begin + edit.text.size();
      if (undoes)
        undo.pop_back();
      else
        undo.push_back({{edit.range.begin, newEnd}, edit.range.in(text).str()});
      text.replace(edit.range.begin, edit.range.size(), edit.text);
      document.update(text, {edit.range.begin, edit.range.end, newEnd});

      for (Statement *unit : document.getUnits()) {
        SoundView view(document, *unit);
        ASSERT_TRUE(mlir::succeeded(mlir::verify(unit->op))) << "seed " << seed;
      }
      Document fresh(getTestWorkspace(), text);
      ASSERT_EQ(describe(document), describe(fresh)) << "seed " << seed;
    }
  }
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
