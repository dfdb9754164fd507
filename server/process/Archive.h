// Values as bytes, for another process of the same program. A record lists its
// fields once, for both writing and reading:
//
//   void listFields(auto &archive, Note &x) { archive(x.range, x.message); }

#ifndef TENSOR_LSP_SERVER_PROCESS_ARCHIVE_H
#define TENSOR_LSP_SERVER_PROCESS_ARCHIVE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/LEB128.h"
#include <optional>
#include <vector>

namespace tlsp {

template <bool isReading>
class Archive {
public:
  static constexpr bool reads = isReading;
  void operator()(auto &...values) { (transfer(values), ...); }

  std::string written;
  llvm::StringRef unread;
  bool failed = false;

private:
  template <typename T>
  void transfer(T &value) {
    if constexpr (!std::is_integral_v<T> && !std::is_enum_v<T>) {
      listFields(*this, value);
    } else if constexpr (reads) {
      unsigned length = 0;
      const char *error = nullptr;
      value = T(llvm::decodeULEB128(unread.bytes_begin(), &length,
                                    unread.bytes_end(), &error));
      unread = unread.substr(length);
      failed |= error != nullptr;
    } else {
      uint8_t bytes[10];
      written.append(bytes,
                     bytes + llvm::encodeULEB128(uint64_t(value), bytes));
    }
  }
  size_t transferSize(size_t size) {
    transfer(size);
    failed |= reads && size > unread.size();
    return failed ? 0 : size;
  }
  /// What is read points into the bytes.
  void transfer(llvm::StringRef &text) {
    size_t size = transferSize(text.size());
    if constexpr (reads)
      text = std::exchange(unread, unread.substr(size)).take_front(size);
    else
      written += text;
  }
  void transfer(std::string &text) {
    llvm::StringRef view = text;
    transfer(view);
    if constexpr (reads)
      text = view;
  }
  template <typename T>
  void transfer(std::vector<T> &items) {
    items.resize(transferSize(items.size()));
    for (T &item : items)
      transfer(item);
  }
};

template <typename T>
std::string serialize(const T &value) {
  Archive<false> archive;
  archive(const_cast<T &>(value));
  return std::move(archive.written);
}

/// Nothing if the bytes are not those of a `T`.
template <typename T>
std::optional<T> deserialize(llvm::StringRef bytes) {
  Archive<true> archive{.unread = bytes};
  std::optional<T> value(std::in_place);
  archive(*value);
  if (archive.failed || !archive.unread.empty())
    value.reset();
  return value;
}

} // namespace tlsp

#endif
