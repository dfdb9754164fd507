// What each pass of a dump did. Sections are compared when first asked about.

#ifndef TENSOR_LSP_SERVER_DUMP_DUMP_H
#define TENSOR_LSP_SERVER_DUMP_DUMP_H

#include "server/dump/DumpTree.h"
#include "server/dump/SectionDiff.h"
#include "server/syntax/LineIndex.h"
#include <map>

namespace tlsp {

/// An op in a section, and in what that is compared with.
struct OpStep {
  static constexpr Offset nowhere = UINT32_MAX;
  /// A later one hides an earlier one.
  enum class Kind : uint8_t {
    Same,
    Body,
    Operands,
    Text,
    Type,
    Added,
    Removed
  };

  /// For an op that comes or goes, the other is an op of its location that
  /// goes or comes, if there is one.
  Offset before = nowhere, after = nowhere;
  unsigned section = 0;
  Kind kind = Kind::Same;
  bool isCertain = true;
  Range typeBefore, typeAfter;
};

struct SectionChange {
  /// Unset if there is nothing to compare with, or too little.
  std::optional<bool> changed;
  unsigned added = 0, removed = 0, altered = 0;
  int casts = 0;

  /// "no change", or "12 ops added, 40 removed, 3 casts more".
  std::string describe() const;
};

class Dump {
public:
  /// Of the tree if that has files, or else of `text`, which the caller keeps
  /// alive.
  Dump(llvm::StringRef text, DumpTree tree);
  Dump(const Dump &) = delete;

  /// `noOp` outside all sections.
  unsigned findSection(Offset offset) const;
  /// The section whose header names the pass that made the difference between
  /// this one and what it is compared with; `noOp` if no header does.
  unsigned findCause(unsigned section) const;
  /// Whether that pass is run by the inliner, whose work no section sets apart.
  bool mayHoldInlining(unsigned section) const;

  /// Of an offset of `text`.
  struct Place {
    /// Empty if the dump is one text.
    llvm::StringRef path;
    Position position;
  };
  Place locate(Offset offset);

  /// Quicker than `compare`.
  std::optional<bool> hasChanged(unsigned section);
  SectionChange compare(unsigned section);
  /// The same in words, with the pass if that is not the section's own.
  std::string summarize(unsigned section);
  /// For a section that has something to be compared with.
  DiffSides getSides(unsigned section);

  /// What the section does to the op that starts at this offset, and what the
  /// next one for that op does. Nothing at either end of the dump.
  std::optional<OpStep> stepBack(Offset op);
  std::optional<OpStep> stepForward(Offset op);

  const DumpTree tree;
  const llvm::StringRef text;
  const std::vector<DumpSection> sections;

private:
  using Sides =
      std::pair<std::shared_ptr<SectionIr>, std::shared_ptr<SectionIr>>;

  bool isReprint(const DumpSection &section) const;
  const SectionAliases &getAliases(unsigned section);
  Sides read(unsigned section);
  std::optional<bool> differs(unsigned section, const Sides &sides);
  std::vector<OpStep> findSteps(unsigned section, const Sides &sides,
                                SectionChange &change);
  std::optional<OpStep> findStep(unsigned section, Offset op, bool isBefore);

  std::optional<LineIndex> lines;
  std::map<unsigned, SectionAliases> aliases;
  /// The next section is most often compared with this.
  std::shared_ptr<SectionIr> latest;
  std::map<unsigned, SectionChange> changes;
  std::map<unsigned, std::vector<OpStep>> steps;
};

} // namespace tlsp

#endif
