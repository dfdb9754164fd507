# Runs at install time. Copies the libraries that `program` needs into lib/,
# with their licences, but for the C and C++ runtimes: a plugin may need newer
# ones than ours.

set(prefix $ENV{DESTDIR}${CMAKE_INSTALL_PREFIX})
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program}
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX twice
  PRE_EXCLUDE_REGEXES
    "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc[+][+])[.]so")
# Two paths to one library count as a conflict.
foreach(name ${twice_FILENAMES})
  list(GET twice_${name} 0 library)
  list(APPEND libraries ${library})
endforeach()

foreach(library ${libraries})
  get_filename_component(name ${library} NAME)
  file(REAL_PATH ${library} real)
  file(INSTALL ${real} DESTINATION ${prefix}/lib RENAME ${name})

  get_filename_component(file ${real} NAME)
  execute_process(COMMAND dpkg-query --search */${file}
    OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:,]+" package "${owner}")
  if(EXISTS /usr/share/doc/${package}/copyright)
    file(REAL_PATH /usr/share/doc/${package}/copyright licence)
    file(INSTALL ${licence} DESTINATION ${prefix}/share/doc/tensor-lsp/licences
      RENAME ${package})
  else()
    message(WARNING "Found no licence for ${name}; add it before you ship.")
  endif()
endforeach()
