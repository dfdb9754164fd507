#include "server/cli/report/Repeats.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {

std::vector<Finding> groupRepeats(const FileReport &report) {
  constexpr size_t manyRepeats = 10;
  auto getKind = [&](const Finding &finding) {
    return std::pair(
        &report.file.document.getStatementAt(finding.range.begin).getSection(),
        StringRef(finding.message));
  };
  DenseMap<std::pair<Statement *, StringRef>, SmallVector<const Finding *>>
      kinds;
  for (const Finding &finding : report.findings)
    if (finding.severity == Severity::Error)
      kinds[getKind(finding)].push_back(&finding);
  std::vector<Finding> grouped;
  for (const Finding &finding : report.findings) {
    ArrayRef<const Finding *> alike;
    if (finding.severity == Severity::Error)
      alike = kinds[getKind(finding)];
    if (alike.size() < manyRepeats)
      grouped.push_back(finding);
    else if (&finding == alike.front())
      grouped.emplace_back(finding).message +=
          formatv(" (and {0} more times, up to line {1})", alike.size() - 1,
                  report.file.locate(alike.back()->range.begin).line);
  }
  return grouped;
}

} // namespace tlsp::cli
