#include "server/ide/lit/CheckMatch.h"
#include "server/ide/lit/StreamCapture.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SourceMgr.h"
#include <unistd.h>

using namespace tlsp;
using namespace llvm;

static unsigned addBuffer(SourceMgr &sources, FileCheck &checker,
                          StringRef text, StringRef name,
                          SmallVectorImpl<char> &storage) {
  StringRef canonical =
      checker.CanonicalizeFile(*MemoryBuffer::getMemBufferCopy(text), storage);
  return sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(canonical, name),
                                    SMLoc());
}

/// Its records hold neither its words nor the lines that it cannot read.
static std::vector<CheckMatch::Failure> readErrors(StringRef printed) {
  static const Regex error("^((checks:([0-9]+):[0-9]+|command "
                           "line[0-9:]*|Global defines[0-9:]*): )?error: (.*)");
  std::vector<CheckMatch::Failure> failures;
  SmallVector<StringRef> groups;
  for (StringRef text : split(printed, '\n')) {
    if (!text.contains("error: ") || !error.match(text, &groups))
      continue;
    std::optional<unsigned> line;
    if (unsigned number; !groups[3].getAsInteger(10, number))
      line = number - 1;
    if (failures.empty() || failures.back().line != line)
      failures.push_back({line, groups[4].str()});
  }
  return failures;
}

CheckMatch::CheckMatch(FileCheckRequest request, StringRef checks,
                       StringRef printed) {
  // Good matches are recorded only then.
  request.Verbose = true;
  FileCheck checker(request);
  SourceMgr sources;
  SmallVector<char, 0> checkStorage;
  unsigned checksId =
               addBuffer(sources, checker, checks, "checks", checkStorage),
           outputId = addBuffer(sources, checker, printed, "output", storage);
  StringRef patterns = sources.getMemoryBuffer(checksId)->getBuffer();
  output = sources.getMemoryBuffer(outputId)->getBuffer();

  std::vector<FileCheckDiag> results;
  StreamCapture errors(STDERR_FILENO, /*maxSize=*/1 << 30);
  bool isRead = checker.ValidateCheckPrefixes() &&
                !checker.readCheckFile(sources, patterns);
  bool isEmpty = printed.empty() && !request.AllowEmptyInput;
  bool passes =
      isRead && !isEmpty && checker.checkInput(sources, output, &results);

  failures = readErrors(errors.finish().value_or(""));
  // Of an empty `--implicit-check-not` it complains, and goes on.
  if (passes)
    failures.clear();
  else if (failures.empty())
    failures.push_back({.message = "the output is empty"});
  auto locate = [&](unsigned line, unsigned column) {
    return sources.FindLocForLineAndColumn(outputId, line, 1).getPointer() +
           (column - 1);
  };
  for (const FileCheckDiag &result : results) {
    if (sources.FindBufferContainingLoc(result.CheckLoc) != checksId)
      continue;
    auto [line, column] = sources.getLineAndColumn(result.CheckLoc, checksId);
    const char *begin = locate(result.InputStartLine, result.InputStartCol);
    StringRef part(begin,
                   locate(result.InputEndLine, result.InputEndCol) - begin);
    StringRef note = result.Note;
    --line;
    if (result.CheckTy == Check::CheckLabel)
      labelLines.push_back(line);
    if (result.MatchTy == FileCheckDiag::MatchFoundAndExpected) {
      if (note.empty() || note.consume_front("captured var \""))
        hits.push_back({line, part, note.rtrim('"').str()});
      continue;
    }
    bool wasFound = result.MatchTy == FileCheckDiag::MatchFoundButExcluded ||
                    result.MatchTy == FileCheckDiag::MatchFoundButWrongLine;
    if (!wasFound && result.MatchTy != FileCheckDiag::MatchNoneButExpected &&
        result.MatchTy != FileCheckDiag::MatchNoneForInvalidPattern)
      continue;
    for (Failure &failure : failures)
      if (failure.line == line && failure.type == Check::CheckNone) {
        StringRef head(result.CheckLoc.getPointer() - (column - 1), column - 1);
        failure = {line,           std::move(failure.message),
                   result.CheckTy, unsigned(head.count(':')),
                   part,           wasFound};
      }
  }
  stable_sort(hits, [](auto &a, auto &b) { return a.line < b.line; });
  sort(labelLines);
}
