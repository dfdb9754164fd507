#include "server/dump/DumpIndex.h"
#include "server/syntax/Sections.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/xxhash.h"
#include <deque>

using namespace tlsp;
using llvm::StringRef;

namespace {
/// Sorted hashes, to tell apart ops of one name, such as nameless modules.
using Sketch = std::vector<uint64_t>;

/// One print of an op that a pass can run on.
struct Part {
  unsigned section, indent;
  Range range;
  OpHead head;
  std::vector<Part *> children;
  /// The section of its own that the op has next, if it does.
  Part *reprint = nullptr;
  /// The pass of the op's first section.
  StringRef firstPass;
  /// Whether the op around it has been printed.
  bool hasParent = false;
  /// Whether a later section prints the op.
  bool isOutdated = false;
  std::optional<Sketch> symbols, lines;
};

class Indexer {
public:
  Indexer(StringRef text, std::vector<DumpSection> &sections)
      : text(text), sections(sections) {
    for (const DumpSection &section : sections)
      rootNames.insert(section.head.name);
  }

  void link(unsigned index);

private:
  Part &findParts(unsigned section);
  const Sketch &getSketch(Part &part, bool ofSymbols);
  Part *findEarlier(Part &root);
  void addLatest(Part &part, int indent, std::vector<Piece> &pieces);
  void pairOrphans(Part &root, DumpSection &section);

  StringRef text;
  std::vector<DumpSection> &sections;
  llvm::DenseSet<StringRef> rootNames;
  std::deque<Part> parts;
  /// By symbol, oldest first.
  llvm::DenseMap<StringRef, std::vector<Part *>> known;
};
} // namespace

static bool continuesOp(StringRef code) {
  return code.starts_with("}") || code.starts_with("^");
}

Part &Indexer::findParts(unsigned section) {
  constexpr size_t maxDepth = 64;
  Range range = sections[section].op;
  Part &root =
      parts.emplace_back(Part{section, 0, range, sections[section].head});
  std::vector<Part *> open{&root};
  Offset at = range.begin;
  // With sections of one kind of op, there is nothing to find in a function.
  if (rootNames.size() == 1 && root.head.name.ends_with("func"))
    return root;
  for (takeLine(text, at); at < range.end;) {
    Range line = takeLine(text, at);
    unsigned indent = countIndent(line.in(text));
    StringRef code = line.in(text).drop_front(indent);
    if (code.empty())
      continue;
    for (; open.size() > 1 && open.back()->indent >= indent + continuesOp(code);
         open.pop_back())
      open.back()->range.end = line.begin;
    if (code.starts_with("%") || open.size() > maxDepth)
      continue;
    OpHead head = readOpHead(code);
    if (head.name.empty() ||
        (!rootNames.contains(head.name) && !head.name.ends_with("func")))
      continue;
    Part &part = parts.emplace_back(
        Part{section, indent, {line.begin, range.end}, head});
    part.hasParent = true;
    open.back()->children.push_back(&part);
    open.push_back(&part);
  }
  return root;
}

const Sketch &Indexer::getSketch(Part &part, bool ofSymbols) {
  std::optional<Sketch> &sketch = ofSymbols ? part.symbols : part.lines;
  if (sketch)
    return *sketch;
  sketch.emplace();
  for (Offset at = part.range.begin; at < part.range.end;) {
    StringRef code = takeLine(text, at).in(text).ltrim();
    if (ofSymbols)
      code = code.starts_with("%") ? "" : readOpHead(code).symbol;
    if (!code.empty())
      sketch->push_back(llvm::xxh3_64bits(code.split(" loc(").first));
  }
  llvm::sort(*sketch);
  sketch->erase(llvm::unique(*sketch), sketch->end());
  return *sketch;
}

/// From 0, with nothing in common, to 1.
static double measureLikeness(const Sketch &left, const Sketch &right) {
  if (left.size() > right.size())
    return measureLikeness(right, left);
  size_t shared = llvm::count_if(
      left, [&](uint64_t hash) { return llvm::binary_search(right, hash); });
  return right.empty() ? 1
                       : double(shared) / (left.size() + right.size() - shared);
}

Part *Indexer::findEarlier(Part &root) {
  constexpr size_t maxCandidates = 1000;
  std::vector<Part *> &namesakes = known[root.head.symbol];
  std::vector<Part *> best;
  while (!namesakes.empty() && namesakes.back()->isOutdated)
    namesakes.pop_back();
  for (Part *part :
       llvm::reverse(llvm::ArrayRef(namesakes).take_back(maxCandidates)))
    if (!part->isOutdated && part->head.name == root.head.name)
      best.push_back(part);
  for (bool ofSymbols : {true, false}) {
    if (best.size() < 2)
      break;
    double most = 0;
    for (Part *part : std::exchange(best, {})) {
      double likeness = measureLikeness(getSketch(root, ofSymbols),
                                        getSketch(*part, ofSymbols));
      if (likeness > most)
        best.clear();
      if (likeness >= most)
        best.push_back(part);
      most = std::max(most, likeness);
    }
  }
  // The pipeline starts anew on another module, as for each chunk of a test.
  if (best.empty() ||
      (best[0]->firstPass == sections[root.section].title &&
       measureLikeness(getSketch(root, true), getSketch(*best[0], true)) == 0))
    return nullptr;
  return best[0];
}

