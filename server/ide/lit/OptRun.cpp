#include "server/ide/lit/OptRun.h"
#include "dialect/ir/Registry.h"
#include "mlir/IR/Action.h"
#include "mlir/IR/AsmState.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "server/ide/lit/MlirTests.h"
#include "server/ide/lit/RunLine.h"
#include "server/ide/lit/StreamCapture.h"
#include "server/ide/preview/CompilerPipeline.h"
#include "server/ide/preview/Pipeline.h"
#include "server/lint/Linter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/resource.h>
#include <unistd.h>

using namespace tlsp;
using llvm::createStringError;
using llvm::StringRef;

static constexpr StringRef inputName = "<stdin>";

namespace {
/// Runs first, on the IR as MLIR has read it.
struct RefuseScripts : mlir::PassWrapper<RefuseScripts, mlir::OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(RefuseScripts)
  explicit RefuseScripts(std::string &refusal) : refusal(refusal) {}

  void runOnOperation() override {
    markAllAnalysesPreserved();
    if (llvm::Error error = refuseUnsafeScripts(getOperation())) {
      refusal = llvm::toString(std::move(error));
      signalPassFailure();
    }
  }

  std::string &refusal;
};

struct OwnOpt {
  OwnOpt() {
    registerTestPasses();
    mlir::registerAsmPrinterCLOptions();
    mlir::registerMLIRContextCLOptions();
    mlir::registerPassManagerCLOptions();
    set("mlir-disable-threading", "");
    // The default of its command line.
    config.outputSplitMarker();
  }
  ~OwnOpt() {
    for (llvm::cl::Option *option : options)
      option->reset();
  }

  bool set(StringRef name, StringRef value);
  bool addFlag(StringRef flag);
  llvm::Expected<std::string> run(StringRef input, const Limits &limits);

  mlir::MlirOptMainConfig config;
  RunLine line;
  /// MLIR takes these only from a command line.
  std::vector<llvm::cl::Option *> options;
};
} // namespace

bool OwnOpt::set(StringRef name, StringRef value) {
  llvm::cl::Option *option = llvm::cl::getRegisteredOptions().lookup(name);
  if (!option)
    return false;
  options.push_back(option);
  return !option->addOccurrence(0, name, value);
}

bool OwnOpt::addFlag(StringRef flag) {
  using Level = mlir::SourceMgrDiagnosticVerifierHandler::Level;
  auto [name, value] = flag.ltrim('-').split('=');
  bool isOn = meansOn(value);
  if (namesPass(flag))
    line.passFlags.push_back(flag.str());
  else if (name == "split-input-file")
    config.splitInputFile(value.empty() ? "// -----" : value.str());
  else if (name == "output-split-marker")
    config.outputSplitMarker(value.str());
  else if (name == "verify-diagnostics" &&
           llvm::is_contained({"", "all", "only-expected"}, value))
    config.verifyDiagnostics(value == "only-expected" ? Level::OnlyExpected
                                                      : Level::All);
  else if (name == "allow-unregistered-dialect")
    config.allowUnregisteredDialects(isOn);
  else if (name == "verify-each")
    config.verifyPasses(isOn);
  else if (name == "verify-roundtrip")
    config.verifyRoundtrip(isOn);
  else
    // Statistics go to stderr, and threads stay off.
    return name == "mlir-pass-statistics" || name == "mlir-disable-threading" ||
           (llvm::is_contained(
                {"mlir-print-op-generic", "mlir-print-local-scope",
                 "mlir-print-debuginfo", "mlir-print-value-users",
                 "mlir-use-nameloc-as-prefix",
                 "mlir-elide-elementsattrs-if-larger",
                 "mlir-print-elementsattrs-with-hex-if-larger"},
                name) &&
            set(name, value));
  return true;
}

/// The first error of a tool, without the name of its input.
static llvm::Error describeFailure(StringRef program, StringRef errors) {
  StringRef first = errors.split('\n').first;
  for (StringRef line : llvm::split(errors, '\n'))
    if (line.contains("error: ")) {
      first = line.split("error: ").second;
      break;
    }
  return createStringError(program + " fails" + (first.empty() ? "" : ": ") +
                           first);
}

