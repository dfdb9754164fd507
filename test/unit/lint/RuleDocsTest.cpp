#include "test/unit/lint/Lint.h"
#include <fstream>

namespace tlsp {
namespace {

TEST(RuleDocs, ExamplesShowTheirRuleAndItsFix) {
  for (const Rule *rule : getRules()) {
    // It needs a compiler, so test/compiler has its example.
    if (rule == &rules::compilerError)
      continue;
    SCOPED_TRACE(rule->name.str());
    // See FailingCheckTest.cpp.
    if (rule == &rules::failingCheck)
      continue;
    Linted example(rule->example, selecting({rule->name.str()}));
    EXPECT_THAT(example.listRules(),
                AllOf(Not(IsEmpty()), testing::Each(rule->name.str())));
    if (rule->fixedExample.empty())
      continue;
    EXPECT_EQ(example.fix(), rule->fixedExample.str());
    EXPECT_THAT(Linted(rule->fixedExample, example.settings).describe(),
                IsEmpty());
  }
}

TEST(RuleDocs, ManualIsUpToDate) {
  if (getenv("UPDATE_DOCS"))
    std::ofstream(TEST_DIR "/../docs/rules.md") << documentRules();
  EXPECT_TRUE(readTestFile("../docs/rules.md") == documentRules())
      << "run this program with UPDATE_DOCS=1";
}

TEST(RuleDocs, WrongNameGetsTheNearest) {
  EXPECT_EQ(llvm::toString(findRule("foldable-casts").takeError()),
            "unknown rule 'foldable-casts'; did you mean 'foldable-cast'?");
}

} // namespace
} // namespace tlsp
