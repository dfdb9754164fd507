// Runs registered passes on a copy of a section. A pipeline may come from a
// file that was merely opened, so no pass may reach outside the IR.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_PIPELINE_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_PIPELINE_H

#include "mlir/IR/OwningOpRef.h"
#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace mlir {
class OpPassManager;
namespace tracing {
class Action;
} // namespace tracing
} // namespace mlir

namespace tlsp {

struct Limits;

struct PipelineResult {
  /// Its ops still have their statements' locations.
  mlir::OwningOpRef<mlir::Operation *> module;
  /// The passes' warnings and remarks.
  std::vector<std::string> notes;
};

/// `pipeline` is a list of passes, a nested pipeline, or flags of mlir-opt. The
/// caller holds a `SoundView` of the section. If a pass fails, or has killed an
/// earlier process, the error names it and its place. With `only`, the
/// functions that this one does not need are left out of the copy.
llvm::Expected<PipelineResult>
runPipeline(Document &document, Statement &section, llvm::StringRef pipeline,
            const Limits &limits, Statement *only = nullptr);

/// What is wrong with the pipeline itself, whatever it runs on.
llvm::Error checkPipeline(Document &document, llvm::StringRef pipeline);

llvm::Error addSafePasses(llvm::StringRef pipeline,
                          mlir::OpPassManager &passes);
/// A transform script can run any pass by its name.
llvm::Error refuseUnsafeScripts(mlir::Operation *module);
/// A script can also rewrite itself, so each pass is judged again as it starts.
/// `refusal` keeps the first reason, and nothing runs behind that.
bool isRefused(const mlir::tracing::Action &action, std::string &refusal);

llvm::Error makeTooLargeError(const Limits &limits);

/// As mlir-opt has it: a section's only module is not wrapped in another.
mlir::Operation *getTopModule(Statement &section);

/// What the passes made of a function; null if it is gone.
mlir::Operation *findFunctionIn(const PipelineResult &result,
                                const Document &document, Statement &function);

/// Cuts a command into words by the shell's quoting, and expands nothing.
std::vector<std::string> splitWords(llvm::StringRef command);
/// The words with a dash in front, each `--pass-pipeline` joined to its value.
std::vector<std::string> findFlags(llvm::ArrayRef<std::string> words);
/// Whether a flag is `--pass-pipeline`, or a registered pass or pipeline.
bool namesPass(llvm::StringRef flag);

struct PassName {
  llvm::StringRef name, summary;
};
/// The registered passes and pipelines that a preview may run, sorted.
std::vector<PassName> listPasses();

} // namespace tlsp

#endif
