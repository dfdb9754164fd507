find_package(GTest REQUIRED)

# Each directory of unit/ is one test program, such as `model-tests`.
file(GLOB directories LIST_DIRECTORIES true CONFIGURE_DEPENDS unit/*)
foreach(directory ${directories})
  get_filename_component(name ${directory} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${directory}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(${name}-tests ${sources})
  target_link_libraries(${name}-tests PRIVATE GTest::gmock_main)
  if(name MATCHES "^(rewrite|folds|shapes)$")
    target_link_libraries(${name}-tests PRIVATE TensorLspDialect)
  else()
    target_link_libraries(${name}-tests PRIVATE TensorLspServer)
  endif()
  target_compile_definitions(${name}-tests PRIVATE
    TEST_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name}-tests --gtest_brief=1)
endforeach()

# Every other suite registers itself.
file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite ${suites})
  get_filename_component(directory ${suite} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
