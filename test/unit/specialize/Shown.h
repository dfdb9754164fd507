#ifndef TENSOR_LSP_TEST_UNIT_SPECIALIZE_SHOWN_H
#define TENSOR_LSP_TEST_UNIT_SPECIALIZE_SHOWN_H

#include "test/unit/ide/Opened.h"

namespace tlsp {

/// The edited text, with the notes behind it.
inline std::string show(const Opened &file, std::vector<TextEdit> edits,
                        llvm::ArrayRef<Note> notes) {
  std::string shown = file.apply(std::move(edits));
  for (const Note &note : notes)
    shown += "\nnote: " + note.message;
  return shown;
}

} // namespace tlsp

#endif
