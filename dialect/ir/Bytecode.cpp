#include "dialect/ir/Bytecode.h"
#include "dialect/ir/Registry.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/Operation.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace mlir;

bool tlsp::isBytecode(StringRef bytes) {
  return mlir::isBytecode(llvm::MemoryBufferRef(bytes, ""));
}

llvm::Expected<std::string> tlsp::printBytecode(StringRef bytes,
                                                const DialectRegistry &registry,
                                                bool withLocations) {
  // In a shared context, a resource whose name is taken would be renamed.
  std::unique_ptr<MLIRContext> context = createContext(registry);
  std::string cause;
  ScopedDiagnosticHandler keepFirst(context.get(), [&](Diagnostic &diagnostic) {
    if (cause.empty())
      cause = diagnostic.str();
  });
  // The reader wants the buffer to be as aligned as any resource in it.
  auto aligned = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      bytes.size(), "", llvm::Align(4096));
  llvm::copy(bytes, aligned->getBufferStart());

  FallbackAsmResourceMap resources;
  ParserConfig config(context.get(), /*verifyAfterParse=*/false, &resources);
  Block block;
  if (failed(readBytecodeFile(*aligned, &block, config)))
    return llvm::createStringError("cannot read the bytecode: " + cause);

  if (!llvm::hasSingleElement(block))
    return llvm::createStringError(
        "cannot read the bytecode: it does not hold exactly one top-level op");
  // Only an op without a parent is printed with its aliases and resources.
  OwningOpRef<Operation *> op = &block.front();
  op->remove();
  AsmState state(*op, OpPrintingFlags().enableDebugInfo(withLocations),
                 /*locationMap=*/nullptr, &resources);
  std::string text;
  llvm::raw_string_ostream out(text);
  op->print(out, state);
  return text;
}
