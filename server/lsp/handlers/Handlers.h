// The wire form of what is under server/ide. Each file adds its handlers and
// the capabilities that announce them.

#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_HANDLERS_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_HANDLERS_H

#include "server/ide/hover/Markup.h"
#include "server/lsp/protocol/Message.h"

namespace tlsp {

void addNavigation(Features &features, const Client &client);
void addStructure(Features &features);
void addTyping(Features &features);
void addFolds(Features &features);
void addLenses(Features &features);
void addCustomRequests(Features &features);

inline constexpr llvm::StringLiteral showPreviewCommand =
                                         "tensor-lsp.showPreview",
                                     showTraceCommand = "tensor-lsp.showTrace",
                                     showReproducerCommand =
                                         "tensor-lsp.showReproducer",
                                     runCommand = "tensor-lsp.run";

/// Those two commands, on the op at `offset`.
llvm::Expected<Reply> showReproducer(const Request &request, Offset offset);
llvm::Expected<Reply> showRun(const Request &request, Offset offset);
/// Opens the text in a new file of this extension, or else as a message.
llvm::Expected<Reply> showText(const Request &request, llvm::StringRef text,
                               llvm::StringRef extension = "diff");

/// A `Command` whose argument names the document, with `more` members.
llvm::json::Object makeCommand(const Request &request, llvm::StringRef title,
                               llvm::StringRef command,
                               llvm::json::Object more);

/// The format that the client prefers, by the list at this capability's path.
Markup chooseMarkup(const Client &client, llvm::StringRef path);
llvm::json::Object toMarkupContent(Markup markup, llvm::StringRef text);

/// Wraps a handler that works at `params.position`.
template <llvm::Expected<Reply> (*run)(const Request &, Offset)>
llvm::Expected<Reply> atPosition(const Request &request) {
  llvm::Expected<Offset> offset = request.getOffset();
  if (!offset)
    return offset.takeError();
  return run(request, *offset);
}

/// Wraps a handler that works on `params.range`, or without it on everything.
template <llvm::Expected<Reply> (*run)(const Request &, Range)>
llvm::Expected<Reply> inRange(const Request &request) {
  if (!request.params.get("range"))
    return run(request, {0, Offset(request.lines.getText().size())});
  llvm::Expected<Range> range = request.getRange();
  if (!range)
    return range.takeError();
  return run(request, *range);
}

/// Writes an object for each item, with the attributes that `write` gives it. A
/// long list takes many times as long as a tree of `json::Value`s.
template <typename Items, typename Write>
void writeObjects(llvm::json::OStream &out, const Items &items, Write write) {
  out.array([&] {
    for (const auto &item : items)
      out.object([&] { write(out, item); });
  });
}

template <typename Items, typename Write>
Reply streamObjects(const Items &items, Write write) {
  return Reply::stream(
      [&](llvm::json::OStream &out) { writeObjects(out, items, write); });
}

/// The request's reports, as features take them.
inline auto getReports(const Request &request) {
  return [&request](const Statement &unit) { return request.findReport(unit); };
}

} // namespace tlsp

#endif
