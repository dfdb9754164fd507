#include "server/cli/Terminal.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace std::chrono_literals;

namespace tlsp::cli {

static bool hasColor[2];
constexpr StringLiteral clearLine = "\r\x1b[K";

std::string neutralize(StringRef text) {
  std::string safe;
  const UTF8 *next = text.bytes_begin(), *end = text.bytes_end();
  while (next != end) {
    const UTF8 *start = next;
    UTF32 code = 0;
    if (isPrint(*next)) {
      next = std::find_if_not(next, end, isPrint);
      safe.append(reinterpret_cast<const char *>(start), next - start);
    } else if (convertUTF8Sequence(&next, end, &code, strictConversion)) {
      safe += formatv("<{0:X-2}>", unsigned(*start));
      next = start + 1;
    } else if (code == '\t' || code == '\n') {
      safe.append(code == '\t' ? 4 : 1, ' ');
    } else if (sys::unicode::isPrintable(code)) {
      safe.append(start, next);
    } else {
      safe += formatv("<U+{0:X-4}>", code);
    }
  }
  return safe;
}

unsigned getWidth(StringRef text) {
  return std::max(0, sys::unicode::columnWidthUTF8(text));
}

std::string excerpt(StringRef text, size_t begin, size_t limit) {
  auto toCharacterStart = [&](size_t offset) {
    offset = std::min(offset, text.size());
    size_t floor = offset - std::min<size_t>(offset, 3);
    while (offset > floor && offset < text.size() &&
           (text[offset] & 0xC0) == 0x80)
      --offset;
    return offset;
  };
  size_t from = toCharacterStart(begin), to = toCharacterStart(begin + limit);
  return (from ? "..." : "") + neutralize(text.slice(from, to)) +
         (to < text.size() ? "..." : "");
}

std::string countOf(uint64_t count, StringRef noun) {
  return formatv("{0} {1}{2}", count, noun, count == 1 ? "" : "s");
}

void setColor(Color color) {
  bool allowed = color == Color::Auto &&
                 sys::Process::GetEnv("NO_COLOR").value_or("").empty() &&
                 sys::Process::GetEnv("TERM") != "dumb";
  hasColor[int(Stream::Out)] =
      color == Color::Always || (allowed && outs().is_displayed());
  hasColor[int(Stream::Err)] =
      color == Color::Always || (allowed && errs().is_displayed());
}

Painter::Painter(Stream stream) : colored(hasColor[int(stream)]) {}

std::string Painter::operator()(Ink ink, const Twine &text) const {
  static constexpr const char *codes[] = {"1", "31", "32", "33", "34", "36"};
  if (!colored)
    return text.str();
  return (Twine("\x1b[") + codes[int(ink)] + "m" + text + "\x1b[0m").str();
}

std::string Painter::diff(StringRef diff) const {
  if (!colored)
    return diff.str();
  std::string painted;
  while (!diff.empty()) {
    StringRef line;
    std::tie(line, diff) = diff.split('\n');
    std::string safe = neutralize(line.rtrim('\r'));
    size_t kind = StringRef("-+@").find(safe.c_str()[0]);
    constexpr Ink inks[] = {Ink::Red, Ink::Green, Ink::Cyan};
    painted += (kind < 3 ? (*this)(inks[kind], safe) : safe) + "\n";
  }
  return painted;
}

static std::string formatLine(Ink ink, StringRef label, const Twine &message) {
  return Painter(Stream::Err)(ink, label) + " " + neutralize(message.str()) +
         "\n";
}

std::string formatError(const Twine &message) {
  return formatLine(Ink::Red, "error:", message);
}
std::string formatNote(const Twine &message) {
  return formatLine(Ink::Cyan, "note:", message);
}
void printError(const Twine &message) { errs() << formatError(message); }
void printNote(const Twine &message) { errs() << formatNote(message); }

Progress::~Progress() {
  if (lastShown)
    errs() << clearLine;
}

void Progress::show(size_t done) {
  Clock::time_point now = Clock::now();
  if (now < (lastShown ? *lastShown + 100ms : start + 500ms) ||
      !errs().is_displayed())
    return;
  lastShown = now;
  errs() << formatv("{0}{1} of {2} done, {3} s", clearLine, done,
                    countOf(total, "file"), (now - start) / 1s)
                .str();
}

} // namespace tlsp::cli
