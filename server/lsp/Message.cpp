#include "server/lsp/Message.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <cstring>

using namespace llvm;

namespace tlsp {
namespace {

/// The parser recurses, and takes many times a value's size in memory.
constexpr int maxDepth = 200;
constexpr size_t maxOutlineBytes = 64 << 20;

/// Just past the end of the string that starts at `quote`.
size_t skipString(StringRef json, size_t quote) {
  while ((quote = json.find('"', quote + 1)) != StringRef::npos) {
    size_t backslashes = quote - json.find_last_not_of('\\', quote) - 1;
    if (backslashes % 2 == 0)
      return quote + 1;
  }
  return StringRef::npos;
}

/// A message with the string of each `text` cut out, and its index put there.
struct Outline {
  std::string json;
  std::vector<StringRef> texts;
  bool tooDeep = false;
};

Outline makeOutline(StringRef json) {
  Outline outline;
  size_t copied = 0;
  StringRef lastString;
  int depth = 0;
  for (size_t at = 0; at < json.size() && depth <= maxDepth;) {
    char next = json[at];
    if (next != '"') {
      depth += (next == '[' || next == '{') - (next == ']' || next == '}');
      if (next != ':' && !isSpace(next))
        lastString = {};
      ++at;
      continue;
    }
    size_t end = skipString(json, at);
    bool isText = lastString == "\"text\"" && end != StringRef::npos;
    lastString = isText ? "" : json.slice(at, end);
    if (isText) {
      outline.json += json.slice(copied, at + 1);
      outline.json += utostr(outline.texts.size());
      outline.texts.push_back(json.slice(at + 1, end - 1));
      copied = end - 1;
    }
    at = end;
  }
  outline.json += json.substr(copied, maxOutlineBytes + 1);
  outline.tooDeep = depth > maxDepth;
  return outline;
}

Expected<json::Value> parseJson(StringRef text) {
  return json::isUTF8(text) ? json::parse(text)
                            : json::parse(json::fixUTF8(text));
}

/// Decodes the inside of a JSON string over itself; it can only shrink.
Expected<StringRef> unescapeInPlace(StringRef escaped) {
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
        return run.takeError();
      append(*run->getAsString());
      rest = rest.substr(size);
    }
  }
  return escaped.take_front(out - escaped.data());
}

Message classify(json::Value value) {
  Message message;
  json::Object *object = value.getAsObject();
  if (!object)
    return makeMalformed(ErrorCode::InvalidRequest,
                         "a message must be a JSON object");
  json::Value *id = object->get("id"), *params = object->get("params");
  bool hasValidId = id && (id->getAsString() || id->getAsNumber());
  if (hasValidId)
    message.id = *id;
  auto method = object->getString("method");
  if (!object->get("method") &&
      (object->get("result") || object->get("error"))) {
    message.kind = Message::Kind::Response;
    if (!object->getObject("error"))
      message.result = std::move((*object)["result"]);
  } else if (object->getString("jsonrpc") != "2.0") {
    message.error = "\"jsonrpc\" must be \"2.0\"";
  } else if (!method) {
    message.error = "\"method\" must be a string";
  } else if (id && !hasValidId) {
    message.error = "\"id\" must be a number or a string";
  } else {
    message.kind = id ? Message::Kind::Request : Message::Kind::Notification;
    message.method = *method;
    if (params && params->getAsObject())
      message.params = std::move(*params->getAsObject());
  }
  return message;
}

Message makeParseError(Error error) {
  return makeMalformed(ErrorCode::ParseError,
                       "invalid JSON: " + toString(std::move(error)));
}

Message parseWhole(StringRef json) {
  if (json.size() > maxOutlineBytes)
    return makeMalformed(
        ErrorCode::InvalidRequest,
        formatv("the message is over the limit of {0} MB, not counting the "
                "text of documents",
                maxOutlineBytes >> 20));
  Expected<json::Value> value = parseJson(json);
  return value ? classify(std::move(*value))
               : makeParseError(value.takeError());
}

} // namespace

Message makeMalformed(ErrorCode code, const Twine &error) {
  return {.errorCode = code, .error = error.str()};
}

Message parseMessage(Packet packet) {
  auto owner = std::make_shared<Packet>(std::move(packet));
  StringRef json(owner->getBytes().data(), owner->getBytes().size());
  Outline outline = makeOutline(json);
  if (outline.tooDeep)
    return makeMalformed(
        ErrorCode::ParseError,
        formatv("the JSON nests deeper than the limit of {0}", maxDepth));
  Message message = parseWhole(outline.json);
  if (message.kind == Message::Kind::Malformed || outline.texts.empty())
    return message;
  if (!StringRef(message.method).starts_with("textDocument/did"))
    return parseWhole(json);
  for (StringRef escaped : outline.texts) {
    Expected<StringRef> text = unescapeInPlace(escaped);
    if (!text)
      return makeParseError(text.takeError());
    message.texts.push_back(*text);
  }
  message.packet = std::move(owner);
  return message;
}

std::optional<StringRef> Message::getText(const json::Object &part) const {
  size_t index;
  if (!to_integer(part.getString("text").value_or(""), index) ||
      index >= texts.size())
    return std::nullopt;
  return texts[index];
}

std::string formatResult(const json::Value &id, StringRef result) {
  return join_items("", "{\"id\":", Reply(id).json,
                    ",\"jsonrpc\":\"2.0\",\"result\":", result, "}");
}

std::string formatError(const json::Value &id, ErrorCode code,
                        StringRef message) {
  json::Object error{{"code", int(code)}, {"message", toJsonString(message)}};
  return Reply(json::Object{
                   {"jsonrpc", "2.0"}, {"id", id}, {"error", std::move(error)}})
      .json;
}

std::string formatNotification(StringRef method, const Reply &params) {
  return join_items("", "{\"jsonrpc\":\"2.0\",\"method\":\"", method,
                    "\",\"params\":", params.json, "}");
}

std::string formatCall(int64_t id, StringRef method, const Reply &params) {
  std::string call = formatv(
      "{{\"id\":{0},\"jsonrpc\":\"2.0\",\"method\":\"{1}\"", id, method);
  return call + (params.json == "null" ? "" : ",\"params\":" + params.json) +
         "}";
}

std::string formatShowMessage(MessageType type, StringRef message) {
  return formatNotification(
      "window/showMessage",
      json::Object{
          {"type", int(type)},
          {"message", toJsonString(("tensor-lsp: " + message).str())}});
}

json::Value toJsonString(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

} // namespace tlsp
