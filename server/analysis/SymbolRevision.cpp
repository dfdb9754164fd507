#include "server/analysis/SymbolRevision.h"
#include "server/analysis/HiddenCallers.h"
#include "server/model/link/Symbols.h"
#include "llvm/ADT/Hashing.h"

namespace tlsp {

uint64_t getSymbolRevision(const Document &document,
                           llvm::ArrayRef<uint64_t> symbols) {
  uint64_t sum = !symbols.empty() && hasStrayCall(document);
  if (llvm::is_contained(symbols, wholeText))
    for (const auto &section : document.getSections())
      sum += llvm::hash_combine(section.get(), section->revision);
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
