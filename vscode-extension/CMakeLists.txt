# The target `vsix` packs the extension with the relocatable server inside.

set(installed ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
add_custom_command(OUTPUT ${installed}
  COMMAND npm ci
  DEPENDS package-lock.json
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_target(vscode-dependencies DEPENDS ${installed})

set(server ${CMAKE_CURRENT_BINARY_DIR}/server)
set(TENSOR_LSP_VSIX
  ${PROJECT_BINARY_DIR}/tensor-lsp-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}.vsix)
set(TENSOR_LSP_VSIX ${TENSOR_LSP_VSIX} PARENT_SCOPE)
add_custom_target(vsix
  COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --strip
          --component Portable --prefix ${server}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${server}/share/tensor-lsp
  COMMAND node scripts/package.mjs --server ${server} --out ${TENSOR_LSP_VSIX}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${server}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)
add_dependencies(vsix tensor-lsp vscode-dependencies)
