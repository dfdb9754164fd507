// A plugin whose folders fail in ways that no guard can foresee. It is a pass
// plugin too, and says on stderr when either entry point runs.

#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include <csignal>
#include <cstdio>
#include <cstring>

using namespace mlir;

namespace {

class FoldOp : public Op<FoldOp, OpTrait::OneResult, OpTrait::ZeroOperands> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FoldOp)
  using Op::Op;

  static StringRef getOperationName() { return "faulty.fold"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }

  OpFoldResult fold(ArrayRef<Attribute>) {
    // Only the first process to come here makes the file.
    if ((*this)->hasAttr("crash_once") && !std::fopen("crashed", "wx"))
      return {};
    if ((*this)->hasAttr("crash") || (*this)->hasAttr("crash_once"))
      std::raise(SIGSEGV);
    constexpr size_t block = 1 << 20;
    for (void *volatile last = nullptr;; (void)last)
      last =
          (*this)->hasAttr("hog") ? memset(new char[block], 1, block) : nullptr;
  }
};

struct FaultyDialect : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(FaultyDialect)

  explicit FaultyDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<FaultyDialect>()) {
    addOperations<FoldOp>();
  }
  static StringRef getDialectNamespace() { return "faulty"; }
};

} // namespace

extern "C" DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Faulty", "1",
          [](DialectRegistry *registry) {
            llvm::errs() << "the dialect plugin ran\n";
            registry->insert<FaultyDialect>();
          }};
}

extern "C" PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Faulty", "1",
          [] { llvm::errs() << "the pass plugin ran\n"; }};
}