/// For a diagnostic, MLIR reads and quotes any file that its `loc(...)` names.
static bool runWithoutFiles(llvm::function_ref<mlir::LogicalResult()> work) {
  rlimit usual{};
  getrlimit(RLIMIT_NOFILE, &usual);
  rlimit none{0, usual.rlim_max};
  bool succeeded =
      setrlimit(RLIMIT_NOFILE, &none) == 0 && mlir::succeeded(work());
  setrlimit(RLIMIT_NOFILE, &usual);
  return succeeded;
}

/// In MLIR 22.1 these passes read memory that is freed, or was never set.
static void refuseUnsteady(const mlir::tracing::Action &action,
                           std::string &refusal) {
  const auto *execution = llvm::dyn_cast<mlir::PassExecutionAction>(&action);
  StringRef pass = execution ? execution->getPass().getArgument() : "";
  if (pass == "int-range-optimizations" || pass == "arith-int-range-narrowing")
    refusal = ("the output of " + pass + " varies from run to run").str();
}

llvm::Expected<std::string> OwnOpt::run(StringRef input, const Limits &limits) {
  // Ours may have more dialects than mlir-opt has.
  mlir::DialectRegistry registry;
  registerUpstreamDialects(registry);
  registerTestDialects(registry);
  // A preview is more lenient.
  for (StringRef flag : line.passFlags)
    if (flag = flag.ltrim('-'); flag.consume_front("pass-pipeline=") &&
                                (line.passFlags.size() > 1 ||
                                 !flag.ltrim().starts_with("builtin.module(")))
      return createStringError(
          "--pass-pipeline must stand alone, and start with builtin.module");
  std::string refusal;
  config.setPassPipelineSetupFn([&](mlir::PassManager &passes) {
    passes.getContext()->registerActionHandler([&](auto run, auto &action) {
      refuseUnsteady(action, refusal);
      if (!isRefused(action, refusal))
        run();
    });
    passes.addPass(std::make_unique<RefuseScripts>(refusal));
    llvm::Error error = line.passFlags.empty()
                            ? llvm::Error::success()
                            : addSafePasses(line.getPipeline(), passes);
    if (!error)
      return mlir::success();
    refusal = llvm::toString(std::move(error));
    return mlir::failure();
  });
  StreamCapture out(STDOUT_FILENO, limits.printedMegabytes << 20),
      err(STDERR_FILENO, limits.printedMegabytes << 20);
  bool failed = !runWithoutFiles([&] {
    return mlir::MlirOptMain(
        llvm::outs(), llvm::MemoryBuffer::getMemBufferCopy(input, inputName),
        registry, config);
  });
  std::optional<std::string> output = out.finish(), errors = err.finish();
  if (!refusal.empty())
    return createStringError(refusal);
  if (failed)
    return describeFailure("mlir-opt", errors.value_or(""));
  if (!output)
    return makeTooLargeError(limits);
  return std::move(*output);
}

static llvm::Expected<std::string>
runOwnOpt(const Linter &linter, const OptCommand &tool, StringRef input) {
  auto askForCompiler = [&](const llvm::Twine &what) {
    return createStringError(what + " needs the 'compiler' setting");
  };
  // Our version of MLIR may print otherwise than the one that the user means.
  const Settings &settings = linter.settings;
  if (settings.compiler || !settings.namedCompiler.empty())
    return createStringError(
        settings.compiler && !settings.compiler.takesRunLines
            ? "the compiler runs RUN lines only in a trusted repository"
            : "the compiler of the settings is not in use");
  if (tool.program != "mlir-opt")
    return askForCompiler(tool.program);
  OwnOpt opt;
  for (StringRef flag : tool.flags)
    if (!opt.addFlag(flag))
      return askForCompiler(flag.split('=').first);
  return opt.run(input, settings.limits);
}

llvm::Expected<std::string>
tlsp::runOpt(const Linter &linter, const OptCommand &tool, StringRef input) {
  llvm::Expected<std::string> output =
      takesRunLines(linter)
          ? pipeThroughCompiler(linter.settings, tool.flags, input)
          : runOwnOpt(linter, tool, input);
  if (output && StringRef(*output).contains(inputName))
    return createStringError("the output has the path of the file in it");
  return output;
}
