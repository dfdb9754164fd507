# Tests in real editors. Each is skipped if a program that it needs is missing.

set(environment
  TENSOR_LSP=$<TARGET_FILE:tensor-lsp>
  TENSOR_LSP_VSIX=${TENSOR_LSP_VSIX}
  EXAMPLE_PLUGIN=$<TARGET_FILE:ExamplePlugin>
  MLIR_TOOLS=${LLVM_TOOLS_BINARY_DIR})

function(add_editor_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "NEEDS;COMMAND;PROPERTIES")
  add_test(NAME ${name}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-programs ${test_NEEDS} -- ${test_COMMAND}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 LABELS editors
    ${test_PROPERTIES})
endfunction()

add_editor_test(neovim NEEDS nvim COMMAND nvim --clean --headless -l neovim/run.lua)

set(build ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target)
set(browser npm code-server chromium)
add_editor_test(vscode-dependencies NEEDS npm COMMAND ${build} vscode-dependencies
  PROPERTIES FIXTURES_SETUP node-modules)
add_editor_test(vscode-units NEEDS npm
  COMMAND node --test vscode/anchor.test.mjs vscode/discovery.test.mjs vscode/grammar.test.mjs
  PROPERTIES FIXTURES_REQUIRED node-modules)
add_editor_test(vscode-package NEEDS ${browser} COMMAND ${build} vsix
  PROPERTIES FIXTURES_REQUIRED node-modules FIXTURES_SETUP vsix)
add_editor_test(vscode NEEDS ${browser} COMMAND node vscode/editor.test.mjs
  PROPERTIES FIXTURES_REQUIRED vsix RUN_SERIAL ON)
