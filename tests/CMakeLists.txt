find_package(GTest REQUIRED)
include(GoogleTest)

# Unlike a layer, a test sees every private header.
function(test_settings target)
  prospect_settings(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${target} PRIVATE hwy::hwy)
  if(NOT PROSPECT_SANITIZE)
    target_compile_options(${target} PRIVATE -O1) # The library does the work; these compile faster.
  endif()
endfunction()

add_subdirectory(../examples/learner learner_example)
add_test(NAME learner_example COMMAND learner)
set_tests_properties(learner_example PROPERTIES PASS_REGULAR_EXPRESSION "inside: 1, outside: 0")

if(PROSPECT_ENGINE_ONLY) # The other tests read or write files.
  file(GLOB sources CONFIGURE_DEPENDS parallel/t*_test.cpp learner/learner_test.cpp)
  add_executable(prospect_tests ${sources})
  test_settings(prospect_tests)
  target_link_libraries(prospect_tests PRIVATE prospect_engine GTest::gmock_main)
  gtest_discover_tests(prospect_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
test_settings(test_support)
target_link_libraries(test_support PUBLIC prospect GTest::gmock)
target_compile_definitions(test_support PRIVATE
  PROSPECT_SOURCE="${PROJECT_SOURCE_DIR}"
  PROSPECT_BUILD="${PROJECT_BINARY_DIR}"
  PROSPECT_MPIEXEC="${MPIEXEC_EXECUTABLE}")

# A program that the tests launch under MPI.
add_executable(dispatcher_probe mpi/dispatcher_probe.cpp)
test_settings(dispatcher_probe)
target_link_libraries(dispatcher_probe PRIVATE prospect_program)

add_subdirectory(../examples/farthest farthest)
add_subdirectory(../examples/lifetimes lifetimes)

file(GLOB sources CONFIGURE_DEPENDS */*_test.cpp)
if(PROSPECT_SANITIZE OR NOT PROSPECT_MPI) # These launch mpirun, whose own leaks would be reported.
  list(FILTER sources EXCLUDE REGEX "/tests/(cli|mpi)/[^/]+$")
endif()
add_executable(prospect_tests ${sources} fuzz/parsers.cpp)
test_settings(prospect_tests)
target_link_libraries(prospect_tests PRIVATE test_support prospect_program GTest::gmock_main)
add_dependencies(prospect_tests prospect_main dispatcher_probe farthest lifetimes learner)
gtest_discover_tests(prospect_tests NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

if(PROSPECT_SANITIZE OR NOT PROSPECT_MPI)
  return()
endif()
# Each of these scripts exits with 77 where the machine cannot run it, and says why.
foreach(script cluster install)
  add_test(NAME ${script} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(${script} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 100)
endforeach()
