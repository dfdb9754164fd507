// The one place that converts between byte offsets and lines and columns.

#ifndef TENSOR_LSP_SERVER_SYNTAX_LINEINDEX_H
#define TENSOR_LSP_SERVER_SYNTAX_LINEINDEX_H

#include "server/syntax/Range.h"
#include <vector>

namespace tlsp {

/// What a column counts. A byte that is not valid UTF-8 counts as one in each.
enum class Encoding : uint8_t { Utf8, Utf16, Utf32 };

/// Both count from 0.
struct Position {
  uint32_t line = 0, column = 0;

  auto operator<=>(const Position &) const = default;
};

/// A line ends with LF, CRLF or a lone CR. The caller keeps the text alive.
class LineIndex {
public:
  /// A byte order mark takes a column if an editor sent it, and none in a file.
  enum class Bom : uint8_t { Counts, Hidden };

  explicit LineIndex(llvm::StringRef text = {}, Bom bom = Bom::Hidden);

  /// Reads only the changed bytes. The old text need not exist any more.
  void update(llvm::StringRef newText, Change change);

  llvm::StringRef getText() const { return text; }
  /// At least 1: a final line break starts an empty last line.
  uint32_t getLineCount() const { return starts.size(); }
  uint32_t getLine(Offset offset) const;
  /// Without the line break. Empty, at the end, for a line past the last.
  Range getLineRange(uint32_t line) const;
  Range widenToLines(Range range) const {
    return {getLineRange(getLine(range.begin)).begin,
            getLineRange(getLine(range.end)).end};
  }

  /// An offset inside a character or a line break stands for its start.
  Position getPosition(Offset offset, Encoding encoding) const;
  /// A position past the end of its line, or of the text, stands for that end,
  /// and one inside a character for its start.
  Offset getOffset(Position position, Encoding encoding) const;

private:
  llvm::StringRef text;
  Bom bom;
  std::vector<Offset> starts;
  /// For each line: it is known to be ASCII, so its columns are bytes.
  std::vector<uint8_t> ascii;
};

} // namespace tlsp

#endif
