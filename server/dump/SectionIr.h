// The ops of printed IR and the dataflow between them, read from its lines and
// their indentation alone, so that no dialect has to be known.

#ifndef TENSOR_LSP_SERVER_DUMP_SECTIONIR_H
#define TENSOR_LSP_SERVER_DUMP_SECTIONIR_H

#include "server/dump/SectionAliases.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace tlsp {

inline constexpr unsigned noOp = UINT32_MAX;

struct SectionIr {
  using GetAliases =
      llvm::function_ref<const SectionAliases &(unsigned section)>;
  SectionIr(llvm::StringRef text, llvm::ArrayRef<Piece> pieces,
            GetAliases getAliases);

  /// A block's label counts as one, unless it is the first of its region.
  struct Op {
    OpHead head;
    Offset begin;
    unsigned section;
    unsigned parent;
    /// One past the last op inside it.
    unsigned end = 0;
    /// Hashes, without names and locations: of its own lines, and of those up
    /// to the first type.
    uint64_t text = 0, gist = 0;
    /// 0 if it has none, or `unknown`.
    uint64_t location = 0;
    /// What the text shows of its results' types, or of its signature.
    Range type;

    bool isLabel() const { return head.name == "^"; }
  };
  /// A value or a block in the text.
  struct Mention {
    unsigned user;
    /// The op that has it as a result or an argument, and which one it is.
    unsigned owner = noOp, slot = 0;
    /// Which of the user's operands it is; `noOp` for a definition.
    unsigned position = noOp;
  };
  static constexpr unsigned firstArgumentSlot = 1 << 20;

  llvm::ArrayRef<Mention> getOperands(unsigned op) const {
    return operands.get(op);
  }
  llvm::ArrayRef<Mention> getUses(unsigned op) const { return uses.get(op); }

  std::vector<Piece> pieces;
  /// In the order of the text.
  std::vector<Op> ops;
  std::vector<Mention> mentions;
  /// Equal for the same IR under other names; and the same of its locations.
  uint64_t hash = 0, locationHash = 0;
  bool hasLocations = false;

private:
  struct Lists {
    void fill(const SectionIr &whole, unsigned Mention::*key);
    llvm::ArrayRef<Mention> get(unsigned op) const {
      return {items.data() + starts[op], items.data() + starts[op + 1]};
    }

    std::vector<unsigned> starts;
    std::vector<Mention> items;
  };
  Lists operands, uses;
};

/// Quick, and good enough for values that are hashes or small numbers.
inline uint64_t mixHashes(uint64_t hash, auto... more) {
  ((hash = (hash ^ hash >> 29) * 0xBF58476D1CE4E5B9 + uint64_t(more) + 1), ...);
  return hash;
}

} // namespace tlsp

#endif
