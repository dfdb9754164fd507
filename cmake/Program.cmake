# The program is linked twice. Loading MLIR's shared libraries takes three
# times as long as all else that `check` does for a small file, so `tensor-lsp`
# has them linked in. A plugin needs the shared ones, so where one may load, it
# hands over to `tensor-lsp-shared` beside it.

add_executable(tensor-lsp-shared tensor-lsp.cpp)
target_link_libraries(tensor-lsp-shared PRIVATE mimalloc tlsp-server-cli)
add_executable(tensor-lsp tensor-lsp.cpp)
add_dependencies(tensor-lsp tensor-lsp-shared)

# Files, since the targets of MLIR's archives and of ours all link libLLVM.so.
file(GLOB archives ${LLVM_LIBRARY_DIR}/libMLIR*.a ${LLVM_LIBRARY_DIR}/libLLVM*.a)
find_package(ZLIB QUIET)
find_package(zstd QUIET)
set(canLinkIn OFF)
if(archives MATCHES "libMLIRIR[.]a" AND archives MATCHES "libLLVMSupport[.]a"
   AND TARGET ZLIB::ZLIB AND TARGET zstd::libzstd_static)
  set(canLinkIn ON)
endif()
option(TENSOR_LSP_LINK_MLIR_IN "Link MLIR's archives, to start sooner" ${canLinkIn})
if(TENSOR_LSP_LINK_MLIR_IN)
  get_property(layers GLOBAL PROPERTY TENSOR_LSP_LAYERS)
  list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>")
  target_link_libraries(tensor-lsp PRIVATE mimalloc
    -Wl,--start-group ${layers} ${archives} -Wl,--end-group
    ZLIB::ZLIB zstd::libzstd_static)
  target_link_options(tensor-lsp PRIVATE
    -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
  target_link_libraries(tensor-lsp PRIVATE mimalloc tlsp-server-cli)
endif()
