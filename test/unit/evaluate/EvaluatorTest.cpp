// Runs the @main of each chunk of the files in inputs/. Its `// gives:` lines
// are what it must print, and a `// stops:` line is the error that it ends in.

#include "dialect/evaluate/RunFunction.h"
#include "dialect/ir/Registry.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <gmock/gmock.h>

using namespace mlir;
using namespace tlsp;

namespace {
void checkChunk(StringRef chunk, MLIRContext &context) {
  SCOPED_TRACE(chunk.str());
  std::string expected, printed;
  for (StringRef line : llvm::split(chunk, '\n'))
    if (line.consume_front("// gives: ") || line.consume_front("// stops: "))
      expected += line.str() + "\n";
  auto module = parseSourceString<ModuleOp>(chunk.str(), &context);
  ASSERT_TRUE(module);
  llvm::raw_string_ostream out(printed);
  if (auto failure =
          runFunction(module->lookupSymbol("main"), {}, out, /*fuel=*/100'000))
    out << failure->op->getName() << ": " << failure->message << "\n";
  EXPECT_EQ(printed, expected);
}

class Evaluator : public testing::TestWithParam<const char *> {};

TEST_P(Evaluator, GivesWhatTheDocumentationSays) {
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  std::unique_ptr<MLIRContext> context = createContext(registry);
  auto file = llvm::MemoryBuffer::getFile(TEST_DIR "/unit/evaluate/inputs/" +
                                          std::string(GetParam()) + ".mlir");
  ASSERT_TRUE(file);
  for (StringRef chunk : llvm::split((*file)->getBuffer(), "// -----"))
    checkChunk(chunk, *context);
}

INSTANTIATE_TEST_SUITE_P(Inputs, Evaluator,
                         testing::Values("numbers", "shaped", "stops"),
                         [](const auto &info) { return info.param; });
} // namespace
