#ifndef TENSOR_LSP_SERVER_LSP_FRONT_EDITEDTEXT_H
#define TENSOR_LSP_SERVER_LSP_FRONT_EDITEDTEXT_H

#include "server/lsp/protocol/Message.h"

namespace tlsp {

/// The front's text of a document, in step with the editor's.
class EditedText {
public:
  /// Takes over the packet's memory if it is large. `text` is a piece of it.
  EditedText(llvm::StringRef text, Packet *packet, Encoding encoding);

  struct Applied {
    size_t count = 0;
    /// Covers them all.
    Change change;
    /// The text has outgrown its buffer, and is in one that no worker has.
    bool moved = false;
  };
  /// Applies the first of `changes`, and as many more as are best parsed again
  /// together with it.
  Applied apply(llvm::ArrayRef<ContentChange> changes);

  llvm::StringRef getText() const { return buffer->getText(); }

  std::unique_ptr<TextBuffer> buffer;
  LineIndex lines;

private:
  Range resolve(const ContentChange &change) const;
  TextEdit joinDescending(llvm::ArrayRef<ContentChange> &changes) const;
  void replace(Range range, llvm::StringRef text, Applied &applied);

  Encoding encoding;
};

} // namespace tlsp

#endif
