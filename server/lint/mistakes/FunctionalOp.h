// An op written as `name operands {attributes} : (types) -> types`, in its own
// syntax or the generic one, to change as text.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_FUNCTIONALOP_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_FUNCTIONALOP_H

#include "server/lint/mistakes/StatementText.h"

namespace tlsp {

class FunctionalOp {
public:
  /// Nothing if the statement has another form.
  static std::optional<FunctionalOp> read(const StatementText &text);

  struct Operand {
    std::string name, spelledType;
    mlir::Type type;
    /// Unset for a new one.
    NameRef use;
  };
  struct Entry {
    std::string name;
    /// All of `name = value`. It is made only for a new one, as the old may be
    /// huge.
    std::string spelling;
    Range whole;
    /// Empty for a new one.
    Range value;
  };

  /// Null if it has none, or a new one, or one that does not parse alone.
  mlir::Attribute get(llvm::StringRef name) const;
  bool has(llvm::StringRef name) const;
  /// Gets and removes it.
  mlir::Attribute take(llvm::StringRef name);
  void set(llvm::StringRef name, const llvm::Twine &spelling);
  void rename(llvm::StringRef name, llvm::StringRef newName);

  /// What has been changed since it was read. None if that would lose a
  /// comment.
  std::vector<TextEdit> getEdits() const;

  bool isGeneric = false;
  llvm::SmallVector<Operand> operands;
  mlir::Type result;

private:
  struct Dictionary {
    /// With its brackets and the blanks before it.
    Range range;
    bool isProperties = false;
    llvm::SmallVector<Entry> entries;
    bool isChanged = false;
  };

  explicit FunctionalOp(const StatementText &text) : text(&text) {}
  bool readDictionary(size_t &index);
  std::pair<Dictionary *, Entry *> find(llvm::StringRef name) const;

  const StatementText *text;
  Range operandList, typeList;
  size_t operandsRead = 0;
  mutable llvm::SmallVector<Dictionary, 2> dictionaries;
  std::vector<TextEdit> renames;
};

} // namespace tlsp

#endif
