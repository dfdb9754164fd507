// The printer numbers aliases anew in each section, and writes none in that of
// a function. So text is compared as if each were spelt out.

#ifndef TENSOR_LSP_SERVER_DUMP_SECTIONALIASES_H
#define TENSOR_LSP_SERVER_DUMP_SECTIONALIASES_H

#include "server/dump/DumpIndex.h"
#include "llvm/ADT/DenseMap.h"

namespace tlsp {

/// A polynomial in the bytes, so that an alias adds its value in one step.
struct TextHash {
  void add(llvm::StringRef bytes);
  void add(TextHash other) {
    value = value * other.power + other.value;
    power *= other.power;
  }

  uint64_t value = 0, power = 1;
};

/// Those of one section.
class SectionAliases {
public:
  struct Alias {
    /// Of a location, what is inside its `loc(...)`.
    Range value;
    TextHash hash;
  };

  SectionAliases(llvm::StringRef text, const DumpSection &section);

  /// Null if the token is no alias.
  const Alias *find(const Token &token) const;
  /// Empty if no alias has that value.
  llvm::StringRef findName(const Alias &other) const;
  /// A value adds nothing of its name.
  void addTo(TextHash &hash, const Token &token) const;
  /// Without the locations in it.
  TextHash hash(Range range) const;
  /// Reads from behind `loc` to its closing bracket, which `token` becomes.
  TextHash readLocation(Lexer &lexer, Token &token) const;

  /// Of the data in the `{-# ... #-}` trailer; 0 without any.
  uint64_t resources = 0;

private:
  void read(Range range);

  llvm::StringRef text;
  llvm::DenseMap<llvm::StringRef, Alias> aliases;
  llvm::DenseMap<uint64_t, llvm::StringRef> names;
};

inline bool startsLocation(llvm::StringRef text, const Token &token) {
  return token.text == "loc" && text.substr(token.end()).starts_with("(");
}

} // namespace tlsp

#endif
