// Commands that the server carries out itself, by showing a text in any client.

#include "server/ide/ShortText.h"
#include "server/ide/preview/Explain.h"
#include "server/ide/preview/ProgramRun.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/handlers/ShownFiles.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::Expected;
using llvm::StringRef;
namespace json = llvm::json;

static Reply tell(const Request &request, StringRef text,
                  MessageType type = MessageType::Info) {
  constexpr size_t maxSize = 4000;
  request.notify(
      "window/showMessage",
      json::Object{{"type", int(type)},
                   {"message", toJsonString(shorten(text, maxSize))}});
  return Reply(nullptr);
}

static bool opensFiles(const Request &request) {
  return request.client.supports("window.showDocument.support");
}

Expected<Reply> tlsp::showText(const Request &request, StringRef text,
                               StringRef extension) {
  if (!opensFiles(request))
    return tell(request, text);
  Expected<std::string> path = ShownFiles::write(text, extension);
  if (!path)
    return path.takeError();
  request.call("window/showDocument",
               json::Object{{"uri", toFileUri(*path)}, {"takeFocus", true}});
  return Reply(nullptr);
}

Expected<Reply> tlsp::showReproducer(const Request &request, Offset offset) {
  Expected<std::string> text = findReproducer(request.linter, offset);
  if (!text)
    return text.takeError();
  if (opensFiles(request))
    return showText(request, *text, "mlir");
  // A message would not keep the text as it is.
  Expected<std::string> path = ShownFiles::write(*text, "mlir");
  if (!path)
    return path.takeError();
  return tell(request, "The file that reproduces the fault is " + *path);
}

Expected<Reply> tlsp::showRun(const Request &request, Offset offset) {
  constexpr size_t maxMessageSize = 200;
  Expected<ProgramRun> run = runAlone(request.document, offset);
  if (!run)
    return run.takeError();
  StringRef output = StringRef(run->output).rtrim('\n');
  std::string text = run->function + " printed and returned" +
                     (output.empty() ? " nothing" : ":");
  if (run->failure)
    text = llvm::formatv("{0} stopped at line {1}: {2}", run->function,
                         request.lines.getLine(run->failure->range.begin) + 1,
                         run->failure->message);
  if (output.empty())
    return tell(request, text,
                run->failure ? MessageType::Error : MessageType::Info);
  if (run->failure)
    text += "\nUntil then it printed:";
  else if (output.size() <= maxMessageSize && !output.contains('\n'))
    return tell(request, text + " " + output.str());
  return showText(request, text + "\n" + output.str() + "\n", "txt");
}
