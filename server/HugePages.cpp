// A command on a large file spends a tenth of its time on page faults. Many
// systems give huge pages only to those who ask. The shared program does not,
// since a server's many small workers would grow by them.

#include <mimalloc.h>
#include <sys/mman.h>

/// Runs before the first allocation. Past this much, or if it cannot be had,
/// the allocator goes on as usual.
[[gnu::constructor(101)]] static void askForHugePages() {
  size_t size = 512 << 20;
  mi_arena_id_t arena = 0;
  if (mi_reserve_os_memory_ex(size, /*commit=*/true, /*allow_large=*/false,
                              /*exclusive=*/false, &arena) != 0)
    return;
  void *begin = mi_arena_area(arena, &size);
  madvise(begin, size, MADV_HUGEPAGE);
}
