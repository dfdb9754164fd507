// MLIR's libraries are not instrumented: they neither unpoison what LLVM's
// allocators poison here, nor free their tables at exit.
// NOLINTNEXTLINE(readability-identifier-naming): ASan's name.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_leaks=0";
}
