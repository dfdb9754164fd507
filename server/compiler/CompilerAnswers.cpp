#include "server/compiler/CompilerAnswers.h"
#include "server/compiler/ChunkText.h"
#include "server/compiler/CompilerProcess.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {
namespace {

constexpr StringLiteral marker = "// -----\n", inputName = "<stdin>",
                        splitPrefix = "within split at ",
                        placePrefix = "\"<chunk>\":";
constexpr size_t maxMessageSize = 2000, maxMessages = 1000;

/// Chunks as one input.
class Batch {
public:
  void add(StringRef chunk) {
    if (!ranges.empty())
      text += "\n" + marker.str();
    ranges.push_back({Offset(text.size()), Offset(text.size() + chunk.size())});
    text += chunk;
    for (size_t at = lines.back(); (at = text.find('\n', at) + 1);)
      lines.push_back(at);
  }

  struct Place {
    size_t chunk;
    Offset offset;
  };
  /// Reads what follows `<stdin>`: `:3:7`, or, as MLIR counted from the split
  /// marker up to some version, `:12 offset :3:7`.
  std::optional<Place> takePlace(StringRef &rest) const {
    size_t line = 0, column = 0, base = 1;
    auto take = [&](size_t &number) {
      rest.consume_front("\"");
      return rest.consume_front(":") && !rest.consumeInteger(10, number);
    };
    if (!take(line) ||
        (rest.consume_front(" offset ") && (base = line, !take(line))) ||
        !take(column) || !line || !base || !column ||
        line + base - 1 > lines.size())
      return std::nullopt;
    size_t offset = lines[line + base - 2] + column - 1;
    // An error at the end of a chunk lies on the marker behind it.
    auto next = partition_point(
        ranges, [&](Range range) { return range.begin <= offset; });
    return Place{
        size_t(next - ranges.begin() - 1),
        Offset(std::min<size_t>(offset, next[-1].end) - next[-1].begin)};
  }

  StringRef getLine(Place place) const {
    StringRef front =
        StringRef(text).take_front(ranges[place.chunk].begin + place.offset);
    return StringRef(text).substr(front.rfind('\n') + 1).split('\n').first;
  }

