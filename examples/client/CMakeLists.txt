# A project of its own. Copy the folder anywhere. With prospect installed:
#   cmake -S . -B build
# Or to fetch and build it too:
#   cmake -S . -B build -DPROSPECT_GIT=URL
cmake_minimum_required(VERSION 3.22)
project(client LANGUAGES CXX)

if(PROSPECT_GIT)
  include(FetchContent)
  FetchContent_Declare(prospect GIT_REPOSITORY ${PROSPECT_GIT} GIT_TAG HEAD)
  FetchContent_MakeAvailable(prospect)
else()
  find_package(prospect REQUIRED)
endif()

add_executable(client main.cpp)
target_link_libraries(client PRIVATE prospect::prospect)
