#ifndef TENSOR_LSP_SERVER_DUMP_SECTIONDIFF_H
#define TENSOR_LSP_SERVER_DUMP_SECTIONDIFF_H

#include "server/dump/OpMatching.h"

namespace tlsp {

struct DiffSides {
  std::string before, after;
};

/// Two texts whose lines differ only where the IR does. What both have bears
/// the names that it has in `after`, and an alias that only one has is spelt
/// out. Locations show only if nothing else differs.
DiffSides writeSides(llvm::StringRef text, const SectionIr &before,
                     const SectionIr &after, SectionIr::GetAliases getAliases);

} // namespace tlsp

#endif