  std::string text;

private:
  std::vector<Range> ranges;
  std::vector<size_t> lines = {0};
};

/// Respells locations, so that they say the same in any batch and version.
std::string placeInChunk(StringRef output, const Batch &batch, size_t chunk) {
  std::string placed;
  for (size_t at; (at = output.find(inputName)) != StringRef::npos;) {
    StringRef before = output.take_front(at);
    StringRef rest = output.drop_front(at + inputName.size());
    before.consume_back(splitPrefix);
    std::optional<Batch::Place> place = batch.takePlace(rest);
    if (place && place->chunk == chunk && before.consume_back("\""))
      placed += (before + placePrefix + Twine(place->offset) + ":0").str();
    else
      placed += output.drop_back(rest.size());
    output = rest;
  }
  return placed += output;
}

bool isCaretLine(StringRef line) { return line.trim(" \t\r~") == "^"; }

/// LLVM shows a tab as spaces.
bool isSameLine(StringRef shown, StringRef source) {
  auto dropSpaces = [](StringRef line) {
    return make_filter_range(line, std::not_fn(isSpace));
  };
  return equal(dropSpaces(shown), dropSpaces(source));
}

/// Hands the diagnostics to the answers. One without a place goes to a sole
/// chunk, and otherwise nowhere.
void readMessages(StringRef errors, const Batch &batch,
                  MutableArrayRef<Answer> answers) {
  SmallVector<StringRef> lines;
  errors.split(lines, '\n');
  Answer *blamed = nullptr;
  std::string *open = nullptr;
  std::optional<Batch::Place> place;
  for (auto [index, line] : enumerate(lines)) {
    // The source line that it shows may hold anything, and has no caret below
    // it unless it is ASCII.
    if (isCaretLine(line) ||
        (place && !isASCII(line) && isSameLine(line, batch.getLine(*place))) ||
        (index + 1 < lines.size() && isCaretLine(lines[index + 1]))) {
      open = nullptr;
      continue;
    }
    size_t at = StringRef::npos;
    StringRef kind;
    for (StringRef each : {"error: ", "note: ", "warning: ", "remark: "})
      if (size_t found = line.find(each);
          found < at && (!found || line.take_front(found).ends_with(": ")))
        at = found, kind = each;
    if (kind.empty()) {
      if (open && !line.empty() && open->size() < maxMessageSize)
        *open += "\n" + line.take_front(maxMessageSize).str();
      continue;
    }
    StringRef head = line.take_front(at);
    head.consume_front(splitPrefix);
    place =
        head.consume_front(inputName) ? batch.takePlace(head) : std::nullopt;
    Answer *answer = place                 ? &answers[place->chunk]
                     : answers.size() == 1 ? &answers.front()
                                           : nullptr;
    CompilerMessage message{
        place ? place->offset : unknownPlace,
        line.substr(at + kind.size(), maxMessageSize).str()};
    open = nullptr;
    if (kind == "note: ") {
      if (blamed && (!answer || answer == blamed))
        open = &blamed->errors.back().notes.emplace_back(message).text;
      continue;
    }
    blamed = nullptr;
    if (!answer || answer->errors.size() + answer->remarks.size() > maxMessages)
      continue;
    if (kind == "error: ")
      open = &(blamed = answer)->errors.emplace_back(message).text;
    else
      answer->remarks.push_back(message.text);
  }
}

/// The line of its stderr that says most about a failure without a diagnostic.
std::string findLastWords(const CompilerExit &exit) {
  constexpr size_t maxSize = 300;
  StringRef errors = StringRef(exit.errors).trim();
  // Python ends with the cause, and LLVM starts with it.
  StringRef line = errors.starts_with("Traceback")
                       ? errors.substr(errors.rfind('\n') + 1)
                       : errors.split('\n').first;
  return line.empty() || line.starts_with_insensitive("please ")
             ? ""
             : ": " + line.take_front(maxSize).str();
}

class Asker {
public:
  Asker(const Settings &settings, ArrayRef<std::string> chunks,
        const CompilerFlags &flags)
      : answers(chunks.size()), settings(settings), flags(flags) {
    append_range(this->chunks, map_range(chunks, blankMarks));
    append_values(this->flags, "--mlir-disable-threading",
                  "--mlir-print-op-on-diagnostic=false");
  }

  Error askAll();

  std::vector<Answer> answers;
  bool works = false;

private:
  Error askAlone(size_t index);
  Expected<size_t> askTogether(ArrayRef<size_t> indices);
  Error checkThatItWorks();
  Error fail(const Twine &cause) const {
    return createStringError("the compiler " + settings.compiler.words.front() +
                             " " + cause);
  }

