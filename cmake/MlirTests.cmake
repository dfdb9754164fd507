# Lit tests use the passes and dialects that MLIR has for its own tests. They
# have no headers, so their `register` functions are read from the archives. An
# MLIR that was built without its tests has none, and neither has its mlir-opt.

file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*Test*.a)
list(FILTER archives EXCLUDE REGEX "Translation[.]a$")
set(registrations "")
foreach(archive IN LISTS archives)
  execute_process(COMMAND ${CMAKE_NM} --defined-only --extern-only ${archive}
                  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL " T _ZN4mlir(4test)?[0-9]+register[A-Za-z0-9]+Ev\n" passes "${symbols}")
  string(REGEX MATCHALL " T _ZN4test[0-9]+register[A-Za-z]+ERN4mlir15DialectRegistryE\n"
         dialects "${symbols}")
  list(TRANSFORM passes REPLACE " T (.+)\n" "TEST_PASS(\\1)\n")
  list(TRANSFORM dialects REPLACE " T (.+)\n" "TEST_DIALECT(\\1)\n")
  string(APPEND registrations ${passes} ${dialects})
  string(REGEX REPLACE ".*/lib(.+)[.]a$" "\\1" target ${archive})
  target_link_libraries(tlsp-server-ide PUBLIC ${target})
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/MlirTests.inc CONTENT "${registrations}")
