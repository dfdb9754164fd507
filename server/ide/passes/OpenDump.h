// The dump that a document is, or is a file of, and the story of an op in it.

#ifndef TENSOR_LSP_SERVER_IDE_PASSES_OPENDUMP_H
#define TENSOR_LSP_SERVER_IDE_PASSES_OPENDUMP_H

#include "server/dump/Dump.h"
#include "server/ide/hover/Hover.h"
#include "server/ide/preview/PassPreview.h"

namespace tlsp {

bool isDump(const Document &document);

/// It is good for one version of the text. Its own functions take offsets of
/// the document, and those of `Dump` offsets of the whole dump.
class OpenDump : public Dump {
public:
  /// Null if the document is no dump. `path` is empty if it is no file.
  static std::unique_ptr<OpenDump> open(const Linter &linter,
                                        llvm::StringRef path);
  OpenDump(const Document &document, llvm::StringRef path, DumpTree tree);

  unsigned findOwnSection(Offset offset) const {
    return findSection(own.begin + offset);
  }
  /// What the section at `offset` changes, for its lens.
  std::string summarizeAt(Offset offset);
  /// The diff of the section at `offset`.
  llvm::Expected<PassPreview> previewSection(Offset offset);

  /// A sentence for each pass that brings in, changes or removes the op on the
  /// line of `offset`. There are none if no op is there.
  std::vector<std::string> describeHistory(Offset offset, Markup markup);
  /// Adds them for the op or the result under the cursor.
  void addHistory(std::optional<Hover> &hover, Offset offset, Markup markup);

  struct Jump {
    Place place;
    std::string message;
  };
  /// To that op in the nearest later or earlier section that changes it.
  llvm::Expected<Jump> follow(Offset offset, bool isForward);

private:
  struct History {
    /// Those that change the op, oldest first. One is uncertain if any match
    /// on the way to it is.
    std::vector<OpStep> steps;
    /// Where the op is when it is first or last seen.
    Offset end;
    bool isCertain = true;
  };

  std::optional<Offset> findOp(Offset offset) const;
  History trace(Offset op, bool isForward, size_t maxSteps = SIZE_MAX);
  std::optional<std::string> findResultTypes(Offset op) const;
  std::string describePlace(Offset offset, Markup markup);
  std::string describeStep(const OpStep &step, Markup markup);

  const Document &document;
  /// The document's part of the dump.
  Range own;
  /// Why the other files of its tree are missing.
  std::string failure;
};

} // namespace tlsp

#endif
