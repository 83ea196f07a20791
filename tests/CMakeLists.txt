find_package(GTest REQUIRED)
include(GoogleTest)

add_library(test_support STATIC support/files.cpp support/problems.cpp support/program.cpp)
prospect_settings(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC prospect GTest::gmock)
target_compile_definitions(test_support PRIVATE
  PROSPECT_SOURCE="${PROJECT_SOURCE_DIR}"
  PROSPECT_BUILD="${PROJECT_BINARY_DIR}"
  PROSPECT_MPIEXEC="${MPIEXEC_EXECUTABLE}")

# A program that the tests or the benchmarks launch.
function(helper_program name source)
  add_executable(${name} ${source})
  prospect_settings(${name})
  target_link_libraries(${name} PRIVATE prospect)
endfunction()
helper_program(dispatcher_probe parallel/dispatcher_probe.cpp)

add_subdirectory(../examples/farthest farthest)
add_subdirectory(../examples/lifetimes lifetimes)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
if(PROSPECT_SANITIZE) # These launch programs, many under MPI, whose own leaks would be reported.
  list(FILTER sources EXCLUDE REGEX "/tests/(cli|parallel)/[^/]+$")
endif()
add_executable(prospect_tests ${sources} fuzz/parsers.cpp)
prospect_settings(prospect_tests)
target_compile_options(prospect_tests PRIVATE -O1) # The library does the work; these compile faster.
target_link_libraries(prospect_tests PRIVATE test_support prospect_program GTest::gmock_main)
add_dependencies(prospect_tests prospect_main dispatcher_probe farthest lifetimes)
gtest_discover_tests(prospect_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

if(PROSPECT_SANITIZE)
  return()
endif()
# Each of these scripts exits with 77 where the machine cannot run it, and says why.
foreach(script cluster install)
  add_test(NAME ${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 100)
endforeach()
