#include "server/worker/LibraryPages.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"
#include <link.h>
#include <sys/mman.h>

static int release(dl_phdr_info *object, size_t, void *) {
  // Another library may have been patched in memory, which this would undo.
  llvm::StringRef path = object->dlpi_name;
  if (!path.contains("/libLLVM") && !path.contains("/libMLIR"))
    return 0;
  uintptr_t page = llvm::sys::Process::getPageSizeEstimate();
  for (auto &segment : llvm::ArrayRef(object->dlpi_phdr, object->dlpi_phnum)) {
    uintptr_t start = object->dlpi_addr + segment.p_vaddr;
    uintptr_t begin = llvm::alignTo(start, page);
    uintptr_t end = llvm::alignDown(start + segment.p_memsz, page);
    if (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W) && begin < end)
      madvise(reinterpret_cast<void *>(begin), end - begin, MADV_DONTNEED);
  }
  return 0;
}

void tlsp::releaseLibraryPages() { dl_iterate_phdr(release, nullptr); }
