#include "server/lsp/front/Documents.h"
#include "server/lsp/handlers/CodeActionHandlers.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/LSP/Logging.h"

using namespace llvm;
using llvm::lsp::Logger;

namespace tlsp {
namespace {

/// Past these, the worker that has rested longest is stopped; it starts again
/// when its document is used.
constexpr ptrdiff_t maxWorkers = 12;
constexpr size_t maxScratch = 1;

std::optional<StringRef> findUri(const json::Object &params) {
  for (StringRef path : {"textDocument.uri", "item.uri", "data.uri", "uri"})
    if (std::optional<StringRef> uri = findString(params, path))
      return uri;
  const json::Array *arguments = params.getArray("arguments");
  if (arguments && !arguments->empty() && arguments->front().getAsObject())
    return findUri(*arguments->front().getAsObject());
  return std::nullopt;
}

} // namespace

OpenDocument *Documents::find(std::optional<StringRef> uri) const {
  auto found = find_if(opened, [&](auto &each) { return each->uri == uri; });
  return found == opened.end() ? nullptr : found->get();
}

OpenDocument &Documents::getScratch(StringRef uri) {
  auto found = find_if(scratch, [&](auto &each) { return each->uri == uri; });
  if (found != scratch.end())
    return **found;
  return *scratch.emplace_back(std::make_unique<OpenDocument>(
      front, uri, EditedText("", nullptr, Encoding::Utf8), std::nullopt));
}

void Documents::open(const Message &didOpen) {
  const json::Object *item = didOpen.params.getObject("textDocument");
  if (!item->getString("uri"))
    return Logger::error("didOpen needs a uri");
  close(didOpen, /*clears=*/false);
  reconfigure();
  opened.push_back(std::make_unique<OpenDocument>(
      front, *item->getString("uri"),
      EditedText(didOpen.text, didOpen.packet.get(),
                 front.environment.client.encoding),
      item->getInteger("version").value_or(0)));
}

void Documents::change(const Message &didChange) {
  OpenDocument *document = find(findUri(didChange.params));
  if (!document)
    return Logger::error("didChange for a document that is not open");
  reconfigure(*document);
  for (const ContentChange &change : didChange.changes)
    document->addChange(change);
}

void Documents::close(const Message &didClose, bool clears) {
  OpenDocument *document = find(findUri(didClose.params));
  if (!document)
    return;
  document->close(clears);
  std::erase_if(opened, [&](auto &each) { return each.get() == document; });
}

/// A command may have a handler of its own, under its name.
const Handler *Documents::findHandler(Message &request) const {
  StringRef method = request.method;
  std::string command;
  if (method == "workspace/executeCommand") {
    StringRef name = request.params.getString("command").value_or("");
    name.consume_back(front.environment.client.commandSuffix);
    request.params["command"] = command = name.str();
    if (command == applyActionCommand)
      method = command;
  }
  ArrayRef<Handler> handlers = front.environment.features.handlers;
  const Handler *handler = find_if(
      handlers, [&](const Handler &each) { return each.method == method; });
  return handler == handlers.end() ? nullptr : handler;
}

bool Documents::route(Message &request) {
  const Handler *handler = findHandler(request);
  if (!handler)
    return false;

  std::optional<StringRef> uri = findUri(request.params);
  SmallVector<OpenDocument *> targets;
  std::optional<size_t> parts;
  if (handler->scope == Handler::Scope::AllDocuments) {
    for (auto &document : opened)
      targets.push_back(document.get());
    parts = std::max<size_t>(targets.size(), 1);
  } else if (OpenDocument *document = find(uri)) {
    targets.push_back(document);
  } else if (handler->scope == Handler::Scope::AnyDocument) {
    targets.push_back(&getScratch(uri.value_or("")));
  }

  Ticket ticket = front.replies.open(request, *handler, parts);
  if (targets.empty() && !uri && !parts)
    front.replies.fail(ticket, ErrorCode::InvalidParams,
                       "the params name no document");
  else if (targets.empty())
    front.replies.finish(ticket, "null");
  std::string params = Reply(std::move(request.params)).json;
  for (OpenDocument *document : targets) {
    reconfigure(*document);
    document->addRequest(
        ticket, handler - front.environment.features.handlers.data(), params);
  }
  return true;
}

void Documents::cancel(Ticket ticket) {
  for (auto &document : getAll())
    document->cancel(ticket);
}

void Documents::reconfigure(OpenDocument &document) {
  if (!document.isConfigured())
    reconfigure();
}

void Documents::reconfigure() {
  bool isShown = false;
  for (auto &document : getAll())
    if (!document->isConfigured()) {
      document->reconfigure();
      isShown |= is_contained(opened, document);
    }
  if (!isShown)
    return;
  const Client &client = front.environment.client;
  if (client.takesDiagnosticRefresh())
    front.transport.call("workspace/diagnostic/refresh", nullptr);
  for (std::string feature : {"inlayHint", "codeLens", "semanticTokens"})
    if (client.supports("workspace." + feature + ".refreshSupport"))
      front.transport.call("workspace/" + feature + "/refresh", nullptr);
}

void Documents::clear() {
  opened.clear();
  scratch.clear();
}

void Documents::advance() {
  for (auto &document : getAll())
    document->advance();
  while (scratch.size() > maxScratch && !scratch.front()->isBusy())
    scratch.erase(scratch.begin());

  SmallVector<OpenDocument *> waiting;
  for (auto &document : getAll())
    if (document->needsWorker())
      waiting.push_back(document.get());
  sort(waiting, [](auto *left, auto *right) {
    return left->lastUsed > right->lastUsed;
  });
  for (OpenDocument *document : waiting)
    while (document->needsWorker() && makeRoom())
      document->startWorker();
}

bool Documents::makeRoom() {
  if (count_if(getAll(), [](auto &each) { return each->getWorker(); }) <
      maxWorkers)
    return true;
  OpenDocument *oldest = nullptr;
  for (auto &document : getAll())
    if (document->getWorker() && !document->isBusy() &&
        (!oldest || document->lastUsed < oldest->lastUsed))
      oldest = document.get();
  return oldest && oldest->retireWorker();
}

bool Documents::isBusy() const {
  return any_of(getAll(), [](auto &document) { return document->isBusy(); });
}

SmallVector<Supervisor *> Documents::getSupervisors() const {
  return map_to_vector(getAll(), [](auto &each) { return &each->supervisor; });
}

} // namespace tlsp
