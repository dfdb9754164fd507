#ifndef TENSOR_LSP_TEST_UNIT_IDE_OPENED_H
#define TENSOR_LSP_TEST_UNIT_IDE_OPENED_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/edit/EditBuilder.h"
#include "server/fix/Fixes.h"
#include "server/settings/Settings.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include <gmock/gmock.h>
#include <map>

namespace tlsp {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// A marked text as the features see it. Call it for a unit's report.
struct Opened : Marked {
  explicit Opened(llvm::StringRef marked)
      : Marked(marked), document(getTestWorkspace(), text),
        linter(document, getCanonicalizer(), settings) {}

  const UnitReport *operator()(const Statement &unit) {
    auto [entry, isNew] = reports.try_emplace(&unit);
    if (isNew)
      entry->second =
          linter.analyze(*findUnit(document, unit.getBegin()), true);
    return &entry->second;
  }

  std::string getText(Range range) const { return range.in(text).str(); }
  Range getWhole() const { return {0, Offset(text.size())}; }
  /// The edited text, or else "error: " and the message.
  std::string apply(llvm::Expected<std::vector<TextEdit>> edits) const {
    return edits ? applyEdits(text, *edits)
                 : "error: " + toString(edits.takeError());
  }

  static Canonicalizer &getCanonicalizer() {
    static auto *canonicalizer = new Canonicalizer(getTestWorkspace().context);
    return *canonicalizer;
  }

  Settings settings;
  Document document;
  Linter linter;
  std::map<const Statement *, UnitReport> reports;
};

} // namespace tlsp

#endif
