#ifndef TENSOR_LSP_SERVER_EDIT_PLAN_OPTEXT_H
#define TENSOR_LSP_SERVER_EDIT_PLAN_OPTEXT_H

#include "server/model/Statement.h"
#include "llvm/Support/Error.h"

namespace tlsp {

class Aliases;
class Document;
class Draft;
class DraftNames;
class Precedents;
struct Item;

/// How to write a statement's own text, which is all but its bodies.
struct OpText {
  /// A pair of braces that holds one of the op's regions.
  struct Hole {
    mlir::Region *region;
    /// The author's body, if these are its braces. Otherwise they are in the
    /// text of an edit, and the region replaces the byte at `offset` in that.
    Body *body = nullptr;
    unsigned edit = 0, offset = 0;
    /// Whether the op's own syntax names the entry block's arguments.
    bool namesArguments = false;
    mlir::Operation *implicitTerminator = nullptr;
  };

  /// Of the source's text, or of an empty one for an item without a source.
  std::vector<TextEdit> edits;
  std::vector<Hole> holes;
  /// Owns the implicit terminators.
  std::shared_ptr<const Prototype> prototype;
};

/// What writing the statements of one draft draws on.
struct OpTextContext {
  const Document &document;
  const Draft &draft;
  DraftNames &names;
  Aliases &aliases;
  /// How the printer says what the statements of one prototype and variant say.
  using Printings =
      llvm::DenseMap<std::pair<const Prototype *, uint64_t>, std::string>;
  Printings &printings;
  Precedents &precedents;
};

/// For an op or a label. The error says why it cannot be written.
llvm::Expected<OpText> writeOpText(const OpTextContext &context,
                                   const Item &item);

OpText writeLabel(const OpTextContext &context, const Item &item);

/// The source's own text with the op's names, which is all that it needs if the
/// two have the same head. Nothing if their regions differ too.
std::optional<OpText> renameOpText(const OpTextContext &context,
                                   const Item &item);

/// The name to write for an op that is of its source's kind. `call` is
/// `func.call` once it leaves the function's own body.
llvm::StringRef getOpSpelling(const OpTextContext &context, const Item &item);

/// Adds the edits that give the op's results their names.
void writeResults(const OpTextContext &context, const Item &item,
                  OpText &opText);

} // namespace tlsp

#endif
