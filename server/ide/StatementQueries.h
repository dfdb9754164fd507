// Ways to read the statements of a document, which several features share.

#ifndef TENSOR_LSP_SERVER_IDE_STATEMENTQUERIES_H
#define TENSOR_LSP_SERVER_IDE_STATEMENTQUERIES_H

#include "server/model/Document.h"
#include "server/syntax/Brackets.h"

namespace tlsp {

/// Visits the statements that touch `range`, parents first, in time that
/// follows their number.
void walkRange(const Document &document, Range range,
               llvm::function_ref<void(Statement &)> visit);

/// The parts of a statement outside its bodies. They hold the bodies' braces.
llvm::SmallVector<Range, 2> getOwnRanges(const Statement &statement);
/// The tokens of those parts without comments, up to a few thousand.
std::vector<Token> getOwnTokens(const Document &document,
                                const Statement &statement);
/// A statement's text on one line, up to its first body; cut short if long.
std::string getHeadline(const Document &document, const Statement &statement);

/// The statement at `offset`, or else the first that starts later on its line.
Statement &findStatementOnLine(const Document &document, Offset offset);
/// The op statement there or around it; null if there is none.
Statement *findOpOnLine(const Document &document, Offset offset);

/// The lines that `range` touches, with the last line break.
Range toWholeLines(llvm::StringRef text, Range range);

llvm::StringRef getText(const Document &document, NameRef name);
/// Its definition. A name that is local to one statement's own text is defined
/// by its first mention there.
NameRef resolveName(const Document &document, NameRef name);
/// The name's range without the `#1` of `%x#1`.
Range getStemRange(const Document &document, NameRef name);

/// The symbol that the statement defines, if any.
NameRef getSymbol(Statement &statement);
/// Its name without the sigil and quotes; empty if there is none.
std::string getSymbolName(const Document &document, Statement &statement);
/// True for the functions of unknown dialects too.
bool isFunction(const Document &document, Statement &statement);
/// The function that is or holds `statement`; null if there is none.
Statement *findFunction(const Document &document, Statement &statement);
/// Such as "@f", "%d = tensor.dim" or "func.return".
std::string describe(const Document &document, Statement &statement);

} // namespace tlsp

#endif
