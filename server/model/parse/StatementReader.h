#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTREADER_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTREADER_H

#include "server/model/DocumentState.h"

namespace tlsp {

/// A statement up to this size that does not parse without its bodies is tried
/// with them. No op that needs this is large, and a broken function may be.
inline constexpr Offset onePieceLimit = 16384;

/// Decides what a scanned statement is: parsed, foreign or broken.
class StatementReader {
public:
  /// `text` is the statement's own. Its aliases are those that `place` sees.
  StatementReader(Document::State &state, Statement &statement,
                  llvm::StringRef text, Statement &place)
      : state(state), statement(statement), text(text), place(place) {}

  /// Sets the statement's state and prototype. What is wrong, if anything, has
  /// a range that counts from the statement's start.
  std::optional<Problem> read();

  /// After `read`: why a statement without a problem has no prototype.
  Doubt getDoubt() const { return doubt; }
  /// After `read`: where the statement has to be cut in two, or 0.
  Offset getCut() const { return cut; }
  /// After `read`: null unless the prototype is a template.
  Variation *getVariation() { return variation ? &*variation : nullptr; }

private:
  StatementParser::Output parse(const Statement &what, llvm::StringRef text);
  StatementParser::Output parseUpTo(Offset end);
  bool isForeign();
  Range findTokenBefore(Offset end) const;
  std::optional<Problem> readOp();
  std::optional<Problem> checkBrackets();
  std::optional<Problem> checkDialectName();
  std::optional<Problem> checkGenericName();
  std::optional<Problem> checkResults();
  Offset findSecondOp(const StatementParser::Output &output);
  bool parseInOnePiece();
  Offset findCut(bool mayBeResultsAlone = true);
  std::optional<Problem> fail(Range range, const llvm::Twine &message);
  std::optional<Problem> fail(const StatementParser::Output &output);

  Document::State &state;
  Statement &statement;
  llvm::StringRef text;
  Statement &place;
  Offset cut = 0;
  Doubt doubt = Doubt::None;
  std::optional<Variation> variation;
};

} // namespace tlsp

#endif
