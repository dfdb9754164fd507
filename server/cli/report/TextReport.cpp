// The reports that are read line by line: concise, full and GitHub's.

#include "server/cli/report/Repeats.h"
#include "server/edit/diff/Diff.h"
#include "server/lint/Rule.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

/// A line of weights can have many megabytes.
constexpr size_t maxLineBytes = 160, maxMessageBytes = 1000;
constexpr size_t maxNotes = 4, maxPreviewLines = 16;
/// A preview costs far more than its finding.
constexpr size_t maxPreviews = 30, maxPreviewedOps = 500;

Ink getInk(Severity severity) {
  return severity == Severity::Error     ? Ink::Red
         : severity == Severity::Warning ? Ink::Yellow
                                         : Ink::Cyan;
}

/// Where to start showing a line so that `column` is in view.
size_t scrollTo(size_t column) {
  return column < maxLineBytes * 3 / 4 ? 0 : column - maxLineBytes / 4;
}

class Writer {
public:
  Writer(OpenText &file, Painter paint) : file(file), paint(paint) {}

  void writeHeading(const Finding &finding);
  void writeInFull(const Finding &finding);

  std::string text;

private:
  void writeRow(const Twine &number, const Twine &rest);
  void writeSource(Range range, Ink ink, char mark);
  void writeFix(const Finding &finding, const Fix &fix);
  void writePreview(ArrayRef<TextEdit> edits);

  OpenText &file;
  Painter paint;
  size_t previews = file.earlierFixes;
  raw_string_ostream out{text};
};

void Writer::writeHeading(const Finding &finding) {
  out << paint(Ink::Bold, file.describe(finding.range.begin) + ":") << " "
      << paint(getInk(finding.severity),
               toString(finding.severity) + "[" + finding.rule->name + "]:")
      << " " << excerpt(finding.message, 0, maxMessageBytes) << "\n";
}

void Writer::writeRow(const Twine &number, const Twine &rest) {
  constexpr size_t width = 6;
  std::string label = number.str();
  label.insert(0, width - std::min(width, label.size()), ' ');
  out << paint(Ink::Blue, label + " |") << rest << "\n";
}

void Writer::writeSource(Range range, Ink ink, char mark) {
  const LineIndex &lines = file.getLines();
  uint32_t number = lines.getLine(range.begin);
  Range whole = lines.getLineRange(number);
  StringRef line = whole.in(file.text);
  size_t begin = std::clamp(range.begin, whole.begin, whole.end) - whole.begin;
  size_t from = scrollTo(begin);
  auto getColumn = [&](size_t offset) {
    offset = std::min(offset, from + maxLineBytes);
    return getWidth(excerpt(line.take_front(offset), from, maxLineBytes));
  };
  unsigned first = getColumn(begin), last = getColumn(begin + range.size());
  writeRow(Twine(file.firstLine + number + 1),
           " " + excerpt(line, from, maxLineBytes));
  std::string marks(std::max(last, first + 1) - first, mark);
  writeRow("", std::string(first + 1, ' ') + paint(ink, marks));
}

void Writer::writePreview(ArrayRef<TextEdit> edits) {
  auto getLine = [&](Offset at) { return file.getLines().getLine(at); };
  size_t count = 0;
  for (Hunk &hunk : diffEdits(file.text, edits, getLine, /*context=*/0)) {
    if (count < maxPreviewLines)
      abridge(hunk, maxLineBytes, "...");
    unsigned oldLine = file.firstLine + hunk.oldStart;
    for (const Hunk::Line &line : hunk.lines) {
      if (++count > maxPreviewLines)
        continue;
      bool isNew = line.mark == '+';
      out << paint(Ink::Blue,
                   formatv("{0,6} ", isNew ? "" : std::to_string(++oldLine)))
          << paint(isNew ? Ink::Green : Ink::Red,
                   Twine(line.mark) + " " +
                       neutralize(StringRef(line.text).rtrim("\r\n")))
          << "\n";
    }
  }
  if (count > maxPreviewLines)
    writeRow("", " and " + countOf(count - maxPreviewLines, "more line"));
}

