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

# Makes the target plain::orcus, for .xlsx workbooks, if liborcus is installed. Its files are named
# after its interface: 0.17 on Debian 12, and 0.18 (for liborcus 0.19) on Debian 13.
function(find_orcus)
  foreach(api 0.18 0.17)
    find_path(orcus_${api}_INCLUDE_DIR liborcus-${api}/orcus/zip_archive.hpp)
    find_library(orcus_${api}_LIBRARY NAMES orcus-parser-${api})
    if(orcus_${api}_INCLUDE_DIR AND orcus_${api}_LIBRARY AND NOT TARGET plain::orcus)
      add_library(plain::orcus UNKNOWN IMPORTED)
      set_target_properties(plain::orcus PROPERTIES IMPORTED_LOCATION ${orcus_${api}_LIBRARY}
                            INTERFACE_INCLUDE_DIRECTORIES ${orcus_${api}_INCLUDE_DIR}/liborcus-${api})
    endif()
  endforeach()
endfunction()
