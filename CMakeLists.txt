cmake_minimum_required(VERSION 3.22)
project(prospect VERSION 0.1.0 LANGUAGES C CXX # FindHDF5 needs C.
        DESCRIPTION "Bayesian active learning by looking one label ahead")

option(PROSPECT_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(PROSPECT_INSTALL "Have install and package targets" ${PROJECT_IS_TOP_LEVEL})
option(PROSPECT_WORKBOOKS "Read .xlsx workbooks, if liborcus is installed" ON)
option(PROSPECT_WERROR "Treat compiler warnings as errors" OFF)
option(PROSPECT_SANITIZE "Build with AddressSanitizer and UBSan, and only the unit tests" OFF)

include(cmake/Settings.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(src)
if(PROSPECT_INSTALL)
  include(cmake/Install.cmake)
endif()
if(PROSPECT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
