# jobs/setup.sh lists the Debian packages that provide these.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS program_options)
find_package(fmt 9 REQUIRED)
find_package(hwy 1.0.3 REQUIRED CONFIG)
