#ifndef TENSOR_LSP_SERVER_LSP_PROTOCOL_TRANSPORT_H
#define TENSOR_LSP_SERVER_LSP_PROTOCOL_TRANSPORT_H

#include "server/lsp/protocol/Message.h"
#include <array>
#include <map>
#include <poll.h>

namespace tlsp {

/// Messages on stdin and stdout. It never waits for the editor, so an editor
/// that writes a lot before it reads cannot deadlock with it.
class Transport {
public:
  Transport(bool delimited, bool pretty);
  /// Waits until all that was sent is written.
  ~Transport();

  /// The next message, if all of it has arrived.
  std::optional<Message> receive();
  void send(llvm::StringRef json);
  /// Sends a request. `onResult` is not called if the editor answers an error.
  using Callback = std::function<void(const llvm::json::Value &)>;
  void call(llvm::StringRef method, const Reply &params,
            Callback onResult = {});
  void handleResponse(const Message &response);

  /// For stdin and for stdout.
  std::array<pollfd, 2> getPollRequests() const;
  void flush();
  /// Whether the editor has left more unread than the pipe holds.
  bool isBackedUp() const { return !output.empty(); }
  /// True once `receive` has given the last message.
  bool hasInputEnded() const { return inputEnded; }
  bool hasOutputEnded() const { return outputEnded; }

private:
  size_t read(llvm::MutableArrayRef<char> into);
  bool readMore();
  std::optional<Message> takeFramed();
  std::optional<Message> takeHeader();
  std::optional<Message> takeDelimited();
  llvm::StringRef getUnread() const {
    return llvm::StringRef(input).drop_front(consumed);
  }

  const bool delimited, pretty;
  const int outputFlags;
  std::string input, output;
  size_t consumed = 0, written = 0;
  bool inputEnded = false, outputEnded = false;
  /// The message whose header has been read, and how much of it is there.
  std::optional<Packet> packet;
  size_t filled = 0;
  /// After a refusal, input is passed over up to the next header.
  bool skipping = false;
  /// A message was refused for its size before any of its body had come.
  bool owesId = false;

  int64_t lastCall = 0;
  std::map<int64_t, Callback> callbacks;
};

} // namespace tlsp

#endif
