#include "server/cli/SecondCore.h"
#include "server/lint/Batch.h"
#include "server/lint/Serialize.h"
#include "server/model/Document.h"
#include "server/worker/Allowance.h"
#include "server/worker/Child.h"

using namespace llvm;

namespace tlsp::cli {

/// Below this, a fork costs about as much as it saves.
constexpr size_t smallestShared = 256 << 10;

/// Null if it is not worth having.
static std::unique_ptr<Child> startHelper(Linter &linter,
                                          function_ref<void(Channel &)> help) {
  size_t size = linter.document.getText().size();
  if (size < smallestShared || linter.document.getUnits().size() < 2)
    return nullptr;
  auto body = [&](Channel &parent, Activity &activity) {
    linter.document.getWorkspace().watch.reportTo(activity);
    help(parent);
  };
  std::unique_ptr<Child> helper =
      expectedToOptional(Child::spawn(body)).value_or(nullptr);
  if (helper)
    helper->setMemoryLimit(getAllowedBytes(linter.settings.limits, size));
  return helper;
}

/// Nothing if the helper ends first.
static std::optional<std::string> awaitMessage(Child &helper) {
  while (true) {
    std::optional<std::string> message = helper.getChannel().tryReceive();
    if (message || helper.hasEnded())
      return message;
    Child::waitForAny(&helper);
  }
}

std::vector<Finding> checkOnTwoCores(Linter &linter) {
  std::vector<Statement *> units = linter.document.getUnits();
  auto help = [&](Channel &parent) {
    for (Statement *unit : reverse(units))
      parent.send(serialize(linter.analyze(*unit)));
  };
  std::unique_ptr<Child> helper =
      linter.isLitTest() ? nullptr : startHelper(linter, help);
  if (!helper)
    return linter.checkAll();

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

Rewritten canonicalizeOnTwoCores(Linter &linter) {
  std::vector<Statement *> units = linter.document.getUnits();
  Batch batch(linter);
  auto add = [&](ArrayRef<Statement *> part) {
    for (Statement *unit : part)
      batch.canonicalize(*unit);
  };
  Offset middle = linter.document.getText().size() / 2;
  ArrayRef<Statement *> second =
      ArrayRef(units).drop_while([&](Statement *unit) {
        return unit->getBegin() + unit->range.size() / 2 < middle;
      });
  std::unique_ptr<Child> helper = startHelper(linter, [&](Channel &parent) {
    add(second);
    parent.send(serialize(batch.joinWith({})));
    std::optional<std::string> all = parent.receive();
    if (all && batch.vouchesFor(deserializeRewritten(*all)->edits))
      parent.send("passed");
  });

  add(ArrayRef(units).drop_back(second.size()));
  if (auto theirs = helper ? awaitMessage(*helper) : std::nullopt) {
    Rewritten all = batch.joinWith(*deserializeRewritten(*theirs));
    helper->getChannel().send(serialize(all));
    if (batch.vouchesFor(all.edits) && awaitMessage(*helper))
      return all;
  }
  helper.reset();
  add(second);
  return batch.finish();
}

} // namespace tlsp::cli
