// `llvm::json` copies a string several times, byte by byte, refuses all but
// UTF-8, and takes 4 KB for each object. That does not do for the text of a
// document or for thousands of changes, so those are cut out before it parses.

#ifndef TENSOR_LSP_SERVER_LSP_PROTOCOL_JSONOUTLINE_H
#define TENSOR_LSP_SERVER_LSP_PROTOCOL_JSONOUTLINE_H

#include "llvm/Support/JSON.h"

namespace tlsp {

struct JsonOutline {
  /// With `cuts`, the string of each `text` and each object in `contentChanges`
  /// is left out, unread, for `findCut`. The errors have codes. JSON that is
  /// past a limit, rather than invalid, leaves its request's id in `refusedId`.
  static llvm::Expected<JsonOutline>
  parse(llvm::StringRef json, bool cuts,
        llvm::json::Value *refusedId = nullptr);

  /// The JSON that stood in the place of `placeholder`; empty if none did.
  llvm::StringRef findCut(const llvm::json::Value *placeholder) const;

  llvm::json::Value value;
  std::vector<llvm::StringRef> pieces;
};

/// The id of a request, from as much of it as `json` holds; null if none shows.
llvm::json::Value findRequestId(llvm::StringRef json);

/// Decodes a JSON string over its own bytes, which must be writable.
llvm::Expected<llvm::StringRef> unescapeInPlace(llvm::StringRef quoted);

} // namespace tlsp

#endif
