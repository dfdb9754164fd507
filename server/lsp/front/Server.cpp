#include "server/lsp/front/Server.h"
#include "dialect/ir/Registry.h"
#include "server/lsp/front/Documents.h"
#include "server/lsp/handlers/CodeActionHandlers.h"
#include "server/lsp/handlers/CompilerHandlers.h"
#include "server/lsp/handlers/ShownFiles.h"
#include "server/lsp/worker/Diagnostics.h"
#include "llvm/Support/LSP/Logging.h"
#include <sys/syscall.h>
#include <unistd.h>

using namespace llvm;
using llvm::lsp::Logger;
using namespace std::chrono_literals;

namespace tlsp {
namespace {

/// How long `shutdown`, or the end of the input, waits for earlier requests.
constexpr auto lastCall = 3s;

StringRef getName(Encoding encoding) {
  return encoding == Encoding::Utf8    ? "utf-8"
         : encoding == Encoding::Utf16 ? "utf-16"
                                       : "utf-32";
}

Encoding negotiateEncoding(const Client &client) {
  // The editor lists them in its order of preference.
  auto *offered = findPath(client.capabilities, "general.positionEncodings");
  if (offered && offered->getAsArray())
    for (const json::Value &name : *offered->getAsArray())
      for (Encoding each : {Encoding::Utf8, Encoding::Utf16, Encoding::Utf32})
        if (name.getAsString() == getName(each))
          return each;
  return Encoding::Utf16;
}

/// The paths of an array of `WorkspaceFolder`.
std::vector<std::string> readFolders(const json::Value *folders) {
  std::vector<std::string> paths;
  if (folders && folders->getAsArray())
    for (const json::Value &folder : *folders->getAsArray())
      if (const json::Object *object = folder.getAsObject())
        paths.push_back(toPath(object->getString("uri").value_or("")));
  std::erase(paths, "");
  return paths;
}

void announceCommands(Features &features, const Client &client) {
  json::Array &commands =
      *features.capabilities.getObject("executeCommandProvider")
           ->getArray("commands");
  if (!client.takesActionLiterals() && client.supports("workspace.applyEdit"))
    commands.push_back(applyActionCommand);
  for (json::Value &name : commands)
    name = name.getAsString()->str() + client.commandSuffix;
}

/// The lifecycle, and the loop that waits on the editor and the workers.
class Server {
public:
  Server(const mlir::DialectRegistry &registry, const ServerOptions &options)
      : front{{registry, options},
              {options.delimited, options.pretty},
              Replies(front.transport),
              {front.environment.options, front.environment.client,
               front.transport, [this] { documents.reconfigure(); }}},
        documents(front) {}

  int run();

private:
  enum class Stage { New, Running, ShutDown };

  void handle(Message message);
  void handleRequest(Message &request);
  void handleNotification(Message &notification);
  void initialize(const Message &request);
  void useCompiler(const Message &request);
  void finishRequests();
  void wait(bool forInput);
  void refuse(const Message &request, ErrorCode code, const Twine &why) {
    front.transport.send(formatError(request.id, code, why.str()));
  }

