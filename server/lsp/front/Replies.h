#ifndef TENSOR_LSP_SERVER_LSP_FRONT_REPLIES_H
#define TENSOR_LSP_SERVER_LSP_FRONT_REPLIES_H

#include "server/lsp/protocol/Envelope.h"
#include "server/lsp/protocol/Transport.h"

namespace tlsp {

/// The requests that are not answered yet. Each gets exactly one answer: any
/// that comes after the first is dropped.
class Replies {
public:
  explicit Replies(Transport &transport) : transport(transport) {}

  /// With `parts`, the answer is the join of that many arrays.
  Ticket open(const Message &request, const Handler &handler,
              std::optional<size_t> parts = {});
  void finish(Ticket ticket, llvm::StringRef result);
  void fail(Ticket ticket, ErrorCode code, llvm::StringRef message);
  /// Gives the ticket that the request had, or 0.
  Ticket cancel(const llvm::json::Value &id);
  void cancelAll();

  bool isOpen(Ticket ticket) const { return entries.contains(ticket); }
  bool empty() const { return entries.empty(); }

private:
  struct Entry {
    llvm::json::Value id;
    /// The editor's token for the request's progress; null if it has none.
    llvm::json::Value token;
    std::optional<size_t> parts;
    std::string joined;
  };
  void close(Ticket ticket, llvm::StringRef response);

  Transport &transport;
  std::map<Ticket, Entry> entries;
  Ticket lastTicket = 0;
};

} // namespace tlsp

#endif
