#include "server/lsp/front/Replies.h"
#include "server/lsp/front/WorkProgress.h"

using namespace llvm;

namespace tlsp {

Ticket Replies::open(const Message &request, const Handler &handler,
                     std::optional<size_t> parts) {
  Entry entry{request.id, nullptr, parts};
  if (const json::Value *token = request.params.get("workDoneToken");
      token && token->kind() != json::Value::Null && handler.forks) {
    entry.token = *token;
    sendProgress(transport, *token,
                 json::Object{{"kind", "begin"}, {"title", handler.method}});
  }
  entries.emplace(++lastTicket, std::move(entry));
  return lastTicket;
}

void Replies::finish(Ticket ticket, StringRef result) {
  if (!isOpen(ticket))
    return;
  Entry &entry = entries.at(ticket);
  if (!entry.parts)
    return close(ticket, formatResult(entry.id, result));
  if (result.consume_front("[") && result.consume_back("]") && !result.empty())
    entry.joined.append(entry.joined.empty() ? "" : ",").append(result);
  if (--*entry.parts == 0)
    close(ticket, formatResult(entry.id, "[" + entry.joined + "]"));
}

void Replies::fail(Ticket ticket, ErrorCode code, StringRef message) {
  if (!isOpen(ticket))
    return;
  // One document's trouble should not hide what the others have.
  bool concernsAll =
      code == ErrorCode::RequestCancelled || code == ErrorCode::InvalidParams;
  if (entries.at(ticket).parts && !concernsAll)
    return finish(ticket, "[]");
  close(ticket, formatError(entries.at(ticket).id, code, message));
}

Ticket Replies::cancel(const json::Value &id) {
  auto found =
      find_if(entries, [&](auto &each) { return each.second.id == id; });
  Ticket ticket = found == entries.end() ? 0 : found->first;
  fail(ticket, ErrorCode::RequestCancelled, "the request was cancelled");
  return ticket;
}

void Replies::cancelAll() {
  while (!empty())
    fail(entries.begin()->first, ErrorCode::RequestCancelled,
         "the server is shutting down");
}

void Replies::close(Ticket ticket, StringRef response) {
  Entry entry = std::move(entries.extract(ticket).mapped());
  if (entry.token.kind() != json::Value::Null)
    sendProgress(transport, entry.token, json::Object{{"kind", "end"}});
  transport.send(response);
}

} // namespace tlsp
