// Binds sizes and carries them through a program, as edits to its text.

#ifndef TENSOR_LSP_SERVER_IDE_SPECIALIZE_SPECIALIZE_H
#define TENSOR_LSP_SERVER_IDE_SPECIALIZE_SPECIALIZE_H

#include "dialect/analysis/specialize/BoundProgram.h"
#include "server/fix/EditChain.h"
#include "server/lint/Linter.h"

namespace tlsp {

struct Specialized {
  /// If set, there are no edits.
  std::optional<Note> refusal;
  std::vector<TextEdit> edits;
  /// Which `?` remain and why, and what else the user should know.
  std::vector<Note> notes;
};

/// The function of this name; without one, `@main` or else the only public one.
llvm::Expected<Statement *> findEntry(const Document &document,
                                      llvm::StringRef name);

/// Each of `settings` is `NAME=VALUE`. The error is for one that makes no
/// sense.
llvm::Expected<Specialized> specialize(Linter &linter, Statement &function,
                                       llvm::ArrayRef<std::string> settings);

/// A text that goes through rounds of edits.
class Revised {
public:
  explicit Revised(Linter &original) : original(original) {}

  /// The latest text is read only if this is called.
  Linter &getLinter();
  void apply(llvm::ArrayRef<TextEdit> edits);
  /// From the latest text to the first.
  Note mapBack(Note note) const;
  const std::vector<TextEdit> &getEdits() const { return chain.getEdits(); }

private:
  Linter &original;
  EditChain chain;
  std::string text;
  std::optional<Document> document;
  std::optional<Linter> linter;
};

/// A `ValueBinding` that outlasts edits.
struct NameBinding {
  /// Where the latest text defines the value.
  Offset name;
  mlir::Type type;
  std::optional<int64_t> number;
};

enum class Carry : uint8_t {
  /// Every `?` goes that can, and notes tell of the others.
  Everywhere,
  /// A `?` that has nothing to do with the bindings stays.
  Reached,
  /// The new types contradict the old ones; see Substitution.h.
  Substitute,
};

/// The values are of one function.
Specialized carryThrough(Revised &revised, std::vector<NameBinding> bindings,
                         Carry carry);

} // namespace tlsp

#endif
