#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_REPAIRTRIAL_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_REPAIRTRIAL_H

#include "server/lint/mistakes/Mistake.h"

namespace tlsp {

struct Mended {
  /// Where the errors start that are gone.
  llvm::SmallVector<Offset> errors;
  /// Whether the statement is now known to be valid.
  bool isVerified;
};

/// Nothing unless the repair removes the mistake's error and adds none. It
/// reads the edited statements anew with their definitions and users, so its
/// time does not follow the size of a large function.
std::optional<Mended> tryRepair(const Mistake &mistake, const Repair &repair);

/// One reading of the whole text for the edits of many repairs. Gives where the
/// errors start that are left; nothing if there is a new one.
std::optional<llvm::DenseSet<Offset>> tryTogether(const RepairSite &site,
                                                  std::vector<TextEdit> edits);

} // namespace tlsp

#endif
