// JSON-RPC messages, from their bytes and to them.

#ifndef TENSOR_LSP_SERVER_LSP_PROTOCOL_MESSAGE_H
#define TENSOR_LSP_SERVER_LSP_PROTOCOL_MESSAGE_H

#include "server/lsp/protocol/Request.h"
#include "server/syntax/TextBuffer.h"

namespace tlsp {

/// The bytes of one message. A large one is read into a `TextBuffer`, which the
/// document that it opens can take over.
struct Packet {
  std::string small;
  std::unique_ptr<TextBuffer> large;

  llvm::MutableArrayRef<char> getBytes() {
    return large ? large->getBytes()
                 : llvm::MutableArrayRef(small.data(), small.size());
  }
};

/// One of the `contentChanges` of a didChange.
struct ContentChange {
  /// Unset for the whole text.
  std::optional<PositionRange> range;
  llvm::StringRef text;
  int64_t version;
  /// Keeps `text` alive.
  std::shared_ptr<Packet> packet;
};

struct Message {
  enum class Kind { Request, Notification, Response, Malformed };
  Kind kind = Kind::Malformed;
  llvm::json::Value id = nullptr;
  std::string method;
  /// Empty if there are none, or they are not an object.
  llvm::json::Object params;
  /// Unset in an error response.
  std::optional<llvm::json::Value> result;

  /// What to answer a malformed one.
  ErrorCode errorCode = ErrorCode::InvalidRequest;
  std::string error;

  /// Of a didOpen and of a didChange. Their texts may hold any bytes, and lie
  /// in `packet`.
  llvm::StringRef text;
  std::vector<ContentChange> changes;
  std::shared_ptr<Packet> packet;
};

Message parseMessage(Packet packet);
Message makeMalformed(ErrorCode code, const llvm::Twine &error,
                      llvm::json::Value id = nullptr);

/// `result` and `params` are JSON already.
std::string formatResult(const llvm::json::Value &id, llvm::StringRef result);
std::string formatError(const llvm::json::Value &id, ErrorCode code,
                        llvm::StringRef message);
std::string formatNotification(llvm::StringRef method, const Reply &params);
std::string formatCall(int64_t id, llvm::StringRef method, const Reply &params);

using llvm::lsp::MessageType;
std::string formatShowMessage(MessageType type, llvm::StringRef message);

/// For a text that an editor shows in a notification, where `[a](command:b)`
/// would be a button and a URL a link.
llvm::json::Value toInertString(llvm::StringRef text);

/// The file that a URI names; empty for another scheme.
std::string toPath(llvm::StringRef uri);
/// Empty if the path is not absolute.
std::string toFileUri(llvm::StringRef path);

/// A string that may hold any bytes.
llvm::json::Value toJsonString(llvm::StringRef text);

} // namespace tlsp

#endif
