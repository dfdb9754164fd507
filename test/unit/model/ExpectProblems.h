#ifndef TENSOR_LSP_TEST_UNIT_MODEL_EXPECTPROBLEMS_H
#define TENSOR_LSP_TEST_UNIT_MODEL_EXPECTPROBLEMS_H

#include "mlir/IR/Verifier.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include <gmock/gmock.h>

namespace tlsp {

/// Each marked range has an error with the next of `messages`, and no other
/// has.
inline void expectProblems(llvm::StringRef markedText,
                           std::vector<std::string> messages = {}) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  std::vector<Problem> problems = document.getProblems();
  std::string listing;
  for (const Problem &problem : problems)
    listing +=
        problem.range.in(marked.text).str() + ": " + problem.message + "\n";
  ASSERT_EQ(problems.size(), marked.ranges.size()) << listing;
  ASSERT_EQ(problems.size(), messages.size()) << listing;
  for (auto [problem, range, message] :
       llvm::zip(problems, marked.ranges, messages)) {
    EXPECT_EQ(problem.range, range) << listing;
    EXPECT_THAT(problem.message, testing::HasSubstr(message));
  }
  for (Statement *unit : document.getUnits()) {
    SoundView view(document, *unit);
    EXPECT_TRUE(mlir::succeeded(mlir::verify(unit->op)));
  }
}

} // namespace tlsp

#endif