  Front front;
  Documents documents;
  Stage stage = Stage::New;
  bool exits = false;
  /// Becomes readable when the editor's process ends.
  int editor = -1;
};

int Server::run() {
  while (!exits) {
    // All that has arrived is queued first, so that a burst is seen as one.
    if (std::optional<Message> message = front.transport.receive()) {
      handle(std::move(*message));
      while (front.environment.options.litTest && documents.isBusy() && !exits)
        wait(/*forInput=*/false);
    } else if (front.transport.hasInputEnded()) {
      finishRequests();
      break;
    } else {
      wait(/*forInput=*/true);
    }
  }
  return stage == Stage::ShutDown ? 0 : 1;
}

void Server::wait(bool forInput) {
  documents.advance();
  if (!forInput && !documents.isBusy())
    return;
  auto [input, output] = front.transport.getPollRequests();
  pollfd others[] = {
      {forInput ? input.fd : -1, input.events, 0}, {editor, POLLIN, 0}, output};
  // Workers that are held back rest, and the last call has an end.
  constexpr int tickMs = 100;
  Supervisor::waitForAny(documents.getSupervisors(), others,
                         forInput ? -1 : tickMs);
  front.transport.flush();
  exits |= others[1].revents || front.transport.hasOutputEnded();
}

void Server::finishRequests() {
  auto deadline = std::chrono::steady_clock::now() + lastCall;
  while (!front.replies.empty() && !exits &&
         std::chrono::steady_clock::now() < deadline)
    wait(/*forInput=*/false);
  front.replies.cancelAll();
  documents.clear();
}

void Server::handle(Message message) {
  switch (message.kind) {
  case Message::Kind::Request:
    return handleRequest(message);
  case Message::Kind::Notification:
    return handleNotification(message);
  case Message::Kind::Response:
    return front.transport.handleResponse(message);
  case Message::Kind::Malformed:
    Logger::error("{0}", message.error);
    // A notification with wrong params gets no answer.
    if (message.errorCode != ErrorCode::InvalidParams || message.id != nullptr)
      refuse(message, message.errorCode, message.error);
  }
}

void Server::handleRequest(Message &request) {
  if (stage == Stage::New) {
    if (request.method == "initialize")
      return initialize(request);
    return refuse(request, ErrorCode::ServerNotInitialized,
                  "the server is not initialized");
  }
  if (stage == Stage::ShutDown)
    return refuse(request, ErrorCode::InvalidRequest,
                  "the server is shut down");
  if (request.method == "initialize")
    return refuse(request, ErrorCode::InvalidRequest,
                  "the server is initialized already");
  if (request.method == "shutdown") {
    finishRequests();
    stage = Stage::ShutDown;
    return front.transport.send(formatResult(request.id, "null"));
  }
  if (request.method == "workspace/executeCommand" &&
      request.params.getString("command") ==
          useCompilerCommand.str() + front.environment.client.commandSuffix)
    return useCompiler(request);
  if (!documents.route(request))
    refuse(request, ErrorCode::MethodNotFound,
           "method not found: " + request.method);
}

void Server::useCompiler(const Message &request) {
  const json::Array *arguments = request.params.getArray("arguments");
  const json::Object *params = arguments && !arguments->empty()
                                   ? arguments->front().getAsObject()
                                   : nullptr;
  auto get = [&](StringRef path) {
    return params ? findString(*params, path).value_or("") : "";
  };
  if (get("compiler").empty())
    return refuse(request, ErrorCode::InvalidParams, "no compiler is named");
  if (Error error = front.configurations.adoptCompiler(
          toPath(get("textDocument.uri")), get("compiler")))
    return refuse(request, ErrorCode::RequestFailed,
                  toString(std::move(error)));
  front.transport.send(formatResult(request.id, "null"));
}

void Server::handleNotification(Message &notification) {
  const std::string &method = notification.method;
  exits |= method == "exit";
  if (stage != Stage::Running)
    return;
  if (method == "textDocument/didChange")
    documents.change(notification);
  else if (method == "textDocument/didOpen")
    documents.open(notification);
  else if (method == "textDocument/didClose")
    documents.close(notification);
  else if (method == "$/cancelRequest")
    documents.cancel(front.replies.cancel(notification.params["id"]));
  else if (method == "initialized")
    for (StringRef path : {StringRef(settingsFileName),
                           StringRef(front.environment.options.config)})
      front.configurations.watch(path);
  else if (method == "workspace/didChangeWatchedFiles" ||
           method == "workspace/didChangeConfiguration" ||
           method == "textDocument/didSave")
    documents.reconfigure();
}

void Server::initialize(const Message &request) {
  auto &[registry, options, client, features, context] = front.environment;
  if (const json::Object *object = request.params.getObject("capabilities"))
    client.capabilities = *object;
  if (auto *object = request.params.getObject("initializationOptions"))
    client.initializationOptions = *object;
  client.encoding = negotiateEncoding(client);
  // VS Code has one table of commands for all servers, and LLVM's extension,
  // which sends no options, starts one for each folder.
  if (client.supports("workspace.executeCommand.dynamicRegistration") &&
      client.initializationOptions.empty())
    client.commandSuffix = "." + std::to_string(getpid());

  std::vector<std::string> &folders = front.configurations.folders;
  folders = readFolders(request.params.get("workspaceFolders"));
  std::string root = toPath(request.params.getString("rootUri").value_or(""));
  if (folders.empty() && !root.empty())
    folders.push_back(root);
  if (auto pid = request.params.getInteger("processId");
      pid && !options.litTest)
    editor = syscall(SYS_pidfd_open, pid_t(*pid), 0);

  features.capabilities = json::Object{
      {"positionEncoding", getName(client.encoding)},
      {"textDocumentSync",
       json::Object{{"openClose", true},
                    {"change", int(lsp::TextDocumentSyncKind::Incremental)},
                    {"save", true}}}};
  addPullDiagnostics(features, client);
  addCodeActions(features, client);
  addFeatures(features, client);
  addCompilerRequests(features);
  announceCommands(features, client);

  context = createContext(registry);
  for (StringRef dialect : {"func", "linalg", "scf"})
    context->getOrLoadDialect(dialect);

  stage = Stage::Running;
  json::Object result{
      {"capabilities", json::Object(features.capabilities)},
      {"serverInfo",
       json::Object{{"name", "tensor-lsp"}, {"version", options.version}}}};
  front.transport.send(formatResult(request.id, Reply(std::move(result)).json));
}

} // namespace

int runServer(const mlir::DialectRegistry &registry, ServerOptions options) {
  if (options.litTest) {
    options.delimited = options.pretty = true;
    options.log = ServerOptions::Log::Verbose;
  }
  Logger::setLogLevel(
      options.log == ServerOptions::Log::Verbose ? Logger::Level::Debug
      : options.log == ServerOptions::Log::Info  ? Logger::Level::Info
                                                 : Logger::Level::Error);
  ShownFiles shownFiles;
  return Server(registry, options).run();
}

} // namespace tlsp
