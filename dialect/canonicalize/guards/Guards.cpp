#include "dialect/canonicalize/guards/Guards.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

constexpr const Guard *allGuards[] = {
#define GUARD(name) &guards::name,
#include "dialect/canonicalize/guards/Guards.def"
};

ArrayRef<const Guard *> tlsp::getGuards() { return allGuards; }

static bool startsWithAny(StringRef name, StringRef prefixes) {
  return prefixes.empty() ||
         llvm::any_of(llvm::split(prefixes, '|'), [&](StringRef prefix) {
           return name.starts_with(prefix);
         });
}

SmallVector<const Guard *, 1> tlsp::findGuards(OperationName op,
                                               StringRef rewrite) {
  if (rewrite.consume_front(op.getStringRef()))
    rewrite = rewrite.ltrim();
  SmallVector<const Guard *, 1> found;
  for (const Guard *guard : allGuards)
    if (op.isRegistered() && startsWithAny(op.getStringRef(), guard->ops) &&
        startsWithAny(rewrite, guard->rewrites))
      found.push_back(guard);
  return found;
}
