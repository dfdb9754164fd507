# Four ways to ship the program: `cmake --install`, and the targets `deb`,
# `archive` and `wheel`. The last two hold the component Portable.

include(CMakePackageConfigHelpers)

# One binary serves them all: it prefers libraries beside it to those that it
# was built against. A DT_RPATH, unlike a DT_RUNPATH, holds for the libraries'
# own dependencies too. CMake would pad a separate path for the build tree with
# empty entries, which the loader takes for the current directory.
set_target_properties(tensor-lsp tensor-lsp-shared PROPERTIES
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH "$ORIGIN/../lib/tensor-lsp/lib;$ORIGIN/../lib;${LLVM_LIBRARY_DIR}")
target_link_options(tensor-lsp-shared PRIVATE LINKER:--disable-new-dtags)

function(install_data)
  set(data ${CMAKE_INSTALL_DATADIR}/tensor-lsp)
  install(FILES server/settings/tensor-lsp.schema.json
    DESTINATION ${data} ${ARGN})
  install(DIRECTORY neovim examples DESTINATION ${data} ${ARGN})
  install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} ${ARGN})
  install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} ${ARGN})
endfunction()
install_data(COMPONENT Program)
install(TARGETS tensor-lsp tensor-lsp-shared COMPONENT Program)
install_data(COMPONENT Portable EXCLUDE_FROM_ALL)
# With the libraries that plugins need, both programs would be MLIR twice.
install(PROGRAMS $<TARGET_FILE:tensor-lsp-shared> TYPE BIN RENAME tensor-lsp
  COMPONENT Portable EXCLUDE_FROM_ALL)
install(CODE "set(program \"$<TARGET_FILE:tensor-lsp-shared>\")"
  COMPONENT Portable EXCLUDE_FROM_ALL)
install(SCRIPT cmake/BundleLibraries.cmake COMPONENT Portable EXCLUDE_FROM_ALL)

# The CMake package, for a program with more dialects linked in.
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/TensorLsp)
set_target_properties(tlsp-server-cli PROPERTIES EXPORT_NAME Main)
set_target_properties(tlsp-dialect-analysis PROPERTIES EXPORT_NAME Dialect)
get_property(layers GLOBAL PROPERTY TENSOR_LSP_LAYERS)
configure_file(cmake/TensorLspConfig.cmake.in package/TensorLspConfig.cmake
  @ONLY)
write_basic_package_version_file(package/TensorLspConfigVersion.cmake
  COMPATIBILITY SameMinorVersion)
install(TARGETS ${layers} EXPORT TensorLspTargets
  COMPONENT Development INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES server/cli/Main.h
  DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tensor-lsp COMPONENT Development)
install(EXPORT TensorLspTargets NAMESPACE TensorLsp::
  DESTINATION ${package} COMPONENT Development)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/
  DESTINATION ${package} COMPONENT Development)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "language server and linter for MLIR")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Shows what the canonicalizer would fold, applies it as small edits that keep
names and comments, and finds casts that are needless or must fail.")
set(CPACK_PACKAGE_CONTACT "The tensor-lsp maintainers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# The search misses this one, which the loader reaches through a link.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm22)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libmlir-22-dev, llvm-22-dev")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
add_custom_target(deb
  COMMAND ${CMAKE_CPACK_COMMAND} -G DEB
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  DEPENDS tensor-lsp)

set(archive tensor-lsp-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
add_custom_target(portable
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${archive}
  COMMAND ${CMAKE_COMMAND} --install . --strip --component Portable
          --prefix ${PROJECT_BINARY_DIR}/${archive}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  DEPENDS tensor-lsp
  VERBATIM)
add_custom_target(archive
  COMMAND tar --create --file ${archive}.tar.gz --owner=0 --group=0
          "--use-compress-program=gzip --fast" ${archive}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  DEPENDS portable
  VERBATIM)
add_custom_target(wheel
  COMMAND python3 ${PROJECT_SOURCE_DIR}/cmake/pack_wheel.py ${archive}
          ${PROJECT_VERSION}
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  DEPENDS portable
  VERBATIM)
