#include "server/model/parse/StatementParser.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "server/model/Document.h"
#include "server/model/parse/Fragment.h"
#include "server/model/parse/ParserRun.h"
#include "server/model/parse/StatementPieces.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace mlir;
using namespace tlsp;
using Kind = Statement::Kind;

/// How many prototypes are kept that no statement uses any more.
static constexpr size_t spareLimit = 4096;

StatementParser::Key StatementParser::computeKey(const Input &input,
                                                 Range range, bool asValue,
                                                 Denumberer *denumberer) {
  auto addWord = [&](uint64_t word) {
    keyText += StringRef(reinterpret_cast<const char *>(&word), sizeof word);
  };
  auto addText = [&](Range piece) {
    if (denumberer)
      return denumberer->add(piece.in(input.text));
    if (piece.size() < bulkSize) {
      keyText += piece.in(input.text);
      return;
    }
    auto hash = llvm::xxh3_128bits(arrayRefFromStringRef(piece.in(input.text)));
    addWord(hash.low64);
    addWord(hash.high64);
  };

  const Statement &statement = input.statement;
  // A text that is taken as it is must not pass for a template's.
  keyText.assign(1, denumberer ? 'F' : 'T');
  if (!asValue) {
    keyText += statement.parent->defaultDialect;
    // Prototypes give names by their place, which the results shift.
    addWord(llvm::count_if(statement.names, [&](const Name &name) {
      return name.range.begin < range.begin;
    }));
    addWord(countResults(statement));
    if (denumberer) {
      keyText += statement.opName.in(input.text);
      range.begin = statement.opName.end;
    }
  }
  llvm::SmallDenseMap<uint64_t, uint32_t, 16> ordinals;
  auto addName = [&](const Name &name) {
    keyText.push_back(char(name.kind));
    if (name.kind == Name::Kind::Value || name.kind == Name::Kind::Block) {
      uint64_t ordinal =
          ordinals.try_emplace(name.id, ordinals.size()).first->second;
      // `%` and `%x#0` are wrong where `%x` is right.
      keyText.push_back(char((name.range.size() == 1) +
                             2 * name.range.in(input.text).contains('#')));
      return addWord(ordinal << 32 | name.number);
    }
    if (name.kind == Name::Kind::Location)
      return addWord(llvm::count_if(statement.names, [&](const Name &inner) {
        return name.range.contains(inner.range);
      }));
    addText(name.range);
    if (name.kind == Name::Kind::Alias && name.role == Name::Role::Use)
      addWord(reinterpret_cast<uintptr_t>(
          getAliasValue(input.findAlias(name)).getAsOpaquePointer()));
  };
  if (asValue && input.text.substr(range.begin).starts_with("loc")) {
    addText(range);
    for (const Name &name : statement.names)
      if (name.kind == Name::Kind::Alias && range.contains(name.range))
        addName(name);
  } else {
    forEachPiece(statement, range, addText, addName,
                 [&](unsigned) { keyText.push_back('\xFF'); });
  }
  auto hash = llvm::xxh3_128bits(arrayRefFromStringRef(keyText));
  return {hash.low64 >> 1, hash.high64};
}

StatementParser::StatementParser(Workspace &workspace)
    : workspace(workspace), opNames(workspace.context), forgetAt(spareLimit) {
  Fragment::prepare(workspace.context);
}

StatementParser::~StatementParser() = default;

static tlsp::Range getParsedRange(const StatementParser::Input &input) {
  return {input.statement.opName.begin, Offset(input.text.size())};
}

StatementParser::Output StatementParser::parse(const Input &input) {
  Range range = getParsedRange(input);
  return findOrParse(computeKey(input, range, false), input, range, false);
}

StatementParser::Output StatementParser::parseValue(const Input &input,
                                                    Range range) {
  return findOrParse(computeKey(input, range, true), input, range, true);
}

StatementParser::Output StatementParser::parseOrDerive(const Input &input) {
  StringRef opName = input.statement.opName.in(input.text);
  if (!mayHaveTemplate(opName, input.statement.parent->defaultDialect))
    return parse(input);
  Range range = getParsedRange(input);
  Denumberer denumberer(keyText, opName);
  Key key = computeKey(input, range, false, &denumberer);
  Numbers *numbers = denumberer.getNumbers();
  if (!numbers)
    return parse(input);
  if (numbers->empty())
    return findOrParse(key, input, range, false);

  auto shared = templates.find(key);
  if (shared == templates.end()) {
    Output output = parse(input);
    if (!output.prototype || !canBeTemplate(*output.prototype, *numbers))
      return output;
    shared = templates.insert({key, {output.prototype, numbers->sizes}}).first;
  }
  Output output{shared->second.prototype};
  output.variation.emplace(shared->second.sizes, std::move(*numbers));
  return output;
}

Value StatementParser::getPlaceholder(Type type) {
  Value &placeholder = placeholders[type];
  if (!placeholder)
    placeholder =
        placeholderOwner.addArgument(type, UnknownLoc::get(&workspace.context));
  return placeholder;
}

StatementParser::Output StatementParser::findOrParse(Key key,
                                                     const Input &input,
                                                     Range range,
                                                     bool asValue) {
  if (auto known = prototypes.find(key); known != prototypes.end())
    return {known->second};

  // Addresses are part of the key, and differ in the next process.
  uint64_t watchKey =
      llvm::xxh3_64bits(range.in(input.text).take_front(bulkSize));
  for (const CrashRecord &crash :
       workspace.watch.findCrashes(Phase::Parse, watchKey))
    return {nullptr, "MLIR's parser " + crash.cause + " on this statement",
            range.begin};

  Watch::Task task(workspace.watch, Phase::Parse, watchKey,
                   workspace.statementMs + range.size() / 1000);
  Output output = runParser(input, range, asValue, watchKey);
  if (output.prototype) {
    forgetUnused();
    prototypes.try_emplace(key, output.prototype);
  }
  return output;
}

StatementParser::Output StatementParser::runParser(const Input &input,
                                                   Range range, bool asValue,
                                                   uint64_t watchKey) {
  // MLIR renames a resource that it has seen before, so each parse that names
  // one starts with none.
  bool namesResource = input.statement.kind == Kind::Resources;
  forEachPiece(
      input.statement, range,
      [&](Range piece) {
        namesResource |= piece.in(input.text)
                             .take_front(bulkSize)
                             .contains("dense_resource");
      },
      [](const Name &) {}, [](unsigned) {});
  if (namesResource) {
    auto manager = std::make_shared<DialectResourceBlobManager>();
    DenseResourceElementsHandle::getManagerInterface(&workspace.context)
        .setBlobManager(blobManagers.emplace_back(std::move(manager)));
  }

  return parseWithMlir(workspace.context, opNames, input, range, asValue,
                       watchKey);
}

void StatementParser::forgetUnused() {
  if (prototypes.size() < forgetAt)
    return;
  templates.clear();
  for (auto entry = prototypes.begin(); entry != prototypes.end(); ++entry)
    if (entry->second.use_count() == 1)
      prototypes.erase(entry);
  forgetAt = prototypes.size() * 2 + spareLimit;
}
