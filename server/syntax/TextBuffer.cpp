#include "server/syntax/TextBuffer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"
#include <cstring>
#include <sys/mman.h>

using namespace llvm;

namespace tlsp {

TextBuffer::TextBuffer(size_t size) {
  // Room costs only addresses until it is used.
  size_t room = alignTo(size / 2, 1 << 20) + (8 << 20);
  size_t total = size + 2 * room;
  void *start = mmap(nullptr, total, PROT_READ | PROT_WRITE,
                     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED)
    report_bad_alloc_error("no memory for the text of a document");
  mapping = {static_cast<char *>(start), total};
  bytes = mapping.slice(room, size);
  setInherited(false);
}

TextBuffer::TextBuffer(StringRef text) : TextBuffer(text.size()) {
  copy(text, bytes.begin());
}

TextBuffer::~TextBuffer() { munmap(mapping.data(), mapping.size()); }

void TextBuffer::narrow(StringRef part) {
  bytes = bytes.slice(part.data() - bytes.data(), part.size());
}

bool TextBuffer::canGrowBy(int64_t growth) const {
  return growth < mapping.end() - bytes.end();
}

void TextBuffer::replace(Range range, StringRef text) {
  int64_t growth = int64_t(text.size()) - range.size();
  size_t tail = bytes.size() - range.end;
  char *start = bytes.data();
  if (range.begin < tail && growth <= start - mapping.data())
    start = static_cast<char *>(memmove(start - growth, start, range.begin));
  else
    memmove(start + range.end + growth, start + range.end, tail);
  copy(text, start + range.begin);
  bytes = {start, bytes.size() + growth};
}

void TextBuffer::setInherited(bool inherited) {
  madvise(mapping.data(), mapping.size(),
          inherited ? MADV_DOFORK : MADV_DONTFORK);
}

void TextBuffer::makeReadOnly() {
  mprotect(mapping.data(), mapping.size(), PROT_READ);
}

void unshareText(StringRef text) {
  size_t page = sys::Process::getPageSizeEstimate();
  size_t lead = reinterpret_cast<uintptr_t>(text.data()) % page;
  char *start = const_cast<char *>(text.data()) - lead;
  size_t size = alignTo(lead + text.size() + 1, page);
  void *own = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
  if (own == MAP_FAILED ||
      mremap(memcpy(own, start, size), size, size,
             MREMAP_MAYMOVE | MREMAP_FIXED, start) == MAP_FAILED)
    report_bad_alloc_error("no memory for the text of a document");
}

} // namespace tlsp
