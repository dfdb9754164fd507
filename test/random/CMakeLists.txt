find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME random-programs
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/compare.py
          --tensor-lsp $<TARGET_FILE:tensor-lsp>
          --llvm ${LLVM_TOOLS_BINARY_DIR}/.. --count 50)
add_test(NAME random-specialized
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/specialized.py
          --tensor-lsp $<TARGET_FILE:tensor-lsp>
          --llvm ${LLVM_TOOLS_BINARY_DIR}/.. --count 50)
add_test(NAME random-agreement
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/agree.py
          --verdicts $<TARGET_FILE:verdicts>
          --llvm ${LLVM_TOOLS_BINARY_DIR}/.. --count 40)
