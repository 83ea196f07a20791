# A project of its own. Copy the folder anywhere, then:
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release -DPROSPECT_TREE=/path/to/prospect
cmake_minimum_required(VERSION 3.22)
project(farthest LANGUAGES CXX)

if(NOT TARGET prospect::program)
  add_subdirectory(${PROSPECT_TREE} prospect EXCLUDE_FROM_ALL)
endif()

add_executable(farthest main.cpp)
target_link_libraries(farthest PRIVATE prospect::program)
