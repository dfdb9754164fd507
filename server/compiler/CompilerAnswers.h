// Asks the user's compiler about many chunks in one run, as its start-up costs
// more than most chunks do.

#ifndef TENSOR_LSP_SERVER_COMPILER_COMPILERANSWERS_H
#define TENSOR_LSP_SERVER_COMPILER_COMPILERANSWERS_H

#include "server/settings/Settings.h"
#include "server/syntax/Range.h"

namespace tlsp {

inline constexpr Offset unknownPlace = UINT32_MAX;

/// Offsets count from the chunk's start.
struct CompilerMessage {
  Offset offset = unknownPlace;
  std::string text;
  std::vector<CompilerMessage> notes;
};

struct Answer {
  /// What it printed; empty unless it accepts the chunk.
  std::string output;
  bool isAccepted = false;
  /// It crashed or passed a limit, which the only error tells.
  bool died = false;
  /// At least one, unless it accepts the chunk.
  std::vector<CompilerMessage> errors;
  /// Its warnings and remarks.
  std::vector<std::string> remarks;
};

void listFields(auto &archive, CompilerMessage &x) {
  archive(x.offset, x.text, x.notes);
}
void listFields(auto &archive, Answer &x) {
  archive(x.output, x.isAccepted, x.died, x.errors, x.remarks);
}

using CompilerFlags = std::vector<std::string>;
/// For output with a location behind each op, and without aliases.
CompilerFlags getLocatedFlags(bool isGeneric, bool canonicalizes);

/// One answer for each chunk. The error, a whole sentence, is for a compiler
/// that cannot even read an empty module with these flags. A user's passes may
/// well fail on that, so with `runsPasses` each chunk has its own failure.
llvm::Expected<std::vector<Answer>>
askCompiler(const Settings &settings, llvm::ArrayRef<std::string> chunks,
            const CompilerFlags &flags, bool runsPasses = false);

/// The places in its chunk that a `loc(...)` of an answer's output names.
llvm::SmallVector<Offset, 1> findPlaces(llvm::StringRef location);

} // namespace tlsp

#endif
