#include "server/cli/SecondCore.h"
#include "server/lint/Engine.h"
#include "server/model/Document.h"
#include "server/worker/Allowance.h"
#include "server/worker/Child.h"

using namespace llvm;

namespace tlsp::cli {

/// Below this, a fork costs about as much as it saves.
constexpr size_t smallestShared = 256 << 10;

std::vector<Finding> checkOnTwoCores(Linter &linter) {
  std::vector<Statement *> units = linter.document.getUnits();
  size_t size = linter.document.getText().size();
  if (size < smallestShared || units.size() < 2 || linter.isLitTest())
    return linter.checkAll();

  auto help = [&](Channel &parent, Activity &activity) {
    linter.document.getWorkspace().watch.reportTo(activity);
    for (Statement *unit : reverse(units))
      parent.send(serialize(linter.analyze(*unit)));
  };
  std::unique_ptr<Child> helper =
      expectedToOptional(Child::spawn(help)).value_or(nullptr);
  if (!helper)
    return linter.checkAll();
  helper->setMemoryLimit(getAllowedBytes(linter.settings.limits, size));

  std::vector<Finding> findings = linter.checkText();
  for (ArrayRef<Statement *> left = units; !left.empty();) {
    std::optional<std::string> message = helper->getChannel().tryReceive();
    // Asking whether it has ended holds it to its limits.
    if (!message)
      helper->hasEnded();
    Statement &unit = *(message ? left.consume_back() : left.consume_front());
    UnitReport report =
        message ? *deserializeReport(*message) : linter.analyze(unit);
    append_range(findings, linter.place(report, unit.getBegin()));
  }
  sortFindings(findings);
  return findings;
}

} // namespace tlsp::cli
