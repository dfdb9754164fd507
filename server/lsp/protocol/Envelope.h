// What the front and a document's worker say to each other.
//
// The front sends one job at a time, and the next when the worker is `Ready`.
// Until then later ones wait in the front, where edits can be merged and
// requests cancelled. Both share the text, so the front changes it only while
// the worker is `Paused`.

#ifndef TENSOR_LSP_SERVER_LSP_PROTOCOL_ENVELOPE_H
#define TENSOR_LSP_SERVER_LSP_PROTOCOL_ENVELOPE_H

#include "server/process/Archive.h"
#include "server/process/Watch.h"
#include "server/syntax/Range.h"

namespace tlsp {

/// Names a request between the processes; never 0.
using Ticket = uint64_t;

struct Envelope {
  enum class Kind : uint8_t {
    // From the front.
    /// `number` is the handler's index, and `text` the params.
    Request,
    /// May come at any time, and gets no `Ready`.
    Cancel,
    Pause,
    /// `text` holds an `Update`.
    Update,
    ListSymbols,

    // From the worker.
    Ready,
    Paused,
    /// `number` is the percentage of its background work done; 100 at rest.
    Status,
    Result,
    /// `number` is an `ErrorCode`, and `text` the message.
    Failure,
    /// `text` is a whole message for the editor.
    Notification,
    /// `text` is the method, a space and the params.
    Call,
    /// Of a fork, to be remembered past the worker's own end.
    CrashRecord,
    /// `text` says why the worker goes on without plugins.
    PluginError,
    /// `text` holds each `ListedSymbol`.
    Symbols,
  };

  Kind kind;
  Ticket ticket = 0;
  int64_t number = 0;
  llvm::StringRef text;

  std::string pack() const { return serialize(*this); }
  /// Its text points into `message`.
  static Envelope unpack(llvm::StringRef message) {
    return *deserialize<Envelope>(message);
  }
};

struct Update {
  /// Of the text, in the shared buffer.
  uintptr_t address;
  size_t size;
  Change change;
  int64_t version;
  /// Another update follows at once, so the worker stays paused.
  bool continues;
};

void listFields(auto &archive, Envelope &x) {
  archive(x.kind, x.ticket, x.number, x.text);
}
void listFields(auto &archive, Update &x) {
  archive(x.address, x.size, x.change.begin, x.change.oldEnd, x.change.newEnd,
          x.version, x.continues);
}
void listFields(auto &archive, CrashRecord &x) {
  archive(x.phase, x.key, x.offset, x.rewrite, x.cause, x.wasStopped);
}

/// A worker's outermost task has the phase `Idle` and, as its key, this or the
/// ticket of the request that it is running.
constexpr uint64_t loadingPluginsKey = UINT64_MAX;

} // namespace tlsp

#endif
