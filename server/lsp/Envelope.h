// What the front and a document's worker say to each other.
//
// The front sends one job at a time, and the next when the worker is `Ready`.
// Until then later ones wait in the front, where edits can be merged and
// requests cancelled. Both share the text, so the front changes it only while
// the worker is `Paused`.

#ifndef TENSOR_LSP_SERVER_LSP_ENVELOPE_H
#define TENSOR_LSP_SERVER_LSP_ENVELOPE_H

#include "server/text/Range.h"
#include "server/worker/Watch.h"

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
    Casualty,
    /// `text` says why the worker goes on without plugins.
    PluginError,
  };

  Kind kind;
  Ticket ticket = 0;
  int64_t number = 0;
  llvm::StringRef text;

  std::string pack() const;
  /// Its text points into `message`.
  static Envelope unpack(llvm::StringRef message);
};

struct Update {
  /// In the shared buffer.
  llvm::StringRef text;
  Change change;
  int64_t version;
  /// Another update follows at once, so the worker stays paused.
  bool continues;

  std::string pack() const;
  static Update unpack(const Envelope &envelope);
};

std::string packCasualty(const Casualty &casualty);
Casualty unpackCasualty(const Envelope &envelope);

/// A worker's outermost task has the phase `Idle` and, as its key, this or the
/// ticket of the request that it is running.
constexpr uint64_t loadingPluginsKey = UINT64_MAX;

} // namespace tlsp

#endif
