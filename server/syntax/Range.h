#ifndef TENSOR_LSP_SERVER_SYNTAX_RANGE_H
#define TENSOR_LSP_SERVER_SYNTAX_RANGE_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <string>

namespace tlsp {

/// A count of bytes from the start of the text.
using Offset = uint32_t;

/// The bytes from `begin` up to, but not including, `end`.
struct Range {
  Offset begin = 0, end = 0;

  Offset size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(Offset offset) const { return begin <= offset && offset < end; }
  bool contains(Range other) const {
    return begin <= other.begin && other.end <= end;
  }
  /// Whether they overlap or meet, as a cursor just behind a word does.
  bool touches(Range other) const {
    return begin <= other.end && other.begin <= end;
  }
  Range shifted(int64_t by) const {
    return {Offset(begin + by), Offset(end + by)};
  }
  llvm::StringRef in(llvm::StringRef text) const {
    return text.slice(begin, end);
  }
  auto operator<=>(const Range &) const = default;
};

struct TextEdit {
  Range range;
  std::string text;

  bool operator==(const TextEdit &) const = default;
};

/// What one or more edits did: the bytes `begin..oldEnd` are now
/// `begin..newEnd`.
struct Change {
  Offset begin = 0, oldEnd = 0, newEnd = 0;

  int64_t growth() const { return int64_t(newEnd) - oldEnd; }
};

/// A remark that points elsewhere in the same text.
struct Note {
  Range range;
  std::string message;

  bool operator==(const Note &) const = default;
};

} // namespace tlsp

#endif
