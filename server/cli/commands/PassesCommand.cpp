#include "server/cli/Inputs.h"
#include "server/cli/SourceFile.h"
#include "server/cli/Terminal.h"
#include "server/cli/commands/Commands.h"
#include "server/dump/Dump.h"
#include "server/edit/diff/Diff.h"
#include "server/lsp/protocol/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp::cli {
namespace {

struct Lister {
  /// Whether the section is in the file or folder that was named.
  bool isNamed(unsigned section) const;
  /// The section's file, by way of the name that was given.
  std::string getFile(Dump::Place place) const {
    return (name.rtrim('/') + place.path.substr(path.size())).str();
  }
  Dump::Place locate(unsigned section) const {
    return dump.locate(dump.sections[section].range.begin);
  }
  std::string describe(unsigned section) const;
  std::string getDiff(unsigned section) const;
  void writeJson(json::OStream &out, unsigned section) const;

  Dump &dump;
  StringRef name, path;
};

bool Lister::isNamed(unsigned section) const {
  StringRef rest = locate(section).path;
  return rest.empty() ||
         (rest.consume_front(path) && (rest.empty() || rest.front() == '/'));
}

std::string Lister::describe(unsigned index) const {
  const DumpSection &section = dump.sections[index];
  Dump::Place place = locate(index);
  StringRef symbol = section.title.split(" operation: @").second.rtrim(')');
  if (symbol.empty())
    symbol = section.head.symbol;
  std::string subject =
      formatv("{0} {1}{2}{3}", section.header.isBefore ? "before" : "after",
              section.header.pass, section.header.hasFailed ? " failed" : "",
              symbol.empty() ? "" : " on @" + symbol.str());
  return formatv("{0}. {1}:{2}: {3}: {4}\n", index + 1,
                 neutralize(getFile(place)), place.position.line + 1,
                 Painter(Stream::Out)(Ink::Bold, neutralize(subject)),
                 neutralize(dump.summarize(index)));
}

std::string Lister::getDiff(unsigned section) const {
  if (dump.sections[section].before.empty())
    return "";
  DiffSides sides = dump.getSides(section);
  return formatHunks(diffTexts(sides.before, sides.after));
}

void Lister::writeJson(json::OStream &out, unsigned index) const {
  const PassHeader &header = dump.sections[index].header;
  Dump::Place place = locate(index);
  SectionChange change = dump.compare(index);
  out.attribute("pass", toJsonString(header.pass));
  if (!place.path.empty())
    out.attribute("file", toJsonString(getFile(place)));
  out.attribute("line", place.position.line + 1);
  out.attribute("changed", change.changed);
  out.attribute("added", change.added);
  out.attribute("removed", change.removed);
  if (unsigned cause = dump.findCause(index);
      change.changed == true && cause != index)
    out.attribute("changedBy",
                  cause == noOp
                      ? nullptr
                      : toJsonString(dump.sections[cause].header.pass));
}

void list(const Lister &lister, const Options &options) {
  std::vector<unsigned> listed;
  for (unsigned index = 0; index < lister.dump.sections.size(); ++index)
    if (options.section ? index + 1 == *options.section : lister.isNamed(index))
      listed.push_back(index);
  std::string diff = options.section ? lister.getDiff(listed[0]) : "";
  if (options.format == Format::Json) {
    json::OStream out(outs(), /*IndentSize=*/2);
    out.array([&] {
      for (unsigned index : listed)
        out.object([&] {
          lister.writeJson(out, index);
          if (options.section)
            out.attribute("diff", toJsonString(diff));
        });
    });
    outs() << "\n";
    return;
  }
  for (unsigned index : listed)
    outs() << lister.describe(index);
  Painter paint(Stream::Out);
  if (!diff.empty())
    for (StringRef line : split(StringRef(diff).drop_back(), '\n'))
      outs() << paint.diff(neutralize(line) + "\n");
}

Error showPasses(const Input &input, const Options &options) {
  uint64_t limit = input.profile->settings.limits.fileMegabytes;
  SmallString<256> path(input.path);
  bool isFolder = sys::fs::is_directory(options.paths.front());
  std::string text;
  if (isFolder) {
    if (std::error_code code = sys::fs::real_path(options.paths.front(), path))
      return errorCodeToError(code);
  } else if (!path.empty()) {
    if (Error error = readSource(path, limit).moveInto(text))
      return error;
  }
  StringRef own = path.empty() ? input.content : text;
  if (Error error = checkIsText(own))
    return error;
  Expected<DumpTree> tree = DumpTree::read(path, own, limit);
  if (!tree)
    return tree.takeError();
  Dump dump(own, std::move(*tree));
  if (dump.sections.empty())
    return createStringError(
        "it is no pass dump: it has no '// -----// IR Dump' header, as "
        "--mlir-print-ir-after-all writes to stderr");
  if (options.section && *options.section - 1 >= dump.sections.size())
    return createStringError("it has no section " + Twine(*options.section) +
                             "; they count from 1 to " +
                             Twine(dump.sections.size()));
  list({dump, isFolder ? options.paths.front() : input.name, path}, options);
  return Error::success();
}

} // namespace

ExitCode runPasses(const Options &options) {
  Inputs inputs = findInputs(options);
  if (inputs.failures || inputs.files.empty())
    return Failure;
  const Input &input = inputs.files.front();
  if (Error error = showPasses(input, options)) {
    printError((input.isNamed ? input.name : options.paths.front()) + ": " +
               toString(std::move(error)));
    return Failure;
  }
  return Clean;
}

} // namespace tlsp::cli
