#include "dialect/ir/Registry.h"
#include "dialect/ir/StandIn.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"

using namespace mlir;

void tlsp::registerUpstreamDialects(DialectRegistry &registry) {
  registerAllDialects(registry);
  registerAllExtensions(registry);
}

std::unique_ptr<MLIRContext>
tlsp::createBareContext(const DialectRegistry &registry) {
  auto context =
      std::make_unique<MLIRContext>(registry, MLIRContext::Threading::DISABLED);
  context->allowUnregisteredDialects();
  context->printOpOnDiagnostic(false);
  context->loadDialect<StandInDialect>();
  return context;
}

std::unique_ptr<MLIRContext>
tlsp::createContext(const DialectRegistry &registry) {
  std::unique_ptr<MLIRContext> context = createBareContext(registry);
  hlo::addUnlessPresent(*context);
  return context;
}
