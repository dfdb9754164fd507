#ifndef TENSOR_LSP_TEST_UNIT_IDE_ACTIONRESULTS_H
#define TENSOR_LSP_TEST_UNIT_IDE_ACTIONRESULTS_H

#include "server/analysis/ReportCache.h"
#include "server/ide/CodeActionList.h"
#include "test/unit/ide/Opened.h"

namespace tlsp {

/// By title, what each action of exactly this kind gives for `Opened::apply`.
inline std::map<std::string, std::string>
applyActions(Opened &file, Offset cursor, llvm::StringRef kind) {
  std::map<std::string, std::string> results;
  for (const Action &action : listActions({file.linter,
                                           LineIndex(file.text),
                                           ReportCache(file.document),
                                           {},
                                           {cursor, cursor}})) {
    if (action.kind != kind)
      continue;
    auto result = computeAction(file.linter,
                                *deserialize<Recipe>(serialize(action.recipe)));
    results[action.title] =
        result ? file.apply(result->edits) : file.apply(result.takeError());
  }
  return results;
}

} // namespace tlsp

#endif
