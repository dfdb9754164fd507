#include "server/lint/SymbolRevision.h"
#include "server/model/Symbols.h"
#include "llvm/ADT/Hashing.h"

namespace tlsp {

uint64_t getSymbolRevision(const Document &document,
                           llvm::ArrayRef<uint64_t> symbols) {
  uint64_t sum = 0;
  for (uint64_t symbol : symbols) {
    for (Statement *around : findSymbolMentions(document.getState(), symbol)) {
      while (around->parent && !getDefinedSymbol(*around))
        around = around->getParent();
      sum += llvm::hash_combine(around, around->revision);
    }
  }
  return sum;
}

} // namespace tlsp
