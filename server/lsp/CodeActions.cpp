#include "server/lsp/CodeActions.h"
#include "server/ide/Actions.h"
#include "server/lint/Linter.h"
#include "server/lint/Serialize.h"
#include "server/lsp/Diagnostics.h"
#include "server/lsp/Message.h"
#include "server/lsp/Offers.h"
#include "server/lsp/features/Features.h"
#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {
namespace {

bool resolvesEdits(const Client &client) {
  return !client.takesActionLiterals() ||
         (client.supports("textDocument.codeAction.dataSupport") &&
          client.lists("textDocument.codeAction.resolveSupport.properties",
                       "edit"));
}

Error makeUnknownAction() {
  return makeError(ErrorCode::InvalidParams, "this is not one of our actions");
}

Expected<Rewritten> toRewritten(Expected<std::vector<TextEdit>> edits) {
  if (!edits)
    return edits.takeError();
  return Rewritten{std::move(*edits)};
}

Expected<Rewritten> computeFix(Linter &linter, StringRef encoded) {
  std::vector<char> bytes;
  std::optional<Finding> finding;
  if (!errorToBool(decodeBase64(encoded, bytes)))
    finding = deserializeFinding({bytes.data(), bytes.size()});
  if (!finding || finding->fixes.empty())
    return makeUnknownAction();
  return toRewritten(linter.computeFix(*finding, finding->fixes.front()));
}

Expected<Rewritten> rewrite(Linter &linter, const json::Object &data) {
  if (std::optional<StringRef> fix = data.getString("fix"))
    return computeFix(linter, *fix);
  if (std::optional<StringRef> id = data.getString("ide"))
    return toRewritten(computeIdeAction(linter, *id));
  if (data.get("fixAll"))
    return linter.fixAll();
  if (data.getString("scope") == "file")
    return linter.canonicalize();
  auto begin = data.getInteger("begin"), end = data.getInteger("end");
  if (!begin || !end)
    return makeUnknownAction();
  return linter.canonicalize({Offset(*begin), Offset(*end)});
}

Expected<Rewritten> compute(Linter &linter, const json::Object &data) {
  Expected<Rewritten> result = rewrite(linter, data);
  if (result && !all_of(result->edits,
                        [](auto &edit) { return json::isUTF8(edit.text); }))
    return createStringError("this edit moves bytes that are not UTF-8, which "
                             "LSP cannot carry; make it on the command line");
  return result;
}

json::Value makeTraceCommand(const Request &request, const Offer &offer) {
  return makeCommand(
      request, offer.title, showTraceCommand,
      json::Object{{"position", request.toJson(*offer.explains)}});
}

void writeAction(json::OStream &out, const Request &request, Offer &offer,
                 ArrayRef<TextEdit> edits) {
  offer.data["uri"] = request.uri;
  offer.data["version"] = request.version;
  if (!request.client.takesActionLiterals()) {
    if (offer.explains)
      out.value(makeTraceCommand(request, offer));
    else if (request.client.supports("workspace.applyEdit"))
      out.value(makeCommand(request, offer.title, applyActionCommand,
                            std::move(offer.data)));
    return;
  }
  out.object([&] {
    if (offer.explains)
      out.attribute("command", makeTraceCommand(request, offer));
    out.attribute("data", std::move(offer.data));
    if (offer.finding)
      out.attributeArray("diagnostics", [&] {
        writeDiagnostic(out, request, *offer.finding);
      });
    if (!edits.empty())
      request.toWorkspaceEdit(edits).writeAs(out, "edit");
    if (offer.isPreferred &&
        request.client.supports("textDocument.codeAction.isPreferredSupport"))
      out.attribute("isPreferred", true);
    out.attribute("kind", offer.kind);
    out.attribute("title", toJsonString(offer.title));
  });
}

Expected<Reply> listActions(const Request &request) {
  Expected<Range> range = request.getRange();
  if (!range)
    return range.takeError();
  // An editor that asks at every move of the cursor shows no source action.
  constexpr int automatic = 2;
  bool isAutomatic =
      findInteger(request.params, "context.triggerKind") == automatic &&
      !findPath(request.params, "context.only");
  return Reply::stream([&](json::OStream &out) {
    out.array([&] {
      for (Offer &offer : listOffers(request, *range)) {
        if (offer.explains || resolvesEdits(request.client)) {
          writeAction(out, request, offer, {});
        } else if (!isAutomatic || !offer.kind.starts_with("source")) {
          auto result = expectedToOptional(compute(request.linter, offer.data));
          if (result && !result->edits.empty())
            writeAction(out, request, offer, result->edits);
        }
      }
    });
  });
}

void showLeftOut(const Request &request, ArrayRef<Note> leftOut) {
  std::string message =
      formatv("tensor-lsp: line {0}: {1}",
              request.toPosition(leftOut.front().range.begin).line + 1,
              leftOut.front().message);
  if (leftOut.size() > 1)
    message += formatv(" (and {0} more)", leftOut.size() - 1);
  request.notify("window/showMessage",
                 json::Object{{"type", int(MessageType::Info)},
                              {"message", toJsonString(message)}});
}

Expected<Reply> resolveEdit(const Request &request, const json::Object *data) {
  if (!data)
    return makeUnknownAction();
  if (data->getInteger("version") != request.version)
    return makeError(ErrorCode::ContentModified,
                     "the document has changed since this action was offered");
  Expected<Rewritten> result = compute(request.linter, *data);
  if (!result)
    return result.takeError();
  // Fix-all runs on each save, where a message would be a nuisance.
  if (!result->leftOut.empty() && !data->get("fixAll"))
    showLeftOut(request, result->leftOut);
  return request.toWorkspaceEdit(result->edits);
}

Reply addEdit(json::Object object, const Reply &edit) {
  object.erase("edit");
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      for (const auto &[key, value] : object)
        out.attribute(key, value);
      edit.writeAs(out, "edit");
    });
  });
}

Expected<Reply> resolveAction(const Request &request) {
  if (request.params.get("command"))
    return Reply(json::Object(request.params));
  Expected<Reply> edit = resolveEdit(request, request.params.getObject("data"));
  if (!edit)
    return edit;
  return addEdit(request.params, *edit);
}

Expected<Reply> applyAction(const Request &request) {
  const json::Array *arguments = request.params.getArray("arguments");
  Expected<Reply> edit =
      resolveEdit(request, arguments && !arguments->empty()
                               ? arguments->front().getAsObject()
                               : nullptr);
  if (!edit)
    return edit;
  request.send("workspace/applyEdit", addEdit({}, *edit), /*isCall=*/true);
  return Reply(nullptr);
}

} // namespace

void addCodeActions(Features &features, const Client &client) {
  features.handlers.push_back({.method = "textDocument/codeAction",
                               .run = listActions,
                               .waitsFor = Handler::Folds::InRange,
                               .forks = !resolvesEdits(client)});
  features.handlers.push_back(
      {.method = "codeAction/resolve", .run = resolveAction, .forks = true});
  features.handlers.push_back(
      {.method = applyActionCommand, .run = applyAction, .forks = true});
  features.capabilities["codeActionProvider"] = true;
  if (client.takesActionLiterals())
    features.capabilities["codeActionProvider"] = json::Object{
        {"codeActionKinds",
         json::Array{kinds::quickFix, kinds::rewrite, kinds::explain,
                     kinds::fileCheck, kinds::canonicalize, kinds::fixAll}},
        {"resolveProvider", true}};
}

} // namespace tlsp
