// Which ops of two sections are the same op. Locations decide where there are
// any; the rest goes by text, dataflow and order, the surest evidence first.

#ifndef TENSOR_LSP_SERVER_DUMP_OPMATCHING_H
#define TENSOR_LSP_SERVER_DUMP_OPMATCHING_H

#include "server/dump/SectionIr.h"

namespace tlsp {

struct OpMatching {
  OpMatching(const SectionIr &before, const SectionIr &after);

  /// For each op, its partner on the other side, or `noOp`.
  std::vector<unsigned> forward, backward;
  /// For each op of `after` that has a partner.
  std::vector<bool> isCertain;

  /// Whether two mentions, one of each side, are of the same value.
  bool corresponds(const SectionIr::Mention &before,
                   const SectionIr::Mention &after) const {
    return before.slot == after.slot &&
           (after.owner == noOp ? before.owner == noOp
                                : before.owner != noOp &&
                                      backward[after.owner] == before.owner);
  }
};

} // namespace tlsp

#endif
