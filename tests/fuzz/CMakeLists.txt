# The parsers under libFuzzer. It is a project of its own, as it needs clang: see jobs/fuzz.sh.
cmake_minimum_required(VERSION 3.22)
project(fuzzer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

set(top ${PROJECT_SOURCE_DIR}/../..)
set(PROSPECT_SANITIZE fuzzer-no-link,address,undefined CACHE STRING "")
set(PROSPECT_MPI OFF CACHE BOOL "")
add_subdirectory(${top} prospect EXCLUDE_FROM_ALL)
find_package(Boost REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)

add_executable(fuzzer parsers.cpp)
set(instruments -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${instruments})
target_link_options(fuzzer PRIVATE ${instruments})
target_include_directories(fuzzer PRIVATE ${top}/src ${top}/tests)
target_link_libraries(fuzzer PRIVATE prospect::program Boost::headers Eigen3::Eigen)
