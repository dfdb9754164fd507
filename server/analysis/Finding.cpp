#include "server/analysis/Finding.h"
#include "llvm/ADT/STLExtras.h"

namespace tlsp {

void sortFindings(std::vector<Finding> &findings) {
  llvm::sort(findings, [](const Finding &a, const Finding &b) {
    return std::tie(a.range, a.severity, a.message) <
           std::tie(b.range, b.severity, b.message);
  });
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
