#include "server/cli/Terminal.h"
#include "server/cli/commands/Commands.h"
#include "server/lint/Rule.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {

ExitCode runRule(const Options &options) {
  if (options.subject.empty()) {
    for (const Rule *rule : getRules())
      outs() << formatv("{0,-20} {1,-8} {2,-4} {3}\n", rule->name,
                        toString(rule->severity),
                        rule->fix.empty() ? "" : "fix", rule->what);
    return Clean;
  }
  Expected<const Rule *> rule = findRule(options.subject);
  if (!rule) {
    printError(toString(rule.takeError()));
    return Failure;
  }
  outs() << documentRule(**rule);
  return Clean;
}

} // namespace tlsp::cli