  const Settings &settings;
  std::vector<std::string> chunks;
  CompilerFlags flags;
};

Error Asker::checkThatItWorks() {
  if (works)
    return Error::success();
  Expected<CompilerExit> exit = runCompiler(settings, flags, "module {}\n");
  if (!exit)
    return fail(toString(exit.takeError()));
  works = exit->succeeded && StringRef(exit->output).contains("module");
  if (works)
    return Error::success();
  return fail((!exit->death.empty() ? exit->death
               : exit->succeeded    ? "prints no MLIR"
                                    : "fails") +
              " on an empty module" + findLastWords(*exit));
}

Error Asker::askAlone(size_t index) {
  Batch batch;
  batch.add(chunks[index]);
  Expected<CompilerExit> exit = runCompiler(settings, flags, batch.text);
  if (!exit)
    return fail(toString(exit.takeError()));
  Answer &answer = answers[index] = {};
  readMessages(exit->errors, batch, answer);
  answer.isAccepted = exit->succeeded && exit->death.empty();
  works |= answer.isAccepted ? StringRef(exit->output).contains("module")
                             : !answer.errors.empty() &&
                                   answer.errors.front().offset != unknownPlace;
  if (answer.isAccepted) {
    answer.output = placeInChunk(exit->output, batch, 0);
    answer.errors.clear();
  } else if (!exit->death.empty() || answer.errors.empty()) {
    answer.died = true;
    answer.errors = {
        {.text =
             formatv("{0} {1} on this chunk{2}", settings.compiler.getName(),
                     exit->death.empty() ? "failed" : exit->death,
                     findLastWords(*exit))}};
  }
  return checkThatItWorks();
}

/// Gives how many of the first it has answered.
Expected<size_t> Asker::askTogether(ArrayRef<size_t> indices) {
  Batch batch;
  for (size_t index : indices)
    batch.add(chunks[index]);
  CompilerFlags splitting = flags;
  splitting.push_back("--split-input-file");
  Expected<CompilerExit> exit = runCompiler(settings, splitting, batch.text);
  if (!exit)
    return fail(toString(exit.takeError()));
  SmallVector<StringRef> outputs;
  StringRef(exit->output).split(outputs, marker);
  if (!exit->death.empty() || outputs.size() < indices.size())
    outputs.pop_back();
  if (outputs.size() > indices.size())
    outputs.clear();
  works |= !outputs.empty();
  if (Error error = checkThatItWorks())
    return error;

  std::vector<Answer> found(indices.size());
  readMessages(exit->errors, batch, found);
  for (auto [number, output] : enumerate(outputs)) {
    Answer &answer = answers[indices[number]] = std::move(found[number]);
    if ((answer.isAccepted = !output.trim().empty())) {
      answer.output = placeInChunk(output, batch, number);
      answer.errors.clear();
    } else if (answer.errors.empty()) {
      if (Error error = askAlone(indices[number]))
        return error;
    }
  }
  return outputs.size();
}

Error Asker::askAll() {
  std::vector<size_t> together;
  for (auto [index, chunk] : enumerate(chunks))
    if (!StringRef(chunk).contains("// ---") &&
        !StringRef(chunk).contains(inputName))
      together.push_back(index);
    else if (Error error = askAlone(index))
      return error;
  for (ArrayRef<size_t> rest = together; !rest.empty();) {
    size_t done = 0;
    if (rest.size() > 1)
      if (Error error = askTogether(rest).moveInto(done))
        return error;
    rest = rest.drop_front(done);
    // Its last output was lost in a buffer, so the culprit is one of the next.
    for (bool isFound = false; !isFound && !rest.empty();) {
      size_t index = rest.consume_front();
      if (Error error = askAlone(index))
        return error;
      isFound = answers[index].died;
    }
  }
  return Error::success();
}

} // namespace

CompilerFlags getLocatedFlags(bool isGeneric, bool canonicalizes) {
  CompilerFlags flags = {"--mlir-print-debuginfo", "--mlir-print-local-scope"};
  if (isGeneric)
    flags.push_back("--mlir-print-op-generic");
  if (canonicalizes)
    flags.push_back("--canonicalize");
  return flags;
}

Expected<std::vector<Answer>> askCompiler(const Settings &settings,
                                          ArrayRef<std::string> chunks,
                                          const CompilerFlags &flags,
                                          bool runsPasses) {
  Asker asker(settings, chunks, flags);
  asker.works = runsPasses;
  if (Error error = asker.askAll())
    return error;
  return std::move(asker.answers);
}

SmallVector<Offset, 1> findPlaces(StringRef location) {
  SmallVector<Offset, 1> places;
  while (!(location = location.split(placePrefix).second).empty())
    location.consumeInteger(10, places.emplace_back());
  return places;
}

} // namespace tlsp
