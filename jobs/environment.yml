# For a build without root: see docs/cluster.md. conda-forge has no liborcus, so such a build does
# not read .xlsx workbooks.
name: prospect
channels: [conda-forge]
dependencies:
  - gxx
  - gcc
  - cmake
  - ninja
  - openmpi
  - hdf5=*=nompi*
  - eigen
  - libboost-devel  # It includes Iostreams, Locale and Program_options.
  - fmt
  - libhwy
  - nlopt
  - libsvm
  - libutf8proc
