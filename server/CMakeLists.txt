find_package(CLI11 REQUIRED)
find_package(mimalloc REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

# Both are only headers, so the installed package does not depend on them.
tensor_lsp_library(TensorLspServer
  DIRS text model edit lint ide settings worker lsp cli
  LINK TensorLspDialect $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(TensorLspServer PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
set_property(SOURCE cli/Options.cpp PROPERTY
  COMPILE_DEFINITIONS TENSOR_LSP_VERSION="${PROJECT_VERSION}")

add_executable(tensor-lsp main/main.cpp)
target_link_libraries(tensor-lsp PRIVATE mimalloc TensorLspServer)

include(${PROJECT_SOURCE_DIR}/cmake/OpDocs.cmake)
