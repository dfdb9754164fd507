#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "server/cli/Terminal.h"
#include "server/cli/WorkerPool.h"
#include "server/cli/commands/Commands.h"
#include "server/ide/StatementQueries.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "server/ide/hover/UnitFacts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace mlir;
using llvm::formatv;
namespace json = llvm::json;

namespace tlsp::cli {
namespace {

/// A tensor or memref that the text names.
struct Entry {
  /// Null outside any function.
  Statement *function;
  Value value;
  Offset offset;
};

class Lister {
public:
  Lister(OpenText &file, Outcome &outcome) : file(file), out(outcome.text) {}

  void writeJson(SectionSizes &sizes, const Entry &entry) {
    out << (std::exchange(isFirst, false) ? "\n  " : ",\n  ");
    json::OStream object(out);
    object.object([&] {
      object.attribute("function",
                       entry.function
                           ? json::Value(json::fixUTF8(getName(entry)))
                           : nullptr);
      object.attribute("value", file.document.getSpelling(entry.value));
      object.attribute("line", getLine(entry.offset));
      object.attribute("type",
                       json::fixUTF8(getSpelling(entry.value.getType())));
      object.attribute("dims", getDims(sizes, entry.value));
    });
  }

  void writeText(SectionSizes &sizes, const Entry &entry) {
    Value value = entry.value;
    if (cast<ShapedType>(value.getType()).hasStaticShape())
      return;
    if (std::exchange(function, entry.function) != entry.function) {
      out << (std::exchange(isFirst, false) ? "" : "\n")
          << (entry.function ? "@" + neutralize(getName(entry)) : "module")
          << "\n";
      explained.clear();
    }
    out << formatv("{0,6}  {1}: {2}", getLine(entry.offset),
                   file.document.getSpelling(value),
                   neutralize(getSpelling(value.getType())));
    if (!hasDynamicSize(value)) {
      out << "\n";
      return;
    }
    out << " = " << sizes.wording.printShape(value);
    for (Quantity size : getOpenQuantities(value)) {
      if (sizes.wording.printSize(value, size.dim).empty()) {
        writeNote(formatv("dim {0} is ", size.dim).str(),
                  sizes.wording.describeLoss(size));
        continue;
      }
      // The names of another function's arguments would be taken for its own.
      for (const SizeSymbol *input :
           sizes.analysis.getFormula(size)->getSymbols())
        if (input->name.empty() && entry.function &&
            !entry.function->getRange().contains(
                UnitContext::getRange(input->quantity.value)) &&
            explained.insert(input).second)
          writeNote("", sizes.wording.describeInput(*input));
    }
    out << "\n";
  }

private:
  void writeNote(StringRef subject, const Note &note) {
    out << formatv("; {0}{1} (line {2})", subject, neutralize(note.message),
                   getLine(note.range.begin));
  }

  static json::Value getDims(SectionSizes &sizes, Value value) {
    auto type = cast<ShapedType>(value.getType());
    if (!type.hasRank())
      return nullptr;
    json::Array dims;
    for (unsigned dim : llvm::seq<unsigned>(type.getRank())) {
      std::string size = sizes.wording.printSize(value, dim);
      if (int64_t number = type.getDimSize(dim);
          ShapedType::isStatic(number) || llvm::to_integer(size, number))
        dims.push_back(number);
      else
        dims.push_back(size.empty() ? json::Value(nullptr) : std::move(size));
    }
    return dims;
  }

  std::string getName(const Entry &entry) {
    return getSymbolName(file.document, *entry.function);
  }
  uint32_t getLine(Offset offset) {
    return file.getLines().getLine(offset) + 1;
  }
  const std::string &getSpelling(Type type) {
    std::string &spelling = spellings[type];
    return spelling.empty() ? spelling = spell(type) : spelling;
  }

  OpenText &file;
  llvm::raw_string_ostream out;
  bool isFirst = true;
  std::optional<Statement *> function;
  DenseSet<const SizeSymbol *> explained;
  DenseMap<Type, std::string> spellings;
};

} // namespace

static void forEachEntry(const Document &document, Statement &statement,
                         Statement *function, function_ref<void(Entry)> visit) {
  if (!statement.bodies.empty() && isFunction(document, statement))
    function = &statement;
  for (Name &name : statement.names) {
    if (!name.definesValue())
      continue;
    NameRef definition{&statement, &name};
    for (Value value : getValues(definition))
      if (isTensorOrMemRef(value.getType()))
        visit({function, value, definition.getRange().begin});
  }
  for (auto &body : statement.bodies)
    for (auto &inner : body->statements)
      forEachEntry(document, *inner, function, visit);
}

static Outcome listShapes(Job &job, const Options &options) {
  OpenText &file = job.getOriginal();
  const Document &document = file.document;
  StringRef only = options.onlyFunction;
  only.consume_front("@");
  Outcome outcome;
  for (const Finding &finding : file.linter.checkText())
    if (finding.severity == Severity::Error) {
      outcome.code = Unclean;
      outcome.messages += file.describe(finding.range.begin) + ": " +
                          formatError(finding.message);
    }
  DenseSet<Statement *> chosen;
  for (const auto &section : document.getSections())
    section->walk([&](Statement &statement) {
      if (!only.empty() && isFunction(document, statement) &&
          getSymbolName(document, statement) == only)
        chosen.insert(&statement);
    });
  if (!only.empty() && chosen.empty())
    return Outcome::failure(job.input.name + " defines no function @" + only);

  bool isJson = options.format == Format::Json;
  Lister lister(file, outcome);
  for (const auto &section : document.getSections()) {
    SectionSizes sizes(document, *section, &file.linter);
    forEachEntry(document, *section, nullptr, [&](const Entry &entry) {
      if (only.empty() || chosen.contains(entry.function))
        isJson ? lister.writeJson(sizes, entry)
               : lister.writeText(sizes, entry);
    });
  }
  if (isJson)
    outcome.text = "[" + outcome.text + "\n]\n";
  return outcome;
}

ExitCode runShapes(const Options &options, const DialectRegistry &registry) {
  return runOnOneFile(options, registry,
                      [&](Job &job) { return listShapes(job, options); });
}

} // namespace tlsp::cli
