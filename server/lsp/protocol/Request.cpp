#include "server/lsp/protocol/Request.h"
#include "server/analysis/ReportCache.h"
#include "server/lsp/protocol/Message.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {

Error makeError(ErrorCode code, const Twine &message) {
  return make_error<lsp::LSPError>(message.str(), code);
}

std::pair<ErrorCode, std::string> describeError(Error error) {
  ErrorCode code = ErrorCode::RequestFailed;
  error = handleErrors(std::move(error), [&](const lsp::LSPError &coded) {
    code = coded.code;
    return createStringError(coded.message);
  });
  return {code, toString(std::move(error))};
}

const json::Value *findPath(const json::Object &object, StringRef path) {
  auto [key, rest] = path.split('.');
  const json::Value *value = object.get(key);
  if (!value || value->getAsNull())
    return nullptr;
  if (rest.empty())
    return value;
  const json::Object *inner = value->getAsObject();
  return inner ? findPath(*inner, rest) : nullptr;
}

std::optional<StringRef> findString(const json::Object &object,
                                    StringRef path) {
  const json::Value *value = findPath(object, path);
  return value ? value->getAsString() : std::nullopt;
}

std::optional<int64_t> findInteger(const json::Object &object, StringRef path) {
  const json::Value *value = findPath(object, path);
  return value ? value->getAsInteger() : std::nullopt;
}

bool Client::supports(StringRef path) const {
  const json::Value *value = findPath(capabilities, path);
  return value && value->getAsBoolean() == true;
}

bool Client::lists(StringRef path, const json::Value &item) const {
  const json::Value *value = findPath(capabilities, path);
  return value && value->getAsArray() &&
         is_contained(*value->getAsArray(), item);
}

static bool hasObject(const json::Object &object, StringRef path) {
  const json::Value *value = findPath(object, path);
  return value && value->getAsObject();
}

bool Client::pullsDiagnostics() const {
  return hasObject(capabilities, "textDocument.diagnostic") &&
         initializationOptions.getString("diagnostics") != "push";
}

bool Client::takesDiagnosticRefresh() const {
  return pullsDiagnostics() && supports("workspace.diagnostics.refreshSupport");
}

bool Client::takesActionLiterals() const {
  return hasObject(capabilities,
                   "textDocument.codeAction.codeActionLiteralSupport");
}

std::optional<Position> parsePosition(const json::Value *position) {
  const json::Object *object = position ? position->getAsObject() : nullptr;
  if (!object)
    return std::nullopt;
  auto line = object->getNumber("line"),
       column = object->getNumber("character");
  if (line < 0 || column < 0)
    return std::nullopt;
  auto clamp = [](double number) {
    return uint32_t(std::min<double>(number, UINT32_MAX));
  };
  return Position{clamp(*line), clamp(*column)};
}

std::optional<PositionRange> parseRange(const json::Value *range) {
  const json::Object *object = range ? range->getAsObject() : nullptr;
  if (!object)
    return std::nullopt;
  auto start = parsePosition(object->get("start"));
  auto end = parsePosition(object->get("end"));
  if (!start || !end)
    return std::nullopt;
  return PositionRange{std::min(*start, *end), std::max(*start, *end)};
}

Expected<Offset> Request::getOffset() const {
  return toOffset(params.get("position"));
}

Expected<Range> Request::getRange() const {
  return toRange(params.get("range"));
}

Expected<Offset> Request::toOffset(const json::Value *position) const {
  if (auto parsed = parsePosition(position))
    return lines.getOffset(*parsed, client.encoding);
  return makeError(ErrorCode::InvalidParams,
                   "expected a position with a line and a character");
}

Expected<Range> Request::toRange(const json::Value *range) const {
  if (auto parsed = parseRange(range))
    return Range{lines.getOffset(parsed->start, client.encoding),
                 lines.getOffset(parsed->end, client.encoding)};
  return makeError(ErrorCode::InvalidParams,
                   "expected a range with a start and an end");
}

json::Value Request::toJson(Offset offset) const {
  Position position = toPosition(offset);
  return json::Object{{"line", position.line}, {"character", position.column}};
}

json::Value Request::toJson(Range range) const {
  return json::Object{{"start", toJson(range.begin)},
                      {"end", toJson(range.end)}};
}

json::Value Request::toLocation(Range range) const {
  return json::Object{{"uri", uri}, {"range", toJson(range)}};
}

Reply Request::toTextEdits(ArrayRef<TextEdit> edits) const {
  return Reply::stream([&](json::OStream &out) {
    out.array([&] {
      for (const TextEdit &edit : edits)
        out.object([&] {
          out.attribute("newText", toJsonString(edit.text));
          write(out, "range", edit.range);
        });
    });
  });
}

Reply Request::toWorkspaceEdit(ArrayRef<TextEdit> edits) const {
  Reply array = toTextEdits(edits);
  // With the version, an editor refuses to apply them to a later text.
  auto writeVersioned = [&](json::OStream &out) {
    array.writeAs(out, "edits");
    out.attribute("textDocument",
                  json::Object{{"uri", uri}, {"version", version}});
  };
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      if (client.supports("workspace.workspaceEdit.documentChanges"))
        out.attributeArray("documentChanges",
                           [&] { out.object([&] { writeVersioned(out); }); });
      else
        out.attributeObject("changes", [&] { array.writeAs(out, uri); });
    });
  });
}

void Request::write(json::OStream &out, StringRef key, Range range) const {
  Position start = toPosition(range.begin), end = toPosition(range.end);
  out.attributeBegin(key);
  out.rawValue([&](raw_ostream &os) {
    os << R"({"end":{"character":)" << end.column << R"(,"line":)" << end.line
       << R"(},"start":{"character":)" << start.column << R"(,"line":)"
       << start.line << "}}";
  });
  out.attributeEnd();
}

const UnitReport *Request::findReport(const Statement &unit) const {
  return reports.find(unit);
}

void Request::notify(StringRef method, json::Value params) const {
  if (method == "window/showMessage") {
    json::Value &message = (*params.getAsObject())["message"];
    message = toInertString(*message.getAsString());
  }
  send(method, params, /*isCall=*/false);
}

void Request::call(StringRef method, json::Value params) const {
  send(method, params, /*isCall=*/true);
}

Reply::Reply(const json::Value &value)
    : Reply(stream([&](json::OStream &out) { out.value(value); })) {}

void Reply::writeAs(json::OStream &out, StringRef key) const {
  out.attributeBegin(key);
  out.rawValue(json);
  out.attributeEnd();
}

Reply Reply::stream(function_ref<void(json::OStream &)> write) {
  Reply reply = nullptr;
  reply.json.clear();
  raw_string_ostream os(reply.json);
  os.SetBuffered();
  json::OStream out(os);
  write(out);
  os.flush();
  return reply;
}

} // namespace tlsp
