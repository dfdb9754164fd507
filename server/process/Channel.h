#ifndef TENSOR_LSP_SERVER_PROCESS_CHANNEL_H
#define TENSOR_LSP_SERVER_PROCESS_CHANNEL_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <poll.h>
#include <string>

namespace tlsp {

/// One end of a socket between two processes that carries whole messages.
class Channel {
public:
  /// Takes over the descriptor.
  explicit Channel(int socket) : socket(socket) {}
  Channel(const Channel &) = delete;
  ~Channel();

  /// Waits until the message is written. For children.
  void send(llvm::StringRef message);
  /// Waits for a message; nothing once the other end is closed. For children.
  std::optional<std::string> receive();

  /// Never waits: what does not fit now goes out with later calls.
  void post(llvm::StringRef message);
  /// Never waits; nothing if no whole message has arrived.
  std::optional<std::string> tryReceive();

  /// The other end is closed, and all that it sent has been received.
  bool isClosed() const { return closed && !hasMessage(); }
  /// A message is buffered, which `poll` would not tell.
  bool hasMessage() const;
  /// What to poll for before `tryReceive` can get further.
  pollfd getPollRequest() const;

private:
  void flush();
  void fill();
  void wait(short events) const;

  int socket;
  bool closed = false;
  std::string incoming, outgoing;
  size_t consumed = 0, written = 0;
};

} // namespace tlsp

#endif
