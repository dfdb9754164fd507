#ifndef TENSOR_LSP_TEST_UNIT_EDIT_REWRITING_H
#define TENSOR_LSP_TEST_UNIT_EDIT_REWRITING_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "server/edit/EditBuilder.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include "llvm/ADT/StringExtras.h"
#include <gtest/gtest.h>

namespace tlsp {

inline Canonicalizer &getTestCanonicalizer() {
  static auto *canonicalizer = new Canonicalizer(getTestWorkspace().context);
  return *canonicalizer;
}

/// The text with the draft's checked edits, or else the error.
inline std::string writeDraft(Document &document, const Draft &draft) {
  auto edits = buildEdits(document, draft);
  if (!edits)
    return llvm::toString(edits.takeError());
  std::string text = applyEdits(document.getText(), *edits);
  if (llvm::Error error = checkEdits(document, *edits, &draft))
    return llvm::toString(std::move(error)) + "\n" + text;
  return text;
}

/// Canonicalizes the last unit, or in an excerpt of it the op at the cursor.
inline std::string canonicalize(llvm::StringRef markedText) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  Statement &unit = *document.getUnits().back();
  SoundView view(document, unit);
  CanonicalizeOptions options;
  mlir::Operation *focus = nullptr;
  if (!marked.cursors.empty()) {
    focus = document.getStatementAt(marked.cursors[0]).op;
    options.focus = focus;
    options.allow = [&](const Rewrite &rewrite) {
      return rewrite.origin == focus;
    };
  }
  return writeDraft(document,
                    getTestCanonicalizer().run(unit.op, options).draft);
}

/// Lines that start with `-` are only in the text before, and those with `+`
/// only in the text after. Canonicalizing again must change nothing.
inline void checkChange(llvm::StringRef diff) {
  std::string before, after;
  for (llvm::StringRef line : llvm::split(diff, '\n')) {
    bool isOld = line.consume_front("-");
    bool isNew = !isOld && line.consume_front("+");
    std::string text = (isOld || isNew ? " " : "") + line.str() + "\n";
    before += isNew ? "" : text;
    after += isOld ? "" : text;
  }
  after = Marked(after).text;
  EXPECT_EQ(canonicalize(before), after);
  if (Marked(before).cursors.empty())
    EXPECT_EQ(canonicalize(after), after);
}

} // namespace tlsp

#endif
