// The right result of each file in test/cases that the stock pass damages.

#include "test/unit/canonicalize/Harness.h"
#include "llvm/Support/MemoryBuffer.h"
#include <filesystem>

using namespace tlsp;

namespace {
/// What the result must hold, by file. One that is not listed stays unchanged.
using Results = std::map<std::string, std::string>;

const std::filesystem::path cases = TEST_DIR "/cases";

std::string read(const std::filesystem::path &path) {
  return (*llvm::MemoryBuffer::getFile(path.string()))->getBuffer().str();
}

void checkFolder(const char *folder, Results results,
                 llvm::ArrayRef<Kind> kinds) {
  for (const auto &file : std::filesystem::directory_iterator(cases / folder)) {
    SCOPED_TRACE(file.path().string());
    Outcome outcome(read(file.path()));
    EXPECT_TRUE(llvm::any_of(outcome.result.faults, [&](const Fault &fault) {
      return llvm::is_contained(kinds, fault.kind);
    }));
    if (auto expected = results.extract(file.path().stem().string()))
      EXPECT_THAT(outcome.text, HasSubstr(expected.mapped()));
    else
      EXPECT_TRUE(outcome.isUnchanged()) << outcome.text;
  }
  EXPECT_THAT(results, IsEmpty());
}

TEST(Cases, AttributesSurviveAndTheFoldHappens) {
  for (const auto &file :
       std::filesystem::directory_iterator(cases / "drops-attribute")) {
    SCOPED_TRACE(file.path().string());
    Outcome outcome(read(file.path()));
    std::string before = print(outcome.input.getModule());
    for (const char *attribute :
         {"tag = 1", "memory_space = 3", "alignment = 32"})
      EXPECT_EQ(llvm::StringRef(outcome.text).count(attribute),
                llvm::StringRef(before).count(attribute));
    bool vanishes = file.path().stem() == "constant-deduplicated" ||
                    file.path().stem() == "pad-of-pad";
    EXPECT_EQ(outcome.isUnchanged(), vanishes);
    ASSERT_THAT(outcome.result.faults, Not(IsEmpty()));
    EXPECT_EQ(outcome.result.faults[0].kind, Kind::DropsAttribute);
    EXPECT_EQ(outcome.result.faults[0].repaired, !vanishes);
  }
}

TEST(Cases, EncodingsSurvive) {
  checkFolder(
      "drops-encoding",
      {{"collapse-of-cast", R"(into tensor<6xf32, "blocked">)"},
       {"expand-of-cast", R"(%arg0 [[0, 1]] output_shape [2, 3] : )"
                          R"(tensor<6xf32, "blocked"> into )"
                          R"(tensor<2x3xf32, "blocked">)"},
       {"extract-slice-constant-size",
        R"(tensor<6xf32> to tensor<2xf32, "blocked">)"},
       {"fill-then-pad", R"(tensor.empty() : tensor<8xf32, "blocked">)"},
       {"insert-slice-constant-offset", "%arg0 into %arg1[1, 0] [%arg2, 2]"},
       {"insert-slice-takes-dest-encoding",
        R"(tensor<2xf32> into tensor<6xf32, "blocked">)"},
       {"pad-constant-amount",
        R"(tensor<6xf32, "blocked"> to tensor<9xf32, "blocked">)"},
       {"sparse-pad", "to tensor<6x6xf32, #sparse_tensor.encoding"}},
      {Kind::DropsEncoding});
}

TEST(Cases, ResultsAreValid) {
  checkFolder(
      "invalid-result",
      {{"concat-of-fills", "tensor<5xf32> to tensor<?xf32>"},
       {"extract-slice-size-one", "tensor<4x8x4xf32> to tensor<1x2xf32>"},
       {"extract-slice-unit-dims", "tensor<4x8x4xf32> to tensor<1x3xf32>"},
       {"linalg-into-encoded-empty",
        R"(tensor.empty() : tensor<6xf32, "blocked">)"},
       {"pack-into-encoded-empty",
        R"(tensor.empty() : tensor<5x2x3xf32, "blocked">)"},
       {"tosa-identity-transpose", "tensor.cast %arg0"},
       {"tosa-reverse-unit-dim", "tensor.cast %arg0"}},
      {Kind::InvalidResult, Kind::DropsEncoding, Kind::Endless});
}

TEST(Cases, ValuesStay) {
  checkFolder(
      "wrong-value",
      {{"copy-into-fill-unsigned",
        "<cast_unsigned>} ins(%arg0 : tensor<1xi8>) outs(%arg1"},
       {"expand-of-cast-wrong-size", "output_shape [5, 2, %arg2]"},
       {"for-i32-trip-count-overflow", "scf.for"},
       {"forall-outputs-swapped",
        "%arg1 into %arg5[%arg3] [1] [1] : tensor<1xi32> into tensor<2xi32>"},
       {"insert-pad-into-fill-strided", "%arg0 into %1[2] [2] [2]"},
       {"tosa-fraction-to-bool", "return %0 : tensor<1xi1>"},
       {"tosa-true-to-float", "dense<1.000000e+00>"},
       {"while-if-result-forwarded-twice", "scf.while"}},
      {Kind::WrongValue});
}

TEST(Cases, WhileForwardsTheThenValue) {
  Outcome outcome(
      read(cases / "wrong-value/while-if-result-forwarded-twice.mlir"));
  EXPECT_THAT(outcome.text,
              testing::ContainsRegex("%1 = arith.addi %arg0, %arg0 : i32\n *"
                                     "vector.print %1 : i32\n *scf.yield %1"));
}

TEST(Cases, RunawaysEnd) {
  checkFolder("fold-runaway",
              {{"hang-addi-one", "%0 = arith.addi %0, %c1_i32"},
               {"insert-slice-into-itself", "module {\n}"},
               {"reshape-cycle", "module {\n}"},
               {"not-converged", "@f() {\n    return"}},
              {Kind::Runaway, Kind::Endless, Kind::NotConverged});
}

TEST(Cases, CrashesAreForeseen) {
  checkFolder(
      "fold-crash",
      {{"expand-of-cast-static-sizes", "tensor<6xf32> into tensor<2x3xf32>"}},
      {Kind::Crash, Kind::Endless});
}

TEST(Cases, FailingCastsStay) {
  for (const auto &file :
       std::filesystem::directory_iterator(cases / "failing-cast")) {
    SCOPED_TRACE(file.path().string());
    Outcome outcome(read(file.path()));
    EXPECT_THAT(outcome.text,
                testing::ContainsRegex(
                    "cast .*<\\?xf32>|cast .*strided<\\[\\?]>> to memref"));
  }
}

TEST(Cases, FoldsAreThoseOfTheStockPass) {
  for (const char *name :
       {"tensor-folders", "pad-casts-back", "pack-keeps-attributes",
        "memref-ignored-operands"}) {
    std::string source = read(cases / "folds" / (name + std::string(".mlir")));
    Outcome outcome(source);
    EXPECT_EQ(outcome.text, canonicalizeAsStock(source));
    EXPECT_THAT(outcome.result.faults, IsEmpty());
  }
}
} // namespace
