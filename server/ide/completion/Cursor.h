#ifndef TENSOR_LSP_SERVER_IDE_COMPLETION_CURSOR_H
#define TENSOR_LSP_SERVER_IDE_COMPLETION_CURSOR_H

#include "server/model/Document.h"
#include "server/syntax/Lexer.h"

namespace tlsp {

/// What is being typed at an offset.
struct Cursor {
  /// The word under the cursor with its sigil; empty between words.
  Range word;
  /// The part of the word before the cursor.
  llvm::StringRef typed;
  /// The body that the cursor is in.
  Body *body = nullptr;
  /// The statement that the word is in or would continue; null if the word
  /// starts a new one.
  Statement *statement = nullptr;
  /// That statement's own tokens before the word.
  std::vector<Token> before;
  bool inComment = false, inString = false;
  /// Only a comment follows on the line.
  bool endsLine = false;
  /// Only that follows, or what an editor closes by itself.
  bool endsTyping = false;

  /// Only result names come before the word.
  bool startsStatement() const;
  bool isAtOpName() const;
};

Cursor readCursor(const Document &document, Offset offset);

/// Whether the word is a name that its statement defines, so that no name in
/// scope would do.
bool definesName(const Document &document, const Cursor &cursor);

} // namespace tlsp

#endif
