# jobs/setup.sh lists the Debian packages that provide these.
include(${CMAKE_CURRENT_LIST_DIR}/PlainLibrary.cmake)

# The engine's.
find_package(Threads REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE) # Asking for 3.4 would reject 5.
if(Eigen3_VERSION VERSION_LESS 3.4 OR Eigen3_VERSION VERSION_GREATER_EQUAL 6)
  message(FATAL_ERROR "prospect needs Eigen 3.4 to 5.x, but ${Eigen3_DIR} has ${Eigen3_VERSION}")
endif()
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(NLopt REQUIRED CONFIG)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0.3 REQUIRED CONFIG)
find_plain_library(svm)
find_plain_library(utf8proc)
if(PROSPECT_ENGINE_ONLY)
  return()
endif()

# For files and the command line.
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS iostreams locale program_options)
if(PROSPECT_WORKBOOKS)
  find_orcus()
endif()
if(PROSPECT_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
endif()
