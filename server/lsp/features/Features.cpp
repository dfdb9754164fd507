#include "server/lsp/features/Features.h"

using namespace tlsp;
using llvm::StringRef;
namespace json = llvm::json;

void tlsp::addFeatures(Features &features, const Client &client) {
  addNavigation(features, client);
  addStructure(features);
  addTyping(features);
  addFolds(features);
  addCustomRequests(features);
}

json::Object tlsp::makeCommand(const Request &request, StringRef title,
                               StringRef command, json::Object more) {
  more["textDocument"] = json::Object{{"uri", request.uri.str()}};
  return json::Object{{"title", toJsonString(title)},
                      {"command", command.str() + request.client.commandSuffix},
                      {"arguments", json::Array{std::move(more)}}};
}

json::Object tlsp::toMarkup(StringRef markdown) {
  return json::Object{{"kind", "markdown"}, {"value", toJsonString(markdown)}};
}
