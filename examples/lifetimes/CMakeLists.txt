# A project of its own, for an installed prospect. Copy the folder anywhere, then:
#   cmake -S . -B build -DCMAKE_BUILD_TYPE=Release
cmake_minimum_required(VERSION 3.22)
project(lifetimes LANGUAGES CXX)

if(NOT TARGET prospect::program)
  find_package(prospect REQUIRED)
endif()

add_executable(lifetimes main.cpp)
target_link_libraries(lifetimes PRIVATE prospect::program)
