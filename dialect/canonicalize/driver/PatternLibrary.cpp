#include "dialect/canonicalize/driver/PatternLibrary.h"
#include "dialect/canonicalize/guards/Guard.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace tlsp;

/// These compute nothing and ask nothing of a value, while a run of one would
/// take in a whole loop, branch or function.
constexpr StringLiteral provenRewrites[] = {
    // A result has the sizes of its destination, by that interface's contract.
    "DimOfDestStyleOp",
    // Casts go around a loop's body, and a guard proves the sizes.
    "ForOpTensorCastFolder",
    // The branch that a constant chooses takes the place of its scf.if.
    "RemoveStaticCondition",
    // A jump to a jump goes straight on, and a block joins its one predecessor.
    "SimplifyPassThroughCondBranch",
    "cf.br canonicalize",
};

void PatternLibrary::refresh() {
  if (applicator && registeredOps == context.getRegisteredOperations().size())
    return;
  RewritePatternSet collected(&context);
  for (Dialect *dialect : context.getLoadedDialects())
    dialect->getCanonicalizationPatterns(collected);
  for (RegisteredOperationName op : context.getRegisteredOperations())
    op.getCanonicalizationPatterns(collected, &context);
  registeredOps = context.getRegisteredOperations().size();
  entries.clear();
  applicator.reset();
  patterns = FrozenRewritePatternSet(std::move(collected));
  applicator = std::make_unique<PatternApplicator>(patterns);
  applicator->applyDefaultCostModel();
}

static std::string withoutNamespaces(StringRef name) {
  std::string plain;
  while (!name.empty()) {
    if (name.consume_front("(anonymous namespace)::") ||
        name.consume_front("{anonymous}::"))
      continue;
    if (name.consume_front("::")) {
      while (!plain.empty() &&
             (llvm::isAlnum(plain.back()) || plain.back() == '_'))
        plain.pop_back();
      continue;
    }
    plain += name.front();
    name = name.drop_front();
  }
  return plain;
}

static std::string getReadableName(OperationName op, const Pattern *pattern) {
  if (!pattern)
    return (op.getStringRef() + " fold").str();
  // An op's `canonicalize` method is wrapped in a class of this name.
  StringRef name = pattern->getDebugName();
  if (name.empty() || name.ends_with("FnPattern"))
    return (op.getStringRef() + " canonicalize").str();
  // The first template argument is the op; the others are plumbing.
  std::string plain = withoutNamespaces(name);
  size_t comma = plain.find(',');
  if (comma != std::string::npos && StringRef(plain).count('<') == 1)
    return plain.substr(0, comma) + ">";
  return plain;
}

const PatternLibrary::Entry &PatternLibrary::lookup(OperationName op,
                                                    const Pattern *pattern) {
  auto [entry, isNew] = entries.try_emplace({op, pattern});
  if (isNew) {
    StringRef name = names.save(getReadableName(op, pattern));
    entry->second = {name, findGuards(op, name),
                     name == "InferStaticShapeOfOperands",
                     llvm::is_contained(provenRewrites, name)};
  }
  return entry->second;
}
