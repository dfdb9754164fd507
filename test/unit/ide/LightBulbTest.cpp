#include "server/ide/ScopedEdit.h"
#include "test/unit/ide/ActionResults.h"

using namespace tlsp;

TEST(LightBulb, TakesASelectionAsTheCommandsDo) {
  Opened file(R"(
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  scf.for «%i = %n to» %n step %n {
    %same = arith.addi %i, %c0 : index
    vector.print %same : index
  }
  «return
}
func.func @g(%n: index) -> index {
  %same» = arith.andi %n, %n : index
  return %same : index
})");
  for (Range range : file.ranges) {
    std::vector<llvm::StringRef> scopes;
    for (const Action &action : listActions({file.linter,
                                             LineIndex(file.text),
                                             ReportCache(file.document),
                                             {},
                                             range,
                                             {kinds::rewrite}})) {
      scopes.push_back(action.scope);
      EditScope scope = *parseEditScope(action.scope);
      EXPECT_EQ(
          file.apply(cantFail(computeAction(file.linter, action.recipe)).edits),
          file.apply(
              cantFail(computeScopedEdit(file.linter, scope, range)).edits));
    }
    EXPECT_THAT(scopes, ElementsAre("selection", "function"));
  }
}
