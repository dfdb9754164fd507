#include "server/ide/preview/ProgramRun.h"
#include "server/ide/CodeLens.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

TEST(ProgramRun, GivesTheOutputOrTheErrorThatItReaches) {
  Opened file(R"(
func.func @fine() -> i32 {¦
  %c = arith.constant 3 : i32
  vector.print %c : i32
  return %c : i32
}
func.func @broken(%x: i32) {
  %y = arith.addi %x, %nothing : i32
  return
}
func.func @calls() {¦
  %c = arith.constant 3 : i32
  call @broken(%c) : (i32) -> ()
  return
}
func.func @foreign() {¦
  "my.op"() : () -> ()
  return
}
func.func private @declared()
)");
  std::vector<std::string> outcomes;
  for (Offset cursor : file.cursors) {
    ProgramRun run = cantFail(runAlone(file.document, cursor));
    outcomes.push_back(run.failure ? run.failure->message : run.output);
  }
  EXPECT_THAT(outcomes, ElementsAre("3\n3 : i32\n", HasSubstr("undeclared"),
                                    "cannot evaluate 'my.op'"));
  EXPECT_EQ(llvm::count_if(getCodeLenses(file.linter, file),
                           [](const CodeLens &lens) {
                             return lens.kind == CodeLens::Kind::Run;
                           }),
            3);
}
