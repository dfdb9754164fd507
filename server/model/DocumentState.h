// What the parts of the model share. An update goes: rescan (Update), parse and
// instantiate (Assembler), resolve names (Linker), verify (Verifier).

#ifndef TENSOR_LSP_SERVER_MODEL_DOCUMENTSTATE_H
#define TENSOR_LSP_SERVER_MODEL_DOCUMENTSTATE_H

#include "mlir/IR/SymbolTable.h"
#include "server/model/Document.h"
#include "server/model/parse/StatementParser.h"
#include "server/model/scan/Scanner.h"
#include "server/model/verify/UncheckedCounts.h"
#include "server/syntax/Directives.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

using StatementSet = llvm::DenseSet<Statement *>;

struct SectionState {
  bool isDump = false;
  bool balanced = true;
  /// Whether no statement outside `unclosed` is untidy; see `Scanner::Result`.
  bool isTidy = false;
  /// If it is tidy but not balanced: the statements around the brace that is
  /// not closed, from the section's start.
  Range unclosed;
  /// The first definition of each.
  llvm::DenseMap<uint64_t, Statement *> aliases;
};

/// What is wrong with a statement's names, or not known about them.
struct LinkFaults {
  /// The first in the text, but for the following.
  std::optional<Problem> problem;
  /// The uses of values that nothing defines.
  llvm::SmallVector<Range, 1> undefined;
  Doubt doubt = Doubt::None;
};

/// The work that an edit leaves to do.
struct Pending {
  /// New statements, with all inside them.
  std::vector<Statement *> fresh;
  StatementSet relink, recheck;
  /// Stand-ins whose values gained or lost a use.
  StatementSet retype;
  llvm::DenseSet<uint64_t> changedSymbols;
};

struct Document::State {
  State(Workspace &workspace, llvm::StringRef text)
      : workspace(workspace), text(text), directives(text),
        splitRule(text, directives) {}

  Workspace &workspace;
  llvm::StringRef text;
  Directives directives;
  SplitRule splitRule;
  /// Whether a marker stands inside braces, and so does not split.
  bool passesOverMarker = false;
  Statements sections;
  llvm::DenseMap<const Statement *, SectionState> sectionStates;
  uint32_t revision = 1;

  /// Their ranges count from the statement's start.
  llvm::DenseMap<Statement *, Problem> parseProblems;
  /// These two are redone on every update, which keeps their ranges right. A
  /// problem without a message is a doubt that any edit may end.
  llvm::DenseMap<Statement *, LinkFaults> linkProblems;
  llvm::DenseMap<Statement *, Problem> verifyProblems;

  /// Parsed with an earlier value of an alias; see AliasUsers.h.
  StatementSet stale;
  size_t renewalBytes = SIZE_MAX;

  /// The statements that define or use a symbol.
  StatementSet symbolic;
  /// Those whose prototypes have identities.
  StatementSet identifying;
  UncheckedCounts unchecked;

  // Caches, dropped when an edit could change them.
  std::optional<mlir::SymbolTableCollection> symbolTables{std::in_place};
  llvm::DenseMap<Body *, llvm::DenseMap<uint64_t, NameRef>> symbolNames;
  llvm::DenseMap<uint64_t, llvm::SmallVector<Statement *, 1>> symbolMentions;
  llvm::DenseMap<Statement *, std::vector<Statement *>> needingStandIns;
  std::vector<Statement *> units;

  /// The scopes of the living `SoundView`s.
  llvm::SmallVector<Statement *> viewed;

  OpNames &getOpNames() const { return workspace.parser->getOpNames(); }
  Scanner makeScanner(llvm::StringRef source) const {
    return {source, getOpNames(), workspace.maxNesting};
  }
  llvm::StringRef getText(const Statement &statement) const {
    return statement.getRange().in(text);
  }
  /// The index of the section that holds `offset`.
  size_t findSection(Offset offset) const {
    auto isBegun = [&](auto &section) {
      return section->range.begin <= offset;
    };
    return llvm::partition_point(sections, isBegun) - sections.begin() - 1;
  }
  Statement *findAlias(Statement &user, uint64_t id) const {
    return sectionStates.find(&user.getSection())->second.aliases.lookup(id);
  }
  /// An alias must come before its use, but for one in a trailing location.
  Statement *findEarlierAlias(Statement &user, uint64_t id) const {
    Statement *alias = findAlias(user, id);
    return alias && alias->getBegin() < user.getBegin() ? alias : nullptr;
  }
  /// Whether the user's tool may read all sections as one.
  bool mayBeOneChunk() const {
    return splitRule.isGuess && sections.size() > 1 &&
           !sectionStates.find(sections.back().get())->second.isDump;
  }
  /// Marks the statement and all around it as changed.
  void touch(Statement *statement) const {
    for (; statement; statement = statement->getParent())
      statement->revision = revision;
  }
};

} // namespace tlsp

#endif
