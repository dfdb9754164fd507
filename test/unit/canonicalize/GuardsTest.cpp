// Runs the chunks of the files in inputs/. A chunk that starts with
// `// sound` must fold exactly as the stock pass folds it. One that starts with
// `// faulty: TEXT` must have a fault, and a result that holds TEXT.

#include "test/unit/canonicalize/Harness.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace tlsp;

namespace {
void checkChunk(llvm::StringRef chunk) {
  SCOPED_TRACE(chunk.str());
  llvm::StringRef header = chunk.ltrim().split('\n').first;
  Outcome outcome(chunk);
  if (header.consume_front("// faulty: ")) {
    EXPECT_THAT(outcome.result.faults, Not(IsEmpty()));
    EXPECT_THAT(outcome.text, HasSubstr(header.str()));
    return;
  }
  ASSERT_TRUE(header.starts_with("// sound"));
  EXPECT_FALSE(outcome.isUnchanged());
  EXPECT_THAT(outcome.result.faults, IsEmpty());
  EXPECT_EQ(outcome.text, canonicalizeAsStock(chunk));
}

class Guards : public testing::TestWithParam<const char *> {};

TEST_P(Guards, StopFaultyRewritesAndNoOthers) {
  auto file =
      llvm::MemoryBuffer::getFile(TEST_DIR "/unit/canonicalize/inputs/" +
                                  std::string(GetParam()) + ".mlir");
  ASSERT_TRUE(file);
  for (llvm::StringRef chunk : llvm::split((*file)->getBuffer(), "// -----"))
    checkChunk(chunk);
}

INSTANTIATE_TEST_SUITE_P(Inputs, Guards,
                         testing::Values("attributes", "buffers", "loops",
                                         "scalars", "tensors", "tosa", "values",
                                         "vectors"),
                         [](const auto &info) { return info.param; });
} // namespace
