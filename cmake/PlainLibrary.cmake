# For a library that comes with no CMake package: NAME.h and libNAME become the target plain::NAME.
function(find_plain_library name)
  find_path(${name}_INCLUDE_DIR ${name}.h PATH_SUFFIXES lib${name} REQUIRED)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  if(NOT TARGET plain::${name})
    add_library(plain::${name} UNKNOWN IMPORTED)
    set_target_properties(plain::${name} PROPERTIES IMPORTED_LOCATION ${${name}_LIBRARY}
                          INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
  endif()
endfunction()
