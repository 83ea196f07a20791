# The parsers alone, under libFuzzer. A project of its own, as it needs clang: see jobs/fuzz.sh.
cmake_minimum_required(VERSION 3.22)
project(fuzzer LANGUAGES C CXX)
set(CMAKE_CXX_STANDARD 20)

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(HDF5 REQUIRED COMPONENTS C)
find_package(Boost REQUIRED CONFIG COMPONENTS iostreams locale program_options)
find_package(fmt REQUIRED)

set(top ${PROJECT_SOURCE_DIR}/../..)
include(${top}/cmake/PlainLibrary.cmake)
find_plain_library(utf8proc)

file(GLOB sources CONFIGURE_DEPENDS ${top}/src/core/*.cpp ${top}/src/store/*.cpp ${top}/src/table/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(generate|optimise|pca|product|scaling)\\.cpp$")
add_executable(fuzzer parsers.cpp ${top}/src/cli/arguments.cpp ${top}/src/cli/config_line.cpp
               ${sources})
set(instruments -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzzer PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${instruments})
set_source_files_properties(${top}/src/core/version.cpp PROPERTIES COMPILE_DEFINITIONS PROSPECT_VERSION="")
target_link_options(fuzzer PRIVATE ${instruments})
target_include_directories(fuzzer PRIVATE ${top}/include ${top}/src ${top}/tests)
target_link_libraries(fuzzer PRIVATE Eigen3::Eigen HDF5::HDF5 Boost::program_options fmt::fmt
                      plain::utf8proc Boost::iostreams Boost::locale)
