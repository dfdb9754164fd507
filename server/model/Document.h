#ifndef TENSOR_LSP_SERVER_MODEL_DOCUMENT_H
#define TENSOR_LSP_SERVER_MODEL_DOCUMENT_H

#include "dialect/ir/QuickVerifier.h"
#include "server/model/Statement.h"
#include "server/process/Watch.h"
#include "server/syntax/Sections.h"
#include <optional>

namespace tlsp {

class Directives;
class StatementParser;

/// What documents share: the context, and every statement parsed in it so far.
class Workspace {
public:
  Workspace(mlir::MLIRContext &context, Watch &watch);
  ~Workspace();

  mlir::MLIRContext &context;
  Watch &watch;
  const std::unique_ptr<StatementParser> parser;
  QuickVerifier forms;
  /// Regions and brackets that nest deeper are refused.
  unsigned maxNesting = 1000;
  /// How long MLIR may take to parse or verify a statement of ordinary size.
  uint32_t statementMs = 2000;
};

/// Something that MLIR's parser or verifier rejects.
struct Problem {
  enum class Kind { Syntax, Invalid };
  Kind kind;
  Range range;
  std::string message;
  std::vector<Note> notes;
  Statement *statement = nullptr;
  /// What we add to MLIR's words, which `message` ends with.
  std::string advice;
  /// Set if MLIR rejects the text too, but in words that we do not know.
  bool isOurWording = false;
};

/// A text with its statements and their IR, kept in step edit by edit. After
/// any edits it is what opening the final text would give.
///
/// Every op is where its statement is, whatever the errors: a statement that
/// does not parse is a stand-in, and a use of an unknown value has a
/// placeholder. Code that needs valid IR takes a `SoundView` first.
class Document {
public:
  /// The caller keeps `text` alive and unchanged until the next `update`.
  Document(Workspace &workspace, llvm::StringRef text);
  /// For some sections of a file, whose RUN lines may be elsewhere. It is never
  /// updated.
  Document(Workspace &workspace, llvm::StringRef text, const SplitRule &rule);
  ~Document();

  /// The old text need not exist any more.
  void update(llvm::StringRef newText, Change change);

  Workspace &getWorkspace() const;
  llvm::StringRef getText() const;
  llvm::ArrayRef<std::unique_ptr<Statement>> getSections() const;
  const Directives &getDirectives() const;
  const SplitRule &getSplitRule() const;
  /// "After CSE (cse)" for a section of a pass dump, and otherwise empty.
  llvm::StringRef getDumpTitle(const Statement &section) const;

  /// In the order of the text; one for a statement, and one for each use of a
  /// value that nothing defines.
  std::vector<Problem> getProblems() const;

  /// The statements with one doubt.
  struct Unchecked {
    Doubt doubt;
    /// Set for unknown ops, which are counted by dialect.
    std::string dialect;
    Range first;
    unsigned count;
  };
  /// In the order of their first statements.
  std::vector<Unchecked> getUnchecked() const;

  /// The statements that are analysed one at a time: functions and the like,
  /// or a whole module if it has values of its own. None is inside another, and
  /// none uses a value from outside.
  std::vector<Statement *> getUnits() const;

  /// The innermost statement at `offset`; a section if there is no other.
  Statement &getStatementAt(Offset offset) const;
  /// The name under a cursor at `offset`, or just before it.
  NameRef getNameAt(Offset offset) const;
  /// Null for an op without text, such as an implicit terminator.
  static Statement *getStatement(mlir::Operation *op);
  /// The statement whose op or argument first had this location. Copies and
  /// rebuilt ops inherit it.
  static Statement *getStatement(mlir::Location location);
  /// The op's full name: `func.return` for `return`.
  std::string getFullOpName(const Statement &statement) const;

  /// Where a value, block, symbol or alias is defined. Around a stand-in, this
  /// and the uses are guesses.
  NameRef findDefinition(NameRef name) const;
  /// The uses of a definition, in the order of the text.
  std::vector<NameRef> findUses(NameRef definition) const;
  /// The statements, in any section, that have this symbol in their own text.
  llvm::ArrayRef<Statement *> findMentions(const Name &symbol) const;
  /// What the value or alias `spelling` would mean in `statement`.
  NameRef lookup(Statement &statement, llvm::StringRef spelling) const;
  /// The value that a name defines or uses; null if there is none.
  mlir::Value getValue(NameRef name) const;
  /// Where `value` is named; nowhere for an unnamed one or a placeholder.
  static NameRef getDefinition(mlir::Value value);
  /// How a use spells it, such as `%x` or `%pair#1`; empty if it has no name.
  std::string getSpelling(mlir::Value value) const;
  /// The type of a stand-in's value is known only if a parsed op uses it, or a
  /// function's header gives it. Otherwise it is a guess, or `none`.
  bool isTypeGuessed(mlir::Value value) const;

  /// The alias statements of a section, in order. `prototype->value` is the
  /// value of one that parsed.
  std::vector<Statement *> getAliases(const Statement &section) const;

  struct Parsed {
    std::unique_ptr<Statement> statement;
    std::string error;
  };
  /// Parses the text of one op statement as if it stood in `body`, without
  /// changing the document. On success `statement->prototype` is set, and the
  /// statements in its bodies are scanned but not parsed.
  Parsed parseDetached(llvm::StringRef statementText, Body &body) const;

  struct State;
  State &getState() const { return *state; }

private:
  std::unique_ptr<State> state;
};

/// While this lives, the IR of `scope` verifies: each op that does not is
/// swapped for a stand-in, and `Statement::op` and `Name::value` follow. The
/// document must not be updated meanwhile. Views may nest.
class SoundView {
public:
  SoundView(Document &document, Statement &scope);
  SoundView(const SoundView &) = delete;
  ~SoundView();

  /// Whether a symbol inside the scope is swapped, and with it its users.
  bool hidesSymbol = false;

private:
  struct Swap;
  std::vector<Swap> swaps;
};

} // namespace tlsp

#endif
