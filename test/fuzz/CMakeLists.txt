# libFuzzer programs under ASan and UBSan. They compile what they test once more,
# so they are built only when asked for: `--target fuzzers`.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  return()
endif()

set(patterns dialect/ir dialect/rewrite server/text server/model server/edit)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM patterns APPEND /*.cpp)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr
               -fno-sanitize-recover=all)
add_library(TensorLspFuzzed STATIC EXCLUDE_FROM_ALL ${sources})
add_dependencies(TensorLspFuzzed TensorLspStandInIncGen)
# Or tools that read the compile commands would see each file twice.
set_property(TARGET TensorLspFuzzed PROPERTY EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(TensorLspFuzzed PUBLIC -O1 -gline-tables-only
                       -fsanitize=fuzzer-no-link ${sanitizers})
target_precompile_headers(TensorLspFuzzed PRIVATE ${TENSOR_LSP_COMMON_HEADERS})
target_link_options(TensorLspFuzzed PUBLIC -fsanitize=fuzzer ${sanitizers})
target_link_libraries(TensorLspFuzzed PUBLIC MLIR LLVM)

add_custom_target(fuzzers)
foreach(name Scanner Positions Edits)
  string(TOLOWER fuzz-${name} target)
  add_executable(${target} EXCLUDE_FROM_ALL Fuzz${name}.cpp)
  target_link_libraries(${target} PRIVATE TensorLspFuzzed)
  add_dependencies(fuzzers ${target})
endforeach()
