#ifndef TENSOR_LSP_TEST_UNIT_LINT_LINT_H
#define TENSOR_LSP_TEST_UNIT_LINT_LINT_H

#include "server/fix/Fixes.h"
#include "server/lint/Rule.h"
#include "server/model/Document.h"
#include "server/settings/Settings.h"
#include "test/unit/Marked.h"
#include <gmock/gmock.h>

namespace tlsp {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

/// A marked text with its document and linter.
struct Linted : Marked {
  explicit Linted(llvm::StringRef marked, Settings settings = {});

  /// "rule: message" for each finding.
  std::vector<std::string> describe();
  /// The rule of each finding.
  std::vector<std::string> listRules();
  /// The text after the first fix of the `index`th finding.
  std::string fix(size_t index = 0);
  std::string fixAll(bool unsafeFixes = false);
  std::string apply(const Rewritten &rewritten) const;
  /// The fact of the value that `name` defines first behind `after`.
  ValueFact getFact(llvm::StringRef name, llvm::StringRef after = "");
  void replace(Range range, llvm::StringRef replacement);

  Settings settings;
  Document document;
  Linter linter;
};

Settings selecting(std::vector<std::string> names);
/// A file below test/.
std::string readTestFile(const llvm::Twine &path);

/// The text has a finding of `rule` at each mark, and no other finding.
void checkFindings(const Rule &rule, llvm::StringRef marked);
/// As `checkFindings`; and the first one's fix gives `fixed`.
void checkFix(const Rule &rule, llvm::StringRef marked, llvm::StringRef fixed);

} // namespace tlsp

#endif
