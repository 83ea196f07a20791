# For a build without root: see docs/cluster.md.
name: prospect
channels: [conda-forge]
dependencies:
  - gxx=12
  - gcc=12
  - cmake
  - ninja
  - openmpi
  - hdf5=*=nompi*
  - eigen=3.4
  - libboost-devel
  - fmt<11  # Later ones have moved format() and join() to other headers.
  - libhwy
  - nlopt
  - libsvm
  - libutf8proc
  - zlib
