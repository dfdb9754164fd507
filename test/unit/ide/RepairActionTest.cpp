#include "test/unit/ide/ActionResults.h"

using namespace tlsp;

TEST(RepairAction, IsFoundWhenAskedFor) {
  Opened file(R"(
func.func @f(%input: f32) -> f32 {
  return «%inptu» : f32
})");
  std::vector<Finding> errors = file.linter.checkText();
  std::vector<Action> actions = listActions({file.linter,
                                             LineIndex(file.text),
                                             ReportCache(file.document),
                                             errors,
                                             file.ranges[0],
                                             {kinds::quickFix}});
  ASSERT_EQ(actions.size(), 1u);
  EXPECT_EQ(actions[0].title, "Change to %input");
  auto recipe = deserialize<Recipe>(serialize(actions[0].recipe));
  EXPECT_THAT(file.apply(cantFail(computeAction(file.linter, *recipe)).edits),
              HasSubstr("return %input : f32"));
}
