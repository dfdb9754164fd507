find_package(nlohmann_json 3 REQUIRED)

tensor_lsp_library(TensorLspServer
  DIRS text model edit lint ide settings worker lsp cli
  LINK TensorLspDialect nlohmann_json::nlohmann_json)
