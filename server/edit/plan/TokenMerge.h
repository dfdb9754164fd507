// Carries a change between two printings of an op over to the author's text of
// it. What the author spelt differently from the printer (an alias, `0.5`, the
// order of a dictionary, a default written out) survives wherever the two
// printings agree, so nothing here needs to know what the text means.

#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_TOKENMERGE_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_TOKENMERGE_H

#include "server/syntax/Lexer.h"
#include <vector>

namespace tlsp {

/// Stands for a body with its braces. Unlike `{}`, it scans as one.
inline constexpr llvm::StringLiteral bodyMark = "{^}";

/// Edits of `written`, sorted and not overlapping. `before` is how the printer
/// says what `written` says, with any names for values and blocks; `after` is
/// how it says what is wanted. The result may be nonsense, so parse it.
///
/// If `before` is `written`, the result has exactly the tokens of `after`, but
/// for the order of dictionaries. No edit splits a comment or a `bodyMark`.
std::vector<TextEdit> mergeTokens(llvm::StringRef written,
                                  llvm::StringRef before,
                                  llvm::StringRef after);

/// Moves `lexer`, which has just given `opening`, past the matching bracket,
/// and returns the offset it got to.
Offset skipBrackets(Lexer &lexer, const Token &opening);

} // namespace tlsp

#endif
