#ifndef TENSOR_LSP_SERVER_IDE_OUTLINE_H
#define TENSOR_LSP_SERVER_IDE_OUTLINE_H

#include "server/model/Document.h"

namespace tlsp {

class OpenDump;

struct Symbol {
  enum class Kind : uint8_t {
    Section,
    Module,
    Function,
    Global,
    TypeAlias,
    AttributeAlias,
  };

  Kind kind;
  std::string name, detail;
  Range range, nameRange;
  std::vector<Symbol> children;
};

/// The entry of a statement that defines a symbol, without children.
Symbol makeSymbol(const Document &document, Statement &statement);

/// With a `dump`, its sections are numbered, and marked if they change nothing.
std::vector<Symbol> getOutline(const Document &document,
                               OpenDump *dump = nullptr);

/// Visits each symbol with the name of the one around it, parents first.
void walkOutline(
    llvm::ArrayRef<Symbol> symbols,
    llvm::function_ref<void(const Symbol &, llvm::StringRef container)> visit,
    llvm::StringRef container = {});

/// Whether the letters of `query` occur in `name` in order, in any case.
bool matchesQuery(llvm::StringRef name, llvm::StringRef query);

} // namespace tlsp

#endif
