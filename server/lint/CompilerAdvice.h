// What we tell a user who has not named a compiler. Nothing here runs one.

#ifndef TENSOR_LSP_SERVER_LINT_COMPILERADVICE_H
#define TENSOR_LSP_SERVER_LINT_COMPILERADVICE_H

#include "server/settings/Settings.h"

namespace tlsp {

class Document;
class TextContext;

/// The `*-opt` that a RUN line names: its path if a build folder of the
/// workspace has it, or its name if it is on PATH. Empty if it is in neither,
/// or if the settings name a compiler already.
std::string findCompilerToOffer(const Document &document,
                                const Settings &settings);

/// Names the setting in the hints on unknown dialects, and in the errors that
/// look like the syntax of another version of MLIR.
void adviseCompiler(TextContext &context);

} // namespace tlsp

#endif
