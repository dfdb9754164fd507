// What a worker may spend on a text of a given size.

#ifndef TENSOR_LSP_SERVER_SETTINGS_ALLOWANCE_H
#define TENSOR_LSP_SERVER_SETTINGS_ALLOWANCE_H

#include "server/settings/Settings.h"

namespace tlsp {

inline uint64_t getAllowedBytes(const Limits &limits, uint64_t textSize) {
  constexpr uint64_t bytesPerByteOfText = 100;
  return (limits.memoryMegabytes << 20) + bytesPerByteOfText * textSize;
}

/// For work that has no task, and so no limit, of its own.
inline uint32_t getAllowedMs(const Limits &limits, uint64_t textSize) {
  return std::min<uint64_t>(10000 + 2ull * limits.getFoldMs(textSize),
                            UINT32_MAX);
}

} // namespace tlsp

#endif
