#include "server/cli/Main.h"
#include "mlir/IR/DialectRegistry.h"
#include <cstdlib>
#include <mimalloc.h>
#include <sys/mman.h>

/// IR is many small objects, so page faults and TLB misses take a fifth of the
/// time without this. mimalloc's own option would use up a machine's reserved
/// huge pages, and a fork dies when those run out.
static void putHeapInHugePages(int, char **, char **) {
  constexpr size_t size = size_t(1) << 30, alignment = size_t(64) << 20;
  void *start = mmap(nullptr, size + alignment, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  size_t space = size + alignment;
  if (start == MAP_FAILED)
    return;
  std::align(alignment, size, start, space);
  madvise(start, size, MADV_HUGEPAGE);
  mi_manage_os_memory(start, size, /*is_committed=*/true, /*is_large=*/false,
                      /*is_zero=*/true, /*numa_node=*/-1);
}

/// Before the libraries' constructors, or the heap would begin elsewhere.
[[gnu::used, gnu::section(".preinit_array")]] static auto *const atStart =
    putHeapInHugePages;

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  // All output is flushed, and LLVM's destructors would only cost time.
  std::_Exit(tlsp::tensorLspMain(argc, argv, registry));
}
