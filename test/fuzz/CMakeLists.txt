# libFuzzer programs under ASan and UBSan. They compile what they test once more,
# so they are built only when asked for: `--target fuzzers`, or `fuzz` to run each
# briefly.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  return()
endif()

set(TENSOR_LSP_FUZZED
  "server/syntax/*;server/model/scan/*;server/edit/*;server/lsp/protocol/JsonOutline"
  CACHE STRING "The sources to instrument; the fuzzers link the others as they are")
list(TRANSFORM TENSOR_LSP_FUZZED REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0.cpp"
  OUTPUT_VARIABLE patterns)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})

set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr
               -fno-sanitize-recover=all)
add_library(TensorLspFuzzed OBJECT EXCLUDE_FROM_ALL ${sources})
add_dependencies(TensorLspFuzzed TensorLspStandInIncGen)
# Or tools that read the compile commands would see each file twice.
set_property(TARGET TensorLspFuzzed PROPERTY EXPORT_COMPILE_COMMANDS OFF)
target_compile_options(TensorLspFuzzed PUBLIC -O1 -gline-tables-only
                       -fsanitize=fuzzer-no-link ${sanitizers})
target_precompile_headers(TensorLspFuzzed PRIVATE ${TENSOR_LSP_COMMON_HEADERS})
target_link_options(TensorLspFuzzed PUBLIC -fsanitize=fuzzer ${sanitizers})
target_link_libraries(TensorLspFuzzed PUBLIC tlsp-server-cli)

add_custom_target(fuzzers)
add_custom_target(fuzz)
foreach(name Scanner Positions Edits Json)
  string(TOLOWER fuzz-${name} target)
  add_executable(${target} EXCLUDE_FROM_ALL Fuzz${name}.cpp SanitizerOptions.cpp)
  target_link_libraries(${target} PRIVATE TensorLspFuzzed)
  add_dependencies(fuzzers ${target})
  file(GLOB seeds ${target}.seed)
  list(TRANSFORM seeds PREPEND -seed_inputs=)
  add_custom_target(run-${target} VERBATIM
    COMMAND ${target} -seed=1 -max_total_time=5 -verbosity=0 -print_funcs=0
            -print_final_stats=1 ${seeds})
  add_dependencies(fuzz run-${target})
endforeach()
