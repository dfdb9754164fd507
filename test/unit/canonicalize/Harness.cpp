#include "test/unit/canonicalize/Harness.h"
#include "dialect/ir/Registry.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;
using namespace tlsp;

MLIRContext &tlsp::getContext() {
  static std::unique_ptr<MLIRContext> context = [] {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    return createContext(registry);
  }();
  return *context;
}

Canonicalizer &tlsp::getCanonicalizer() {
  static Canonicalizer canonicalizer(getContext());
  return canonicalizer;
}

std::string tlsp::print(Operation *op) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  op->print(stream, OpPrintingFlags().useLocalScope());
  return text;
}

Input::Input(StringRef text)
    : module(parseSourceString<ModuleOp>(text, &getContext())) {
  if (module)
    return;
  ADD_FAILURE() << "this does not parse:\n" << text.str();
  module = ModuleOp::create(UnknownLoc::get(&getContext()));
}

Operation *Input::find(StringRef name, unsigned index) const {
  SmallVector<Operation *> found;
  getModule()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->getName().getStringRef() == name)
      found.push_back(op);
  });
  return index < found.size() ? found[index] : nullptr;
}

static Canonicalized runAndCompare(Operation *module,
                                   const CanonicalizeOptions &options) {
  std::string before = print(module);
  Canonicalized result = getCanonicalizer().run(module, options);
  EXPECT_EQ(print(module), before);
  return result;
}

Outcome::Outcome(StringRef source, const CanonicalizeOptions &options)
    : input(source), result(runAndCompare(input.getModule(), options)),
      text(print(result.draft.getRoot())) {
  Input again(text);
  EXPECT_THAT(getCanonicalizer().run(again.getModule(), options).steps,
              IsEmpty());
}

std::vector<std::string> Outcome::describeFaults(Kind kind) const {
  std::vector<std::string> descriptions;
  for (const Fault &fault : result.faults)
    if (fault.kind == kind)
      descriptions.push_back(fault.rewrite.name.str() +
                             (fault.repaired ? ": repaired" : ": left out"));
  return descriptions;
}

std::string tlsp::canonicalizeAsStock(StringRef source) {
  Input input(source);
  PassManager passes(&getContext());
  passes.addPass(createCanonicalizerPass());
  EXPECT_TRUE(succeeded(passes.run(input.getModule())));
  return print(input.getModule());
}
