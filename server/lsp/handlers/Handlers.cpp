#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/SpecializeHandlers.h"

using namespace tlsp;
using llvm::StringRef;
namespace json = llvm::json;

void tlsp::addFeatures(Features &features, const Client &client) {
  addNavigation(features, client);
  addStructure(features);
  addTyping(features);
  addFolds(features);
  addLenses(features);
  addCustomRequests(features);
  addSpecialize(features);
}

json::Object tlsp::makeCommand(const Request &request, StringRef title,
                               StringRef command, json::Object more) {
  more["textDocument"] = json::Object{{"uri", request.uri.str()}};
  return json::Object{{"title", toJsonString(title)},
                      {"command", command.str() + request.client.commandSuffix},
                      {"arguments", json::Array{std::move(more)}}};
}

Markup tlsp::chooseMarkup(const Client &client, StringRef path) {
  const json::Value *value = findPath(client.capabilities, path);
  const json::Array *formats = value ? value->getAsArray() : nullptr;
  return {formats && !formats->empty() && formats->front() == "markdown"};
}

json::Object tlsp::toMarkupContent(Markup markup, StringRef text) {
  return json::Object{{"kind", markup.isMarkdown ? "markdown" : "plaintext"},
                      {"value", toJsonString(text)}};
}
