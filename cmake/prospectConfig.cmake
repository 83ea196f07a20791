# For find_package(prospect). The libraries are static, so their users link what they do.
set(PROSPECT_ENGINE_ONLY @PROSPECT_ENGINE_ONLY@)
set(PROSPECT_MPI @PROSPECT_MPI@)
set(PROSPECT_WORKBOOKS @PROSPECT_WORKBOOKS@)
enable_language(C) # FindHDF5 needs it.
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/prospectTargets.cmake)
