#ifndef TENSOR_LSP_SERVER_EDIT_EDITBUILDER_H
#define TENSOR_LSP_SERVER_EDIT_EDITBUILDER_H

#include "server/edit/TextEdits.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <memory>
#include <vector>

namespace tlsp {

class Document;
class Draft;

/// The smallest edits, sorted and apart, that make the text say what `draft`
/// says. The draft is of an op of `document`, under a `SoundView` that still
/// lives. Within a block its constants are written where the author
/// had them. Each statement written is parsed again and compared with its op;
/// an error names the one that cannot be written.
llvm::Expected<std::vector<TextEdit>> buildEdits(Document &document,
                                                 const Draft &draft);

/// Builds the edits of many drafts of one version of a document. What it learns
/// of the document is shared, so each costs only as much as its draft.
class EditBuilder {
public:
  explicit EditBuilder(Document &document);
  ~EditBuilder();

  /// See `buildEdits`.
  llvm::Expected<std::vector<TextEdit>> build(const Draft &draft);

private:
  struct State;
  std::unique_ptr<State> state;
};

/// The halves of the last check can run in two processes. That of the text
/// needs no drafts.
enum class Checks { All, OfDrafts, OfText };

/// The last check before edits reach a file or an editor: the edited text has
/// no new error, keeps every comment, holds the IR of the drafts, and passes
/// the checks of MlirCheck.h and TokenCheck.h. It reads all the sections that
/// the edits touch, so check edits together.
llvm::Error checkEdits(Document &document, llvm::ArrayRef<TextEdit> edits,
                       llvm::ArrayRef<const Draft *> drafts,
                       Checks checks = Checks::All);

} // namespace tlsp

#endif
