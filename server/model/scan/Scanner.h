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
  };

  /// Scans the text in `range` as statements of `body`, which starts at
  /// `origin` and is left as it is. Stops before a statement for whose start
  /// `stop` holds.
  Result scan(Body &body, Offset origin, Range range,
              llvm::function_ref<bool(Offset)> stop = nullptr);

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
  bool inDump = false;
  /// The names of the statements being scanned, innermost last.
  llvm::SmallVector<Name, 32> names;
};

} // namespace tlsp

#endif
