if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(PROSPECT_CCACHE ccache)
  if(PROSPECT_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${PROSPECT_CCACHE})
  endif()
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROSPECT_SANITIZE)
  set(sanitizers -fsanitize=${PROSPECT_SANITIZE} -fno-sanitize-recover=all)
  add_compile_options(-O1 -g1 -D_GLIBCXX_ASSERTIONS ${sanitizers})
  add_link_options(${sanitizers})
else() # The libraries also go into shared ones, such as the Python module, and lose no inlining by it.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options(-fno-semantic-interposition)
endif()

function(prospect_warnings target)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    $<$<BOOL:${PROSPECT_WERROR}>:-Werror>)
endfunction()

# Compiles each folder as one unit, so that Eigen's headers are read and its templates instantiated
# once a folder, and not once a file. Highway's files include themselves, and stay apart.
function(compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    if(source MATCHES "([a-z]+)/[^/]+\\.cpp$")
      set(folder ${CMAKE_MATCH_1})
      file(STRINGS ${source} includes_itself REGEX HWY_TARGET_INCLUDE)
      if(NOT includes_itself)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
      endif()
    endif()
  endforeach()
endfunction()

# What every target that sees the private headers is compiled with. There is no -march: login and
# compute nodes differ, so Highway chooses the vector instructions at run time.
function(prospect_settings target)
  compile_by_folder(${target})
  prospect_warnings(${target})
  target_link_libraries(${target} PRIVATE Eigen3::Eigen Boost::headers fmt::fmt)
  target_compile_options(${target} PRIVATE
    "$<$<CONFIG:>:-O3;-DNDEBUG>" # Within a project that sets no build type.
    -ffp-contract=off) # Fused only where the source says so: equal rows then get equal bits.
  target_compile_definitions(${target} PRIVATE
    EIGEN_DONT_PARALLELIZE
    # Register blocks need vectors whose size is known when compiling.
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
endfunction()
