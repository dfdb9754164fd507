#include "dialect/ir/Plugins.h"
#include "dialect/ir/Registry.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/Dialect/IRDL/IRDLLoading.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include <dlfcn.h>

using namespace mlir;
using namespace tlsp;

PluginChoice tlsp::choosePlugins(const Plugins &fromUser,
                                 const Plugins &fromSettings,
                                 bool trustSettings) {
  PluginChoice choice{fromUser};
  auto join = [&](std::vector<std::string> Plugins::*kind, bool trusted) {
    for (const std::string &path : fromSettings.*kind) {
      auto &list = trusted ? choice.load.*kind : choice.untrusted;
      if (!llvm::is_contained(fromUser.*kind, path) &&
          !llvm::is_contained(list, path))
        list.push_back(path);
    }
  };
  join(&Plugins::dialectLibraries, trustSettings);
  join(&Plugins::passLibraries, trustSettings);
  join(&Plugins::irdlFiles, /*trusted=*/true);
  return choice;
}

/// MLIR and the loader each put the path before the cause.
static llvm::Error describeFailure(const std::string &path, llvm::Error error) {
  std::string message = toString(std::move(error));
  StringRef cause = message;
  cause.consume_front("Could not load library '" + path + "': ");
  cause.consume_front(path + ": ");
  return llvm::createStringError("cannot load a plugin: " + cause + " (in " +
                                 path + ")");
}

bool tlsp::canLoadLibraries() { return dlsym(RTLD_DEFAULT, "LLVMGetVersion"); }

static llvm::Error loadLibraries(const Plugins &plugins,
                                 DialectRegistry &registry) {
  if (plugins.hasLibraries() && !canLoadLibraries())
    return llvm::createStringError(
        "cannot load a plugin: tensor-lsp-shared is not beside this program");
  for (const std::string &path : plugins.dialectLibraries) {
    llvm::Expected<DialectPlugin> plugin = DialectPlugin::load(path);
    if (!plugin)
      return describeFailure(path, plugin.takeError());
    plugin->registerDialectRegistryCallbacks(registry);
  }
  for (const std::string &path : plugins.passLibraries) {
    llvm::Expected<PassPlugin> plugin = PassPlugin::load(path);
    if (!plugin)
      return describeFailure(path, plugin.takeError());
    plugin->registerPassRegistryCallbacks();
  }
  return llvm::Error::success();
}

static llvm::Error loadIrdl(const std::string &path, MLIRContext &context) {
  std::string where = path, cause;
  ScopedDiagnosticHandler keepFirst(&context, [&](Diagnostic &diagnostic) {
    if (!cause.empty())
      return;
    cause = diagnostic.str();
    if (auto place = dyn_cast<FileLineColLoc>(diagnostic.getLocation()))
      where += ":" + std::to_string(place.getLine());
  });
  OwningOpRef<ModuleOp> module;
  // Reading a pipe or a device might never end.
  if (llvm::sys::fs::is_regular_file(path))
    module = parseSourceFile<ModuleOp>(path, ParserConfig(&context));
  else
    cause = "there is no such file";
  if (module && succeeded(irdl::loadDialects(*module)))
    return llvm::Error::success();
  return llvm::createStringError("cannot load an IRDL file: " + cause +
                                 " (in " + where + ")");
}

llvm::Expected<std::unique_ptr<MLIRContext>>
tlsp::createContext(const DialectRegistry &registry, const Plugins &plugins) {
  DialectRegistry added;
  if (llvm::Error error = loadLibraries(plugins, added))
    return error;
  std::unique_ptr<MLIRContext> context = createBareContext(registry);
  context->appendDialectRegistry(added);
  for (const std::string &path : plugins.irdlFiles)
    if (llvm::Error error = loadIrdl(path, *context))
      return error;
  hlo::addUnlessPresent(*context);
  return context;
}
