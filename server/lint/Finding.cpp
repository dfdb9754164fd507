#include "server/lint/Finding.h"

namespace tlsp {

llvm::StringRef toString(Severity severity) {
  static constexpr llvm::StringLiteral words[] = {"error", "warning", "hint"};
  return words[static_cast<int>(severity)];
}

void Finding::shift(int64_t by) {
  range = range.shifted(by);
  for (Note &note : notes)
    note.range = note.range.shifted(by);
  for (Fix &fix : fixes) {
    if (fix.kind == Fix::Kind::Text)
      fix.range = fix.range.shifted(by);
    for (Fix::Target &target : fix.targets)
      target.op += by;
  }
}

} // namespace tlsp
