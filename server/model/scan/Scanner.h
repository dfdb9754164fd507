#ifndef TENSOR_LSP_SERVER_MODEL_SCAN_SCANNER_H
#define TENSOR_LSP_SERVER_MODEL_SCAN_SCANNER_H

#include "server/model/Statement.h"
#include "server/syntax/Boundaries.h"

namespace tlsp {

using Statements = std::vector<std::unique_ptr<Statement>>;

/// Finds statements, their bodies and their names, in any text. It knows
/// brackets, strings and comments, and nothing of any op's syntax.
class Scanner {
public:
  Scanner(llvm::StringRef text, Vocabulary &vocabulary, unsigned maxNesting)
      : text(text), vocabulary(vocabulary), maxNesting(maxNesting),
        lexer(text) {}

  struct Result {
    Statements statements;
    /// Where the scan ended.
    Offset end;
    /// Whether every brace before that has its match.
    bool balanced;
    /// Whether the body's closing brace stands there.
    bool closed = false;
    /// How many of the statements are not laid out as MLIR prints: with the
    /// lines of each body indented, and its closing brace under its owner. For
    /// the others, braces and indentation tell the same.
    unsigned untidy = 0;
    bool hasStrayBrace = false;
  };

  /// Scans the text in `range` as statements of `body`, which starts at
  /// `origin` and is left as it is. Stops before a statement for whose start
  /// `stop` holds.
  Result scan(Body &body, Offset origin, Range range,
              llvm::function_ref<bool(Offset)> stop = nullptr);

  /// Like `scan`, but ends a body where its indentation does, as `scanSection`
  /// would in a function that lacks a closing brace.
  Result scanByIndentation(Body &body, Offset origin, Range range,
                           llvm::function_ref<bool(Offset)> stop);

  /// Scans all of a section's body. Where braces do not match, indentation
  /// decides, so that the damage stays inside one function.
  Result scanSection(Body &body, Range range, bool isDump);

  /// Whether the brace before `body` still opens a body.
  bool stillOpens(const Body &body, Offset origin);

private:
  /// The body being filled.
  struct Place {
    Body &body;
    Offset origin;
    unsigned depth;
    /// Where its owner starts, if indentation is to be trusted.
    std::optional<Offset> indentedUnder;
    /// Of its owner's line; nothing in a section.
    std::optional<size_t> ownerIndent;
  };
  struct Imbalance {
    bool unclosed = false, stray = false;
  };

  void seek(Range range);
  void advance();
  Surroundings look(llvm::StringRef defaultDialect) {
    return {text, previous, token, lexer, vocabulary, defaultDialect};
  }
  size_t getIndentOf(Offset offset) const {
    return getIndent(text, offset).size();
  }

  bool scanStatements(const Place &place, Statements &statements,
                      llvm::function_ref<bool(Offset)> stop = nullptr);
  void noteIndentation(const Place &place);
  bool endsByIndentation(const Place &place, const Statements &statements);
  bool isStrayBrace(const Place &place, const Statements &statements);
  void scanDump(const Place &place, Statements &statements);
  std::unique_ptr<Statement> scanWithRecovery(const Place &place);
  std::unique_ptr<Statement> scanStatement(const Place &place);
  void scanHead(Statement &statement, Offset begin, const Place &place);
  void scanTail(Statement &statement, Offset begin, const Place &place);
  bool endsStatement(const Statement &statement, Offset begin,
                     llvm::StringRef brackets, const Place &place);
  bool opensBody(const Statement &statement, Offset begin,
                 llvm::StringRef brackets, const Place &place);
  bool canHaveBodies(const Statement &statement, const Place &place) const;
  bool lacksOpeningBrace(Offset begin) const;
  llvm::StringRef getInnerDialect(const Statement &owner, Offset begin,
                                  const Place &place);
  void scanBody(Statement &owner, Offset begin, const Place &place);
  void addName(Offset begin, Name::Role role = Name::Role::Use);

  llvm::StringRef text;
  Vocabulary &vocabulary;
  unsigned maxNesting;

  Lexer lexer;
  Token previous, token;
  Imbalance found;
  /// What a first scan of the section found, during the second.
  Imbalance expected;
  bool inDump = false, trustsIndentation = false;
  /// Whether the statement being scanned is untidy, and how many have been.
  bool isUntidy = false;
  unsigned untidy = 0, topDepth = 0;
  /// The names of the statements being scanned, innermost last.
  llvm::SmallVector<Name, 32> names;
};

/// Whether the statement at `begin` starts as a module does, which is never
/// scanned by its indentation.
bool isModule(llvm::StringRef text, Offset begin);
/// Whether anything but modules is around the statements of `body`.
bool isInFunction(llvm::StringRef text, const Body &body);

} // namespace tlsp

#endif
