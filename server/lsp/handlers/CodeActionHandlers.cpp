#include "server/lsp/handlers/CodeActionHandlers.h"
#include "server/ide/CodeActionList.h"
#include "server/lsp/handlers/CompilerHandlers.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/SpecializeHandlers.h"
#include "server/lsp/protocol/Message.h"
#include "server/lsp/worker/Diagnostics.h"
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

Expected<Rewritten> compute(Linter &linter, const Recipe &recipe) {
  Expected<Rewritten> result = computeAction(linter, recipe);
  if (result && !all_of(result->edits,
                        [](auto &edit) { return json::isUTF8(edit.text); }))
    return createStringError("this edit moves bytes that are not UTF-8, which "
                             "LSP cannot carry; make it on the command line");
  return result;
}

/// The command of an action that makes no edit; otherwise empty.
StringRef getCommand(const Action &action) {
  switch (action.recipe.kind) {
  case Recipe::Kind::SetSize:
    return setSizeCommand;
  case Recipe::Kind::ShowTrace:
    return showTraceCommand;
  case Recipe::Kind::ShowReproducer:
    return showReproducerCommand;
  default:
    return "";
  }
}

void writeAction(json::OStream &out, const Request &request,
                 const Action &action, ArrayRef<TextEdit> edits) {
  json::Object data{{"uri", request.uri},
                    {"version", request.version},
                    {"recipe", encodeBase64(serialize(action.recipe))}};
  if (!action.scope.empty())
    data["scope"] = action.scope;
  json::Object command;
  if (StringRef name = getCommand(action); !name.empty()) {
    json::Object argument{
        {"position", request.toJson(action.recipe.range.begin)}};
    if (!action.recipe.input.empty())
      argument["name"] = toJsonString(action.recipe.input);
    command = makeCommand(request, action.title, name, std::move(argument));
  }
  if (!request.client.takesActionLiterals()) {
    if (!command.empty())
      out.value(std::move(command));
    else if (request.client.supports("workspace.applyEdit"))
      out.value(makeCommand(request, action.title, applyActionCommand,
                            std::move(data)));
    return;
  }
  out.object([&] {
    if (!command.empty())
      out.attribute("command", std::move(command));
    out.attribute("data", std::move(data));
    if (action.finding)
      out.attributeArray("diagnostics", [&] {
        writeDiagnostic(out, request, *action.finding);
      });
    if (!edits.empty())
      request.toWorkspaceEdit(edits).writeAs(out, "edit");
    if (action.isPreferred &&
        request.client.supports("textDocument.codeAction.isPreferredSupport"))
      out.attribute("isPreferred", true);
    out.attribute("kind", action.kind);
    out.attribute("title", toJsonString(action.title));
  });
}

/// The first wave, and the failing FileCheck lines in `range`, each with the
/// fix that they share.
std::vector<Finding> gatherFindings(const Request &request, Range range) {
  std::vector<Finding> findings = request.diagnostics.getFirstWave();
  ArrayRef<Finding> failing = request.diagnostics.lit.findings;
  auto *found = find_if(failing, [&](const Finding &finding) {
    return finding.range.touches(request.lines.widenToLines(range));
  });
  if (found != failing.end())
    findings.emplace_back(*found).fixes = failing.front().fixes;
  return findings;
}

Expected<Reply> codeActions(const Request &request) {
  Expected<Range> range = request.getRange();
  if (!range)
    return range.takeError();
  std::vector<Finding> findings = gatherFindings(request, *range);
  ActionQuery query{request.linter, request.lines, request.reports, findings,
                    *range};
  const json::Value *only = findPath(request.params, "context.only");
  if (only && only->getAsArray())
    for (const json::Value &kind : *only->getAsArray())
      query.only.push_back(kind.getAsString().value_or(""));
  // An editor that asks at every move of the cursor shows no source action.
  bool isAutomatic = tlsp::isAutomatic(request.params);
  return Reply::stream([&](json::OStream &out) {
    out.array([&] {
      if (query.only.empty() || is_contained(query.only, kinds::quickFix))
        writeCompilerOffer(out, request, *range);
      for (const Action &action : listActions(query)) {
        // Only its passes can tell whether it works.
        if (action.recipe.kind == Recipe::Kind::WriteChecks &&
            (isAutomatic ||
             errorToBool(compute(request.linter, action.recipe).takeError())))
          continue;
        if (!getCommand(action).empty() || resolvesEdits(request.client)) {
          writeAction(out, request, action, {});
        } else if (!isAutomatic || !action.kind.starts_with("source")) {
          auto result =
              expectedToOptional(compute(request.linter, action.recipe));
          if (result && !result->edits.empty())
            writeAction(out, request, action, result->edits);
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
  std::vector<char> bytes;
  std::optional<Recipe> recipe;
  if (data &&
      !errorToBool(decodeBase64(data->getString("recipe").value_or(""), bytes)))
    recipe = deserialize<Recipe>({bytes.data(), bytes.size()});
  if (!recipe)
    return makeError(ErrorCode::InvalidParams,
                     "this is not one of our actions");
  if (data->getInteger("version") != request.version)
    return makeError(ErrorCode::ContentModified,
                     "the document has changed since this action was offered");
  Expected<Rewritten> result = compute(request.linter, *recipe);
  if (!result)
    return result.takeError();
  // Fix-all runs on each save, where a message would be a nuisance.
  if (!result->leftOut.empty() && recipe->kind != Recipe::Kind::FixAll)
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

bool isAutomatic(const json::Object &params) {
  constexpr int automatic = 2;
  return findInteger(params, "context.triggerKind") == automatic &&
         !findPath(params, "context.only");
}

void addCodeActions(Features &features, const Client &client) {
  features.handlers.push_back({.method = "textDocument/codeAction",
                               .run = codeActions,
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
