#include "server/model/parse/OpNames.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/IR/OpImplementation.h"

using namespace mlir;
using namespace tlsp;

std::string OpNames::getFullName(StringRef name, StringRef defaultDialect) {
  if (name.consume_front("\""))
    return name.rtrim('"').str();
  if (defaultDialect == unknownDialect)
    defaultDialect = name == "module" ? "builtin" : "";
  if (name.contains('.') || defaultDialect.empty())
    return name.str();
  return (defaultDialect + "." + name).str();
}

bool OpNames::isDialect(StringRef name) {
  return context.getOrLoadDialect(name);
}

bool OpNames::isBuiltInStablehlo(StringRef name) {
  return hlo::isBuiltInName(name, context);
}

std::optional<RegisteredOperationName> OpNames::find(StringRef name,
                                                     StringRef defaultDialect) {
  if (!name.contains('.')) {
    std::string fullName = getFullName(name, defaultDialect);
    return fullName == name ? std::nullopt : find(fullName, "");
  }
  if (auto op = RegisteredOperationName::lookup(name, &context))
    return op;
  if (!isDialect(name.split('.').first))
    return std::nullopt;
  return RegisteredOperationName::lookup(name, &context);
}

bool OpNames::isOp(StringRef name, StringRef defaultDialect) {
  // Nearly every dialect with functions has one.
  return name == "return" || find(name, defaultDialect);
}

StringRef OpNames::getInnerDialect(StringRef name, StringRef defaultDialect) {
  std::optional<RegisteredOperationName> op = find(name, defaultDialect);
  if (!op)
    return unknownDialect;
  auto *syntax = op->getInterface<OpAsmOpInterface>();
  return syntax ? syntax->getDefaultDialect() : "";
}

bool OpNames::isForeign(StringRef name, StringRef defaultDialect) {
  if (name.empty() || name.starts_with("\"") || find(name, defaultDialect))
    return false;
  std::string fullName = getFullName(name, defaultDialect);
  auto [dialect, mnemonic] = StringRef(fullName).split('.');
  if (mnemonic.empty())
    return defaultDialect == unknownDialect;
  // Other projects add their own ops to the transform dialect, and newer
  // versions to StableHLO.
  if (dialect == "transform" || isBuiltInStablehlo(dialect))
    return suggest(fullName, "").empty();
  return !isDialect(dialect);
}

bool OpNames::isForeignSymbol(StringRef head) {
  StringRef name = head.drop_front(), dialect = name.split('.').first;
  if (dialect.empty() || !isDialect(dialect))
    return !dialect.empty();
  if (isBuiltInStablehlo(dialect))
    return name != dialect && hlo::isNewerMnemonic(name.split('.').second);
  return dialect == "transform" && name != dialect &&
         !AbstractType::lookup(name, &context) &&
         !AbstractAttribute::lookup(name, &context);
}

/// One slip of the fingers. Projects derive their dialects' names by changing a
/// letter of a short one, or one at an end: `tpu`, `linalgx` and `emit`.
static bool isSlipFor(StringRef typed, StringRef known) {
  if (typed.equals_insensitive(known))
    return true;
  size_t at = std::ranges::mismatch(typed, known).in1 - typed.begin();
  if (typed.size() + 1 == known.size())
    return typed.substr(at) == known.substr(at + 1) && typed != "emit" &&
           (known.size() > 4 || (at > 0 && at < typed.size()));
  if (typed.size() == known.size() + 1)
    return at > 0 && typed.substr(at + 1) == known.substr(at) &&
           (at < known.size()
                ? known.size() > 3 || typed[at] == typed[at - 1]
                : typed.back() == known.back() || typed.back() == 's');
  if (typed.size() != known.size())
    return false;
  if (typed.substr(at + 1) == known.substr(at + 1))
    return known.size() > (at > 0 ? 3 : 4);
  return typed[at] == known[at + 1] && typed[at + 1] == known[at] &&
         typed.substr(at + 2) == known.substr(at + 2);
}

StringRef OpNames::suggestDialect(StringRef name) {
  auto [entry, isNew] = dialectSuggestions.try_emplace(name);
  auto [typed, mnemonic] = name.split('.');
  if (isNew && !mnemonic.empty())
    for (StringRef known : context.getAvailableDialects())
      if (isSlipFor(typed, known))
        if (auto op = find((known + "." + mnemonic).str(), ""))
          return entry->second = op->getStringRef();
  return entry->second;
}

StringRef OpNames::suggest(StringRef name, StringRef defaultDialect) {
  std::string fullName = getFullName(name, defaultDialect);
  auto [entry, isNew] = suggestions.try_emplace(fullName);
  if (!isNew)
    return entry->second;
  if (isBuiltInStablehlo(fullName))
    return entry->second = hlo::findMeantOp(fullName, context);
  auto [dialect, mnemonic] = StringRef(fullName).split('.');
  unsigned best = std::min<size_t>(mnemonic.size() / 3 + 1, 2) + 1;
  size_t bestShared = 0;
  for (RegisteredOperationName op : context.getRegisteredOperations()) {
    if (op.getDialectNamespace() != dialect)
      continue;
    unsigned distance = op.getStringRef().edit_distance(fullName, true, best);
    size_t shared = std::ranges::mismatch(op.getStringRef(), fullName).in1 -
                    op.getStringRef().begin();
    if (distance < best ||
        (distance == best && !entry->second.empty() && shared > bestShared)) {
      best = distance;
      bestShared = shared;
      entry->second = op.getStringRef();
    }
  }
  return entry->second;
}
