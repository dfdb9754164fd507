#include "server/lsp/protocol/Message.h"
#include "server/lsp/protocol/JsonOutline.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {
namespace {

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

Error makeInvalid(const Twine &what) {
  return makeError(ErrorCode::InvalidParams, what);
}

Expected<StringRef> readText(const JsonOutline &outline,
                             const json::Value *placeholder) {
  StringRef quoted = outline.findCut(placeholder);
  if (!quoted.starts_with("\""))
    return makeInvalid("expected a text");
  return unescapeInPlace(quoted);
}

Expected<ContentChange> readChange(StringRef json) {
  if (!json.starts_with("{"))
    return makeInvalid("expected a change");
  Expected<JsonOutline> outline = JsonOutline::parse(json, /*cuts=*/true);
  if (!outline)
    return outline.takeError();
  const json::Object &object = *outline->value.getAsObject();
  const json::Value *range = object.get("range");
  ContentChange change{parseRange(range)};
  if (range && !range->getAsNull() && !change.range)
    return makeInvalid("expected a range");
  if (Error error =
          readText(*outline, object.get("text")).moveInto(change.text))
    return error;
  return change;
}

Error readChanges(const JsonOutline &outline, Message &message) {
  const json::Array *array = message.params.getArray("contentChanges");
  auto version = findInteger(message.params, "textDocument.version");
  if (!array || !version)
    return makeInvalid("expected a version and contentChanges");
  for (const json::Value &item : *array)
    if (Error error = readChange(outline.findCut(&item))
                          .moveInto(message.changes.emplace_back()))
      return error;
  // The version still moves on.
  if (array->empty())
    message.changes.push_back({PositionRange()});
  for (ContentChange &change : message.changes) {
    change.version = *version;
    change.packet = message.packet;
  }
  return Error::success();
}

Expected<Message> read(std::shared_ptr<Packet> packet, bool cuts,
                       json::Value &id) {
  StringRef json(packet->getBytes().data(), packet->getBytes().size());
  Expected<JsonOutline> outline = JsonOutline::parse(json, cuts, &id);
  if (!outline)
    return outline.takeError();
  Message message = classify(std::move(outline->value));
  if (message.kind == Message::Kind::Request)
    id = message.id;
  bool isOpen = message.method == "textDocument/didOpen";
  if (!isOpen && message.method != "textDocument/didChange") {
    if (outline->pieces.empty())
      return message;
    return read(std::move(packet), /*cuts=*/false, id);
  }
  message.packet = std::move(packet);
  if (Error error = isOpen ? readText(*outline, findPath(message.params,
                                                         "textDocument.text"))
                                 .moveInto(message.text)
                           : readChanges(*outline, message))
    return error;
  return message;
}

} // namespace

Message makeMalformed(ErrorCode code, const Twine &error, json::Value id) {
  return {.id = std::move(id), .errorCode = code, .error = error.str()};
}

Message parseMessage(Packet packet) {
  json::Value id = nullptr;
  Expected<Message> message =
      read(std::make_shared<Packet>(std::move(packet)), /*cuts=*/true, id);
  if (message)
    return std::move(*message);
  auto [code, text] = describeError(message.takeError());
  return makeMalformed(code, text, id);
}

std::string formatResult(const json::Value &id, StringRef result) {
  return join_items("", "{\"id\":", Reply(id).json,
                    ",\"jsonrpc\":\"2.0\",\"result\":", result, "}");
}

std::string formatError(const json::Value &id, ErrorCode code,
                        StringRef message) {
  json::Object error{{"code", int(code)}, {"message", toInertString(message)}};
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
          {"message", toInertString(("tensor-lsp: " + message).str())}});
}

json::Value toInertString(StringRef text) {
  std::string inert;
  for (auto [index, c] : enumerate(text)) {
    inert += c;
    if (text.substr(index).starts_with("]("))
      inert += ' ';
    else if (text.substr(index).starts_with("://"))
      inert += "\u200B";
  }
  return toJsonString(inert);
}

std::string toPath(StringRef uri) {
  // The second is how LLVM's VS Code extension names a file of bytecode.
  if (!uri.consume_front_insensitive("file:") &&
      !uri.consume_front("mlir.bytecode-mlir:"))
    return "";
  if (uri.starts_with_insensitive("//localhost/"))
    uri = uri.substr(uri.find('/', 2));
  auto parsed =
      expectedToOptional(lsp::URIForFile::fromURI("file:" + uri.str()));
  return parsed ? parsed->file().str() : "";
}

std::string toFileUri(StringRef path) {
  if (!path.starts_with("/"))
    return "";
  auto uri = expectedToOptional(lsp::URIForFile::fromFile(path));
  return uri ? uri->uri().str() : "";
}

json::Value toJsonString(StringRef text) {
  return json::isUTF8(text) ? text.str() : json::fixUTF8(text);
}

} // namespace tlsp
