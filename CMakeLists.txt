cmake_minimum_required(VERSION 3.22)
project(prospect VERSION 0.1.0 LANGUAGES C CXX # FindHDF5 needs C.
        DESCRIPTION "Bayesian active learning by looking one label ahead")

option(PROSPECT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROSPECT_INSTALL "Have install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(PROSPECT_ENGINE_ONLY "Build only prospect::engine, which needs neither MPI nor HDF5" OFF)
option(PROSPECT_MPI "Let the program run on MPI ranks" ON)
option(PROSPECT_WORKBOOKS "Read .xlsx workbooks, if liborcus is installed" ON)
option(PROSPECT_WERROR "Treat compiler warnings as errors" OFF)
set(PROSPECT_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(src)
if(PROSPECT_INSTALL)
  include(cmake/Install.cmake)
endif()
if(PROSPECT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
