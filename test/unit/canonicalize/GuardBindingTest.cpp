// Guards find their patterns by name, so a new MLIR that renames one would
// switch its guard off without a word.

#include "dialect/canonicalize/driver/PatternLibrary.h"
#include "dialect/canonicalize/guards/Guard.h"
#include "dialect/ir/Registry.h"
#include "test/unit/canonicalize/Harness.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

namespace {
struct Binding {
  std::string op, rewrite;
};
using Bindings = DenseMap<const Guard *, std::vector<Binding>>;

bool matchesRoot(const Pattern &pattern, OperationName op) {
  if (std::optional<TypeID> interface = pattern.getRootInterfaceID())
    return op.hasInterface(*interface);
  if (std::optional<TypeID> trait = pattern.getRootTraitID())
    return op.hasTrait(*trait);
  return pattern.getRootKind().value_or(op) == op;
}

Bindings findBindings(MLIRContext &context) {
  RewritePatternSet patterns(&context);
  for (Dialect *dialect : context.getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName op : context.getRegisteredOperations())
    op.getCanonicalizationPatterns(patterns, &context);

  PatternLibrary library(context);
  Bindings bindings;
  for (RegisteredOperationName op : context.getRegisteredOperations()) {
    auto add = [&](const PatternLibrary::Entry &entry) {
      StringRef rewrite = entry.name;
      rewrite.consume_front(op.getStringRef());
      for (const Guard *guard : entry.guards)
        bindings[guard].push_back(
            {op.getStringRef().str(), rewrite.ltrim().str()});
    };
    add(library.lookupFold(op));
    for (const auto &pattern : patterns.getNativePatterns())
      if (matchesRoot(*pattern, op))
        add(library.lookup(op, pattern.get()));
  }
  return bindings;
}

TEST(GuardBinding, EveryNameInAGuardIsThatOfAnOpOrARewrite) {
  DialectRegistry registry;
  registerUpstreamDialects(registry);
  std::unique_ptr<MLIRContext> context = createContext(registry);
  context->loadAllAvailableDialects();
  Bindings bindings = findBindings(*context);
  for (const Guard *guard : getGuards()) {
    SCOPED_TRACE(guard->detail.str());
    auto expectBound = [&](StringRef prefixes, std::string Binding::*name) {
      for (StringRef prefix : llvm::split(prefixes, '|'))
        EXPECT_TRUE(llvm::any_of(bindings[guard], [&](const Binding &binding) {
          return StringRef(binding.*name).starts_with(prefix);
        })) << prefix.str();
    };
    expectBound(guard->ops, &Binding::op);
    expectBound(guard->rewrites, &Binding::rewrite);
  }
}
} // namespace
