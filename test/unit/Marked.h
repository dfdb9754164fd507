#ifndef TENSOR_LSP_TEST_UNIT_MARKED_H
#define TENSOR_LSP_TEST_UNIT_MARKED_H

#include "server/syntax/Range.h"
#include <ostream>
#include <vector>

namespace tlsp {

/// A text in which `«…»` marks a range and `¦` a cursor.
struct Marked {
  explicit Marked(llvm::StringRef marked) {
    std::vector<size_t> open;
    while (!marked.empty()) {
      Offset here = text.size();
      if (marked.consume_front("«")) {
        open.push_back(ranges.size());
        ranges.push_back({here, here});
      } else if (marked.consume_front("»")) {
        ranges[open.back()].end = here;
        open.pop_back();
      } else if (marked.consume_front("¦")) {
        cursors.push_back(here);
      } else {
        text += marked.front();
        marked = marked.drop_front();
      }
    }
  }

  std::string text;
  std::vector<Range> ranges;
  std::vector<Offset> cursors;
};

inline std::ostream &operator<<(std::ostream &stream, Range range) {
  return stream << range.begin << ".." << range.end;
}

} // namespace tlsp

#endif
