// Canonicalizes each chunk of some files, and lists the steps that change
// values or are not checked.
//
//   verdicts [--no-value-guards] [--reproducers] FILE...
//
// With --run, it evaluates the @main of each chunk instead. A forked process
// does the work, so that a crash of MLIR's costs one chunk.

#include "dialect/canonicalize/Canonicalizer.h"
#include "dialect/evaluate/Counterexample.h"
#include "dialect/evaluate/RunFunction.h"
#include "dialect/ir/Registry.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include <set>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace mlir;
using namespace tlsp;

namespace {

constexpr unsigned secondsForChunk = 60;

struct Chunk {
  std::string place;
  StringRef text;
};

/// Shared with the forked process.
struct Progress {
  size_t chunk;
  char rewrite[96];
};

std::set<StringRef> flags;

/// One line of fields with tabs between them.
void report(const Chunk &chunk, ArrayRef<StringRef> fields) {
  llvm::outs() << chunk.place;
  for (StringRef field : fields)
    llvm::printEscapedString(field, llvm::outs() << "\t");
  llvm::outs() << "\n";
}

void run(const Chunk &chunk, ModuleOp module) {
  std::string printed;
  llvm::raw_string_ostream out(printed);
  std::optional<RunFailure> failure =
      runFunction(module.lookupSymbol("main"), {}, out);
  report(chunk,
         {failure ? "stopped" : "ran", failure ? failure->message : printed});
}

void canonicalize(const Chunk &chunk, ModuleOp module,
                  Canonicalizer &canonicalizer, Progress &progress) {
  CanonicalizeOptions options = {.usesValueGuards =
                                     !flags.contains("--no-value-guards")};
  options.onAttempt = [&](const Rewrite &rewrite) {
    *llvm::copy(rewrite.name.take_front(sizeof progress.rewrite - 1),
                progress.rewrite) = 0;
  };
  Canonicalized result = canonicalizer.run(module, options);
  for (const Step &step : result.steps)
    if (step.rewrite.kind == RewriteKind::Pattern ||
        step.rewrite.kind == RewriteKind::Fold)
      report(chunk, {step.whyNotChecked.empty() ? "kept" : "not checked",
                     step.rewrite.origin->getName().getStringRef(),
                     step.rewrite.name, step.whyNotChecked});
  for (const Fault &fault : result.faults)
    if (fault.kind == Fault::Kind::WrongValue)
      report(chunk,
             {fault.counterexample ? "changed" : "guarded",
              fault.victim->getName().getStringRef(), fault.rewrite.name,
              fault.detail,
              fault.counterexample && flags.contains("--reproducers")
                  ? printReproducer(*fault.counterexample, fault.rewrite.name)
                  : ""});
}

void work(ArrayRef<Chunk> chunks, Progress &progress) {
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  std::unique_ptr<MLIRContext> context = createContext(registry);
  Canonicalizer canonicalizer(*context);
  std::string complaint;
  ScopedDiagnosticHandler handler(context.get(),
                                  [&](Diagnostic &d) { complaint = d.str(); });
  for (; progress.chunk < chunks.size(); ++progress.chunk) {
    const Chunk &chunk = chunks[progress.chunk];
    progress.rewrite[0] = 0;
    alarm(secondsForChunk);
    auto module = parseSourceString<ModuleOp>(chunk.text.str(), context.get());
    if (!module)
      report(chunk, {"invalid", complaint});
    else if (flags.contains("--run"))
      run(chunk, *module);
    else
      canonicalize(chunk, *module, canonicalizer, progress);
    llvm::outs().flush();
  }
}

} // namespace

int main(int argc, char **argv) {
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  std::vector<Chunk> chunks;
  for (StringRef argument : ArrayRef(argv, argc).drop_front()) {
    if (argument.starts_with("--")) {
      flags.insert(argument);
      continue;
    }
    auto file = llvm::MemoryBuffer::getFileOrSTDIN(argument);
    if (!file) {
      llvm::errs() << argument << ": " << file.getError().message() << "\n";
      return 2;
    }
    StringRef text = files.emplace_back(std::move(*file))->getBuffer();
    for (size_t i = 0; StringRef chunk : llvm::split(text, "// -----\n"))
      chunks.push_back({(argument + "#" + Twine(i++)).str(), chunk});
  }
  auto &progress = *static_cast<Progress *>(
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE,
           MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (progress.chunk < chunks.size()) {
    if (!fork()) {
      work(chunks, progress);
      _exit(0);
    }
    int status;
    wait(&status);
    if (progress.chunk < chunks.size())
      report(chunks[progress.chunk++],
             {"crashed", "", progress.rewrite, strsignal(WTERMSIG(status))});
    llvm::outs().flush();
  }
}
