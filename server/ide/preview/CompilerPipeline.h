// Runs passes in the user's compiler. We may not know its dialects, so what
// comes back is text.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_COMPILERPIPELINE_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_COMPILERPIPELINE_H

#include "server/lint/Linter.h"

namespace tlsp {

/// Whether the flags of this file's RUN lines may go to the compiler.
bool takesRunLines(const Linter &linter);

/// Whether a RUN line's flag only says how to read the test and what to do with
/// the output.
bool isHarnessFlag(llvm::StringRef flag);

/// For each section, what the compiler prints. `pipeline` is as for
/// `runPipeline`, and may have the compiler's other flags. The error is for a
/// pipeline that is refused or that the compiler cannot read.
llvm::Expected<std::vector<Answer>>
runInCompiler(const Linter &linter, llvm::ArrayRef<Statement *> sections,
              llvm::StringRef pipeline);

/// What the compiler writes to stdout for this very input, as in a test's pipe.
llvm::Expected<std::string> pipeThroughCompiler(const Settings &settings,
                                                CompilerFlags flags,
                                                llvm::StringRef input);

/// Why an answer has no output, with the line at fault if the compiler names
/// it.
std::string describeRejection(const Linter &linter, Statement &section,
                              const Answer &answer);

/// The whole lines of the function in the output for its section; empty if it
/// is gone.
llvm::StringRef findFunctionIn(llvm::StringRef output, const Document &document,
                               Statement &function);

} // namespace tlsp

#endif
