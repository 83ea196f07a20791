# A project of its own. Copy the folder anywhere, and with prospect installed:
#   cmake -S . -B build
cmake_minimum_required(VERSION 3.22)
project(learner LANGUAGES CXX)

if(NOT TARGET prospect::engine)
  find_package(prospect REQUIRED)
endif()

add_executable(learner main.cpp)
target_link_libraries(learner PRIVATE prospect::engine)
