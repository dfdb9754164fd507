find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
get_property(layers GLOBAL PROPERTY TENSOR_LSP_LAYERS)
add_test(NAME layout COMMAND Python3::Interpreter -B
  ${CMAKE_CURRENT_SOURCE_DIR}/check_layout.py ${PROJECT_SOURCE_DIR} ${layers})
