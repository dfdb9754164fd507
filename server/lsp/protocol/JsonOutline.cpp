#include "server/lsp/protocol/JsonOutline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LSP/Protocol.h"
#include <cstring>

using namespace llvm;
using lsp::ErrorCode;

namespace tlsp {
namespace {

/// For what is not cut out: the parser recurses, and needs much memory.
constexpr int maxDepth = 200;
constexpr size_t maxBytes = 32 << 20, maxObjects = 200'000, maxIdBytes = 1024;

Error makeParseError(Error error) {
  return make_error<lsp::LSPError>(
      "invalid JSON: " + toString(std::move(error)), ErrorCode::ParseError);
}

/// Just past the end of the string that starts at `quote`.
size_t skipString(StringRef json, size_t quote) {
  while ((quote = json.find('"', quote + 1)) != StringRef::npos) {
    size_t backslashes = quote - json.find_last_not_of('\\', quote) - 1;
    if (backslashes % 2 == 0)
      return quote + 1;
  }
  return StringRef::npos;
}

/// Finds only strings and brackets; the parser judges the rest.
struct Cutter {
  void scan();
  void cut(size_t begin, size_t end);

  StringRef json;
  bool cuts;
  std::string outline;
  std::vector<StringRef> pieces;
  size_t copied = 0, objects = 0;
  int depth = 0;
};

void Cutter::scan() {
  StringRef key;
  int changesDepth = -1;
  size_t changeBegin = 0;
  for (size_t at = 0; at < json.size() && depth <= maxDepth; ++at) {
    char next = json[at];
    if (next == ':' || isSpace(next))
      continue;
    StringRef before = std::exchange(key, {});
    if (next == '"') {
      size_t end = skipString(json, at);
      if (end == StringRef::npos)
        break;
      if (cuts && !changeBegin && before == R"("text")")
        cut(at, end);
      else
        key = json.slice(at, end);
      at = end - 1;
    } else if (next == '[' || next == '{') {
      if (next == '{' && depth == changesDepth)
        changeBegin = at;
      objects += next == '{' && !changeBegin;
      ++depth;
      if (cuts && !changeBegin && next == '[' &&
          before == R"("contentChanges")")
        changesDepth = depth;
    } else if (next == ']' || next == '}') {
      if (--depth < changesDepth)
        changesDepth = -1;
      else if (depth == changesDepth && changeBegin)
        cut(std::exchange(changeBegin, 0), at + 1);
    }
  }
  outline += json.substr(copied, maxBytes + 1);
}

void Cutter::cut(size_t begin, size_t end) {
  outline += json.slice(copied, begin);
  outline += '"' + utostr(pieces.size()) + '"';
  pieces.push_back(json.slice(begin, end));
  copied = end;
}

} // namespace

json::Value findRequestId(StringRef json) {
  StringRef id;
  bool hasMethod = false;
  int64_t depth = 0;
  for (size_t at = 0; at < json.size() && (id.empty() || !hasMethod);) {
    char next = json[at];
    depth += (next == '{' || next == '[') - (next == '}' || next == ']');
    size_t end = next == '"' ? skipString(json, at) : at + 1;
    StringRef key = json.slice(std::exchange(at, end), end);
    if (next != '"' || depth != 1)
      continue;
    StringRef value = json.substr(end).ltrim();
    if (!value.consume_front(":"))
      continue;
    hasMethod |= key == R"("method")";
    value = value.ltrim().take_front(maxIdBytes);
    if (key == R"("id")")
      id =
          value.take_front(value.starts_with("\"") ? skipString(value, 0)
                                                   : value.find_first_of(",}"));
  }
  auto value = expectedToOptional(json::parse(id));
  bool isValid = value && (value->getAsString() || value->getAsNumber());
  return hasMethod && isValid ? *value : nullptr;
}

Expected<JsonOutline> JsonOutline::parse(StringRef json, bool cuts,
                                         json::Value *refusedId) {
  auto refuse = [&](ErrorCode code, const Twine &why) {
    if (refusedId)
      *refusedId = findRequestId(json);
    return make_error<lsp::LSPError>(why.str(), code);
  };
  Cutter cutter{json, cuts};
  cutter.scan();
  if (cutter.depth > maxDepth)
    return refuse(
        ErrorCode::ParseError,
        formatv("the JSON nests deeper than the limit of {0}", maxDepth));
  std::string &outline = cutter.outline;
  if (outline.size() > maxBytes || cutter.objects > maxObjects)
    return refuse(ErrorCode::InvalidRequest,
                  formatv("the message is over the limit of {0} MB and {1} "
                          "objects, not counting "
                          "a document's text and changes",
                          maxBytes >> 20, maxObjects));
  if (!json::isUTF8(outline))
    outline = json::fixUTF8(outline);
  Expected<json::Value> value = json::parse(outline);
  if (!value)
    return makeParseError(value.takeError());
  return JsonOutline{std::move(*value), std::move(cutter.pieces)};
}

StringRef JsonOutline::findCut(const json::Value *placeholder) const {
  size_t index;
  if (!placeholder ||
      !to_integer(placeholder->getAsString().value_or(""), index) ||
      index >= pieces.size())
    return {};
  return pieces[index];
}

Expected<StringRef> unescapeInPlace(StringRef quoted) {
  StringRef escaped = quoted.drop_front().drop_back();
  char *out = const_cast<char *>(escaped.data());
  auto append = [&](StringRef piece) {
    if (out != piece.data())
      memmove(out, piece.data(), piece.size());
    out += piece.size();
  };
  for (StringRef rest = escaped; !rest.empty();) {
    StringRef plain = rest.take_front(rest.find('\\'));
    append(plain);
    rest = rest.drop_front(plain.size());
    if (rest.consume_front("\\n")) {
      *out++ = '\n';
    } else if (rest.consume_front("\\\"")) {
      *out++ = '"';
    } else if (!rest.empty()) {
      // The rarer escapes, in a run so that surrogate pairs stay together.
      size_t size = 0;
      while (rest.substr(size).starts_with("\\"))
        size += rest.substr(size).starts_with("\\u") ? 6 : 2;
      auto run = json::parse(("\"" + rest.take_front(size) + "\"").str());
      if (!run)
        return makeParseError(run.takeError());
      append(*run->getAsString());
      rest = rest.substr(size);
    }
  }
  return escaped.take_front(out - escaped.data());
}

} // namespace tlsp
