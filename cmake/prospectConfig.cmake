# For find_package(prospect). The libraries are static, so their users link what they do.
enable_language(C) # FindHDF5 needs it.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/prospectTargets.cmake)