/// Adds the op as it was last printed, with each op in it as that was.
void Indexer::addLatest(Part &first, int indent, std::vector<Piece> &pieces) {
  Part *part = &first;
  while (part->reprint)
    part = part->reprint;
  part->isOutdated = true;
  part->symbols = part->lines = std::nullopt;
  int shift = indent - int(part->indent);
  auto add = [&](Range range) {
    if (!pieces.empty() && pieces.back().range.end == range.begin)
      pieces.back().range.end = range.end;
    else if (!range.empty())
      pieces.push_back({range, part->section, shift});
  };
  Offset done = part->range.begin;
  for (Part *child : part->children) {
    add({done, child->range.begin});
    addLatest(*child, child->indent + shift, pieces);
    done = child->range.end;
  }
  add({done, part->range.end});
}

/// In an op's first section, the functions may have had sections of their own.
void Indexer::pairOrphans(Part &root, DumpSection &section) {
  for (Part *child : root.children) {
    std::vector<Part *> &namesakes = known[child->head.symbol];
    auto orphan = llvm::find_if(namesakes, [&](Part *part) {
      return !part->isOutdated && !part->hasParent;
    });
    if (child->head.symbol.empty() || orphan == namesakes.end()) {
      pairOrphans(*child, section);
      continue;
    }
    section.isPartial = true;
    addLatest(**orphan, 0, section.before);
    section.after.push_back({child->range, root.section, -int(child->indent)});
  }
}

void Indexer::link(unsigned index) {
  DumpSection &section = sections[index];
  if (section.op.empty())
    return;
  size_t firstPart = parts.size();
  Part &root = findParts(index);
  root.firstPass = section.title;
  if (Part *earlier = findEarlier(root)) {
    addLatest(*earlier, 0, section.before);
    section.after = {{section.op, index}};
    earlier->reprint = &root;
    root.hasParent = earlier->hasParent;
    root.firstPass = earlier->firstPass;
  } else {
    pairOrphans(root, section);
  }
  for (const Piece &piece : section.before) {
    section.previous = std::max(section.previous, piece.section);
    sections[piece.section].successors.push_back({piece.range, index});
  }
  for (Part &part : llvm::drop_begin(parts, firstPart))
    known[part.head.symbol].push_back(&part);
}

/// Passes over aliases, and over what else a compiler may write to its log.
static void findOp(StringRef text, DumpSection &section) {
  for (Offset at = section.headerLine.end; at < section.range.end;) {
    Range range = takeLine(text, at);
    StringRef line = range.in(text);
    bool isIndented = countIndent(line) > 0;
    if (!section.op.empty() &&
        (line.empty() || isIndented || continuesOp(line))) {
      if (!line.empty())
        section.op.end = std::min(at, section.range.end);
      continue;
    }
    OpHead head = isIndented ? OpHead() : readOpHead(line);
    bool isOp = !head.name.empty() && !line.split(' ').first.ends_with(":") &&
                (!head.symbol.empty() || line.contains('{'));
    if (section.op.empty() && isOp) {
      section.head = head;
      section.op = {range.begin, range.begin};
    } else if (!section.op.empty() && !line.starts_with("//") &&
               (!isOp || section.op.end != range.begin)) {
      return;
    }
    if (isOp)
      section.op.end = std::min(at, section.range.end);
  }
}

/// Whether the op opens a region that it does not close.
static bool lacksEnd(StringRef op) {
  op = op.rtrim();
  return op.split('\n').first.rtrim().ends_with("{") &&
         !op.substr(op.rfind('\n') + 1).starts_with("}");
}

/// The inliner canonicalizes each function as it goes. Those sections follow
/// its "Before" section, and lead its "After" one.
static void markInliner(std::vector<DumpSection> &sections, unsigned inliner) {
  int step = sections[inliner].header.isBefore ? 1 : -1;
  for (unsigned index = inliner + step; index < sections.size();
       index += step) {
    DumpSection &section = sections[index];
    if (!section.header.pass.starts_with_insensitive("canonicalize") ||
        (section.head.name == "module" &&
         !section.title.contains("operation: @")))
      return;
    section.inliner = std::min(section.inliner, inliner);
  }
}

std::vector<DumpSection> tlsp::indexDump(StringRef text) {
  std::vector<DumpSection> sections;
  for (const SectionExtent &extent : findSections(text)) {
    StringRef title = getDumpTitle(extent.marker.in(text));
    if (title.empty())
      continue;
    Offset begin = extent.marker.begin;
    sections.push_back({{begin, findLineEnd(text, begin)},
                        {begin, extent.end},
                        title,
                        PassHeader(title)});
    DumpSection &section = sections.back();
    findOp(text, section);
    section.isCutOff = lacksEnd(section.op.in(text));
    if (section.isCutOff)
      section.op = {};
  }
  for (auto [index, section] : llvm::enumerate(sections))
    if (section.header.pass == "inline" || section.header.pass == "Inliner")
      markInliner(sections, index);
  Indexer indexer(text, sections);
  for (unsigned index = 0; index < sections.size(); ++index)
    indexer.link(index);
  for (DumpSection &section : sections)
    llvm::sort(section.successors,
               [](auto &a, auto &b) { return a.range < b.range; });
  return sections;
}
