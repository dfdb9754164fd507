#include "server/ide/preview/BytecodeConversion.h"
#include "dialect/ir/Bytecode.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "server/syntax/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace tlsp;
using llvm::StringRef;

static uint32_t getAllowedMs(size_t bytes) { return 10000 + bytes / 1000; }

llvm::Expected<std::string> tlsp::convertFromBytecode(Workspace &workspace,
                                                      StringRef path) {
  // Reading a pipe or a device might never end.
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return llvm::createStringError(path + " is not a regular file");
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  StringRef bytes = (*buffer)->getBuffer();
  if (!isBytecode(bytes))
    return llvm::createStringError(path + " is not MLIR bytecode");
  Watch::Task task(workspace.watch, Phase::Print, 0,
                   getAllowedMs(bytes.size()));
  return printBytecode(bytes, workspace.context.getDialectRegistry(),
                       /*withLocations=*/true);
}

/// The document's own IR has neither the user's locations nor the resources, so
/// MLIR reads the text as a whole.
llvm::Expected<std::string> tlsp::convertToBytecode(const Document &document,
                                                    StringRef name) {
  if (document.getSections().size() > 1)
    return llvm::createStringError(
        "bytecode holds one module: remove the '// -----' lines first");
  StringRef text = document.getText();
  text = text.drop_front(findLineStart(text, findLineEnd(text, 0)));
  Workspace &workspace = document.getWorkspace();
  Watch::Task task(workspace.watch, Phase::Print, 0, getAllowedMs(text.size()));

  // A context of its own, in which the resources keep their names.
  mlir::MLIRContext context(workspace.context.getDialectRegistry(),
                            mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  std::string failure;
  mlir::ScopedDiagnosticHandler handler(&context,
                                        [&](mlir::Diagnostic &diagnostic) {
                                          if (failure.empty())
                                            failure = diagnostic.str();
                                        });
  mlir::FallbackAsmResourceMap resources;
  mlir::ParserConfig config(&context, /*verifyAfterParse=*/true, &resources);
  auto module =
      mlir::parseSourceString<mlir::ModuleOp>(text.str(), config, name);
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (!module || mlir::failed(mlir::writeBytecodeToFile(
                     *module, stream, mlir::BytecodeWriterConfig(resources))))
    return llvm::createStringError("only valid IR has a bytecode form: " +
                                   failure);
  return bytes;
}
