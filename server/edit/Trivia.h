// The white space and comments around statements.

#ifndef TENSOR_LSP_SERVER_EDIT_TRIVIA_H
#define TENSOR_LSP_SERVER_EDIT_TRIVIA_H

#include "server/syntax/Range.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace tlsp {

/// `offset`, moved over the spaces and tabs after it, or before it.
Offset skipBlanks(llvm::StringRef text, Offset offset);
Offset skipBlanksBack(llvm::StringRef text, Offset offset);
/// `offset`, moved over one line break if there is one.
Offset skipLineBreak(llvm::StringRef text, Offset offset);

/// Whether there are only blanks between `offset` and the end of its line.
bool endsLine(llvm::StringRef text, Offset offset);
bool followsBlankLine(llvm::StringRef text, Offset offset);

/// The comment that follows `offset` on its line; empty if none does.
Range findTrailingComment(llvm::StringRef text, Offset offset);
/// From the first of the comment lines just above `offset` up to `offset`.
/// None starts before `limit`.
Range findLeadingComments(llvm::StringRef text, Offset offset, Offset limit);
/// The end of the line of `offset`, or of the last of the comments below it
/// that point up at it.
Offset findEndOfRemarks(llvm::StringRef text, Offset offset);

/// Whether one of these comments is a suppression or an expectation that
/// applies to the op below it.
bool pointsDown(llvm::StringRef comments);

void forEachComment(llvm::StringRef text, Range range,
                    llvm::function_ref<void(Range)> visit);

/// Swaps `from` for `to` at the start of each line but the first.
std::string reindent(llvm::StringRef text, llvm::StringRef from,
                     llvm::StringRef to);

} // namespace tlsp

#endif
