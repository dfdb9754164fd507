find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB modules CONFIGURE_DEPENDS test_*.py)
foreach(module ${modules})
  get_filename_component(name ${module} NAME_WE)
  string(REPLACE "test_" "protocol-" test ${name})
  add_test(NAME ${test} COMMAND Python3::Interpreter -B -m unittest ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${test} PROPERTIES
    ENVIRONMENT "TENSOR_LSP=$<TARGET_FILE:tensor-lsp>;EXAMPLE_PLUGIN=$<TARGET_FILE:ExamplePlugin>")
endforeach()
