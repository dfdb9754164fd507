find_package(CLI11 REQUIRED)
find_package(mimalloc REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

foreach(layer process syntax model edit dump settings compiler analysis lint fix
              ide lsp cli)
  tensor_lsp_layer(${layer})
endforeach()
# Both are only headers, so the installed package does not depend on them.
target_link_libraries(tlsp-server-settings
  PUBLIC $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_link_libraries(tlsp-server-cli PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)
set_property(SOURCE cli/Options.cpp PROPERTY
  COMPILE_DEFINITIONS TENSOR_LSP_VERSION="${PROJECT_VERSION}")

include(${PROJECT_SOURCE_DIR}/cmake/MlirTests.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Program.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/OpDocs.cmake)
