// Text for people: colour, and users' bytes made safe to show.

#ifndef TENSOR_LSP_SERVER_CLI_TERMINAL_H
#define TENSOR_LSP_SERVER_CLI_TERMINAL_H

#include "server/cli/Options.h"
#include "llvm/ADT/Twine.h"
#include <chrono>

namespace tlsp::cli {

/// Spells out what a terminal would obey or hide, such as `<U+001B>`, and bytes
/// that are not UTF-8, such as `<E9>`. The result is one line without tabs.
std::string neutralize(llvm::StringRef text);
/// The columns that neutralized text takes.
unsigned getWidth(llvm::StringRef text);
/// About `limit` bytes from `begin` on, with `...` for what is left out.
std::string excerpt(llvm::StringRef text, size_t begin, size_t limit);
/// "1 file", "2 files".
std::string countOf(uint64_t count, llvm::StringRef noun);

enum class Stream : uint8_t { Out, Err };
enum class Ink : uint8_t { Bold, Red, Green, Yellow, Blue, Cyan };

/// Decides for both streams. Workers inherit the decision.
void setColor(Color color);

/// Colours text if it is bound for a stream that has colour.
class Painter {
public:
  explicit Painter(Stream stream);

  std::string operator()(Ink ink, const llvm::Twine &text) const;
  /// A unified diff. Without colour it stays byte for byte, for `patch`.
  std::string diff(llvm::StringRef diff) const;

private:
  bool colored;
};

/// "error: ...", as a line for stderr.
std::string formatError(const llvm::Twine &message);
std::string formatNote(const llvm::Twine &message);
void printError(const llvm::Twine &message);
void printNote(const llvm::Twine &message);

/// A line on stderr that appears only on a terminal, once a run is slow.
class Progress {
public:
  explicit Progress(size_t total) : total(total) {}
  Progress(const Progress &) = delete;
  ~Progress();

  void show(size_t done);

private:
  using Clock = std::chrono::steady_clock;

  size_t total;
  Clock::time_point start = Clock::now();
  std::optional<Clock::time_point> lastShown;
};

} // namespace tlsp::cli

#endif
