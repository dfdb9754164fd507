#include "server/compiler/Acceptance.h"
#include "server/ide/Navigation.h"
#include "server/ide/Rename.h"
#include "server/lint/Linter.h"
#include "server/lsp/handlers/Handlers.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace tlsp;
using llvm::Expected;
namespace json = llvm::json;

/// A relative name counts from the document's directory.
static std::string resolvePath(const Request &request, llvm::StringRef file) {
  llvm::SmallString<256> path;
  if (llvm::sys::path::is_relative(file))
    path = llvm::sys::path::parent_path(request.path);
  llvm::sys::path::append(path, file);
  llvm::sys::path::remove_dots(path, /*remove_dot_dot=*/true);
  return path.str().str();
}

static Expected<Reply> definition(const Request &request, Offset offset) {
  Definitions found = findDefinitions(request.document, offset);
  json::Array locations;
  if (found.name)
    locations.push_back(request.toLocation(*found.name));
  for (const FilePlace &place : found.origins) {
    std::string path = resolvePath(request, place.file), uri = toFileUri(path);
    // A dead link would turn the jump from a use into a choice.
    if (uri.empty() || (found.fromUse && !llvm::sys::fs::exists(path)))
      continue;
    json::Value position =
        json::Object{{"line", std::max(place.line, 1u) - 1},
                     {"character", std::max(place.column, 1u) - 1}};
    locations.push_back(json::Object{
        {"uri", uri},
        {"range", json::Object{{"start", position}, {"end", position}}}});
  }
  return Reply(std::move(locations));
}

static Expected<Reply> references(const Request &request, Offset offset) {
  const json::Value *wanted =
      findPath(request.params, "context.includeDeclaration");
  bool withDefinition = !wanted || wanted->getAsBoolean() != false;
  std::vector<Reference> found = findReferences(request.document, offset);
  if (!withDefinition)
    llvm::erase_if(found,
                   [](const Reference &each) { return each.isDefinition; });
  return streamObjects(found, [&](json::OStream &out, const Reference &each) {
    out.attribute("uri", request.uri);
    request.write(out, "range", each.range);
  });
}

static Expected<Reply> highlight(const Request &request, Offset offset) {
  static constexpr int read = 2, write = 3;
  return streamObjects(findOccurrences(request.document, offset),
                       [&](json::OStream &out, const Reference &each) {
                         out.attribute("kind",
                                       each.isDefinition ? write : read);
                         request.write(out, "range", each.range);
                       });
}

static Expected<Reply> prepare(const Request &request, Offset offset) {
  std::optional<Range> range = prepareRename(request.document, offset);
  if (!range)
    return Reply(nullptr);
  return Reply(json::Object{
      {"range", request.toJson(*range)},
      {"placeholder", toJsonString(range->in(request.document.getText()))}});
}

static Expected<Reply> renameName(const Request &request, Offset offset) {
  std::optional<llvm::StringRef> name = request.params.getString("newName");
  if (!name)
    return makeError(ErrorCode::InvalidParams, "newName must be a string");
  auto edits = tlsp::rename(request.document, offset, *name);
  if (!edits)
    return edits.takeError();
  if (llvm::Error error =
          checkWithCompiler(request.document, request.linter.settings, *edits,
                            /*mayStayRejected=*/true))
    return error;
  return Reply(request.toWorkspaceEdit(*edits));
}

void tlsp::addNavigation(Features &features, const Client &client) {
  llvm::append_values(
      features.handlers,
      Handler{"textDocument/definition", atPosition<definition>},
      Handler{"textDocument/references", atPosition<references>},
      Handler{"textDocument/documentHighlight", atPosition<highlight>},
      Handler{"textDocument/prepareRename", atPosition<prepare>},
      Handler{"textDocument/rename", atPosition<renameName>});
  json::Object &capabilities = features.capabilities;
  capabilities["definitionProvider"] = true;
  capabilities["referencesProvider"] = true;
  capabilities["documentHighlightProvider"] = true;
  capabilities["renameProvider"] = true;
  if (client.supports("textDocument.rename.prepareSupport"))
    capabilities["renameProvider"] = json::Object{{"prepareProvider", true}};
}