void Writer::writeFix(const Finding &finding, const Fix &fix) {
  StringRef label = !fix.automatic ? "fix in an editor:"
                    : fix.safe     ? "fix:"
                                   : "unsafe fix:";
  out << "  " << paint(Ink::Green, label) << " "
      << excerpt(fix.title, 0, maxMessageBytes) << "\n";
  if (fix.kind == Fix::Kind::Compiler)
    return writeRow("", " --diff --unsafe-fixes shows it");
  if (++previews > maxPreviews) {
    if (previews == maxPreviews + 1)
      writeRow("", formatv(" only a file's first {0} fixes are previewed; "
                           "--diff shows all",
                           maxPreviews));
    return;
  }
  if (fix.size > maxPreviewedOps)
    return writeRow("", " it is too large to preview; --diff shows it");
  auto edits = file.listFix(finding, /*check=*/false);
  if (edits)
    writePreview(*edits);
  else
    writeRow("", " it cannot be made: " +
                     excerpt(toString(edits.takeError()), 0, maxMessageBytes));
}

void Writer::writeInFull(const Finding &finding) {
  writeHeading(finding);
  writeSource(finding.range, getInk(finding.severity), '^');
  for (const Note &note : ArrayRef(finding.notes).take_front(maxNotes)) {
    out << "  " << paint(Ink::Cyan, "note:") << " "
        << excerpt(note.message, 0, maxMessageBytes) << "\n";
    if (note.range != finding.range)
      writeSource(note.range, Ink::Cyan, '-');
  }
  if (finding.notes.size() > maxNotes)
    writeRow("",
             " and " + countOf(finding.notes.size() - maxNotes, "more note"));
  if (!finding.fixes.empty())
    writeFix(finding, finding.fixes.front());
  out << "\n";
}

/// A workflow command ends at a line break, and a property at `,` or `::`.
std::string escapeForGithub(StringRef text, StringRef special) {
  std::string escaped;
  for (char c : text) {
    if (c == '%' || c == '\r' || c == '\n' || special.contains(c))
      escaped += formatv("%{0:X-2}", unsigned(c));
    else
      escaped += c;
  }
  return neutralize(escaped);
}

} // namespace

std::string formatConcise(const FileReport &report, Painter paint) {
  Writer writer(report.file, paint);
  for (const Finding &finding : groupRepeats(report))
    writer.writeHeading(finding);
  return std::move(writer.text);
}

std::string formatFull(const FileReport &report, Painter paint) {
  Writer writer(report.file, paint);
  for (const Finding &finding : groupRepeats(report))
    writer.writeInFull(finding);
  return std::move(writer.text);
}

std::string formatGithub(const FileReport &report) {
  const OpenText &file = report.file;
  std::string text;
  raw_string_ostream out(text);
  for (const Finding &finding : groupRepeats(report)) {
    Position start = file.locate(finding.range.begin);
    Position end = file.locate(finding.range.end);
    bool isHint = finding.severity == Severity::Hint;
    out << "::" << (isHint ? "notice" : toString(finding.severity))
        << " file=" << escapeForGithub(file.input.name, ":,")
        << ",line=" << start.line << ",endLine=" << end.line;
    // GitHub refuses columns on an annotation of several lines.
    if (start.line == end.line)
      out << ",col=" << start.column << ",endColumn=" << end.column;
    // Past ten of a kind only the log shows it, and without its properties.
    std::string message = file.describe(finding.range.begin) + ": " +
                          excerpt(finding.message, 0, maxMessageBytes);
    for (const Note &note : ArrayRef(finding.notes).take_front(maxNotes))
      message += "\n" + file.describe(note.range.begin) + ": " +
                 excerpt(note.message, 0, maxMessageBytes);
    out << ",title=tensor-lsp (" << finding.rule->name
        << ")::" << escapeForGithub(message, "") << "\n";
  }
  return text;
}

} // namespace tlsp::cli
