#ifndef TENSOR_LSP_SERVER_SYNTAX_TEXTBUFFER_H
#define TENSOR_LSP_SERVER_SYNTAX_TEXTBUFFER_H

#include "server/syntax/Range.h"
#include "llvm/ADT/ArrayRef.h"
#include <memory>

namespace tlsp {

/// An editable text in memory that a child process can share. It is held once
/// however many processes read it, and it outlives their crashes.
class TextBuffer {
public:
  /// `size` zero bytes, with room to grow.
  explicit TextBuffer(size_t size);
  explicit TextBuffer(llvm::StringRef text);
  TextBuffer(const TextBuffer &) = delete;
  ~TextBuffer();

  /// It moves with each edit, to the same address in every process.
  llvm::StringRef getText() const { return {bytes.data(), bytes.size()}; }
  llvm::MutableArrayRef<char> getBytes() { return bytes; }
  /// Drops all but `part`, which is a piece of the text.
  void narrow(llvm::StringRef part);

  bool canGrowBy(int64_t growth) const;
  /// Moves the shorter of the parts before and after `range`.
  void replace(Range range, llvm::StringRef text);

  /// Whether processes that are forked from now on get the text. At first not.
  void setInherited(bool inherited);
  /// Keeps this process from damaging the text.
  void makeReadOnly();

private:
  llvm::MutableArrayRef<char> mapping, bytes;
};

/// Gives this process a copy of its own of a buffer's text, at the same
/// address.
void unshareText(llvm::StringRef text);

} // namespace tlsp

#endif
