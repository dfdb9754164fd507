#include "server/edit/diff/Align.h"
#include "llvm/ADT/STLExtras.h"
#include <unordered_map>

using namespace tlsp;
using llvm::ArrayRef;

/// How many differences one search looks past. Its cost is the square of this.
constexpr int searchDepth = 200;

namespace {
/// Myers' search: for each number of differences, how far along `left` each
/// diagonal gets.
class Search {
public:
  Search(ArrayRef<uint64_t> left, ArrayRef<uint64_t> right)
      : left(left), right(right) {}

  /// Appends the matches, shifted by `base`, and returns how far it got.
  Match run(Match base, std::vector<Match> &matches) {
    int depth = 0;
    while (!extend(depth) && depth < searchDepth)
      ++depth;
    int best = -depth;
    auto progress = [&](int diagonal) {
      return at(depth, diagonal) < 0 ? -1 : 2 * at(depth, diagonal) - diagonal;
    };
    for (int diagonal = -depth; diagonal <= depth; diagonal += 2)
      if (progress(diagonal) > progress(best))
        best = diagonal;
    trace(depth, best, base, matches);
    return {unsigned(at(depth, best)), unsigned(at(depth, best) - best)};
  }

private:
  struct Move {
    int from, start;
  };

  int at(int depth, int diagonal) const {
    if (std::abs(diagonal) > depth)
      return -1;
    return reach[depth * (depth + 1) / 2 + (diagonal + depth) / 2];
  }

  /// The best way onto a diagonal; its start is negative if there is none.
  Move enter(int depth, int diagonal) const {
    if (depth == 0)
      return {0, 0};
    int inserting = at(depth - 1, diagonal + 1);
    if (inserting - diagonal > int(right.size()))
      inserting = -1;
    int deleting = at(depth - 1, diagonal - 1);
    if (deleting >= 0 && deleting < int(left.size()) && deleting >= inserting)
      return {diagonal - 1, deleting + 1};
    return {diagonal + 1, inserting};
  }

  bool extend(int depth) {
    bool done = false;
    int leftSize = left.size(), rightSize = right.size();
    for (int diagonal = -depth; diagonal <= depth; diagonal += 2) {
      int x = enter(depth, diagonal).start;
      while (x >= 0 && x < leftSize && x - diagonal < rightSize &&
             left[x] == right[x - diagonal])
        ++x;
      reach.push_back(x);
      done |= x == leftSize && x - diagonal == rightSize;
    }
    return done;
  }

  void trace(int depth, int diagonal, Match base,
             std::vector<Match> &matches) const {
    size_t first = matches.size();
    for (; depth >= 0; --depth) {
      Move move = enter(depth, diagonal);
      for (int x = at(depth, diagonal) - 1; x >= move.start; --x)
        matches.push_back({base.left + x, base.right + x - diagonal});
      diagonal = move.from;
    }
    std::reverse(matches.begin() + first, matches.end());
  }

  ArrayRef<uint64_t> left, right;
  llvm::SmallVector<int, 128> reach;
};
} // namespace

/// The elements that each side has exactly once, as far as they are in order.
static std::vector<Match> findAnchors(ArrayRef<uint64_t> left,
                                      ArrayRef<uint64_t> right) {
  struct Seen {
    unsigned onLeft = 0, onRight = 0, lastRight = 0;
  };
  std::unordered_map<uint64_t, Seen> seen(left.size());
  for (uint64_t key : left)
    ++seen[key].onLeft;
  for (auto [index, key] : llvm::enumerate(right)) {
    Seen &entry = seen[key];
    ++entry.onRight;
    entry.lastRight = index;
  }
  std::vector<Match> unique;
  for (auto [index, key] : llvm::enumerate(left))
    if (Seen entry = seen[key]; entry.onLeft == 1 && entry.onRight == 1)
      unique.push_back({unsigned(index), entry.lastRight});
  return keepInOrder(unique);
}

std::vector<Match> tlsp::align(ArrayRef<uint64_t> left,
                               ArrayRef<uint64_t> right) {
  std::vector<Match> matches;
  matches.reserve(std::min(left.size(), right.size()));
  Match done{0, 0};
  auto searchUpTo = [&](Match end) {
    while (done.left < end.left && done.right < end.right) {
      Match step = Search(left.slice(done.left, end.left - done.left),
                          right.slice(done.right, end.right - done.right))
                       .run(done, matches);
      done = {done.left + step.left, done.right + step.right};
    }
  };
  if (left.size() + right.size() > 2 * searchDepth) {
    for (Match anchor : findAnchors(left, right)) {
      searchUpTo(anchor);
      matches.push_back(anchor);
      done = {anchor.left + 1, anchor.right + 1};
    }
  }
  searchUpTo({unsigned(left.size()), unsigned(right.size())});
  return matches;
}

std::vector<Match> tlsp::keepInOrder(ArrayRef<Match> matches) {
  if (llvm::is_sorted(matches,
                      [](Match a, Match b) { return a.right < b.right; }))
    return matches;
  // For each length, the run of that length with the lowest end.
  std::vector<unsigned> ends, previous(matches.size());
  for (auto [index, match] : llvm::enumerate(matches)) {
    auto place = llvm::partition_point(
        ends, [&](unsigned end) { return matches[end].right < match.right; });
    previous[index] = place == ends.begin() ? 0 : place[-1];
    if (place == ends.end())
      ends.push_back(index);
    else
      *place = index;
  }
  std::vector<Match> kept(ends.size());
  unsigned index = ends.back();
  for (Match &match : llvm::reverse(kept)) {
    match = matches[index];
    index = previous[index];
  }
  return kept;
}
