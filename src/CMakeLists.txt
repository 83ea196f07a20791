# Each folder is a layer, and sees the headers of only the layers that it uses, and of theirs in
# turn. docs/architecture.md says what each is for.
prospect_layer(base LIBRARIES plain::utf8proc)
prospect_layer(numerics USES base LIBRARIES NLopt::nlopt hwy::hwy)
prospect_layer(parallel USES base LIBRARIES Threads::Threads)
prospect_layer(gp USES numerics LIBRARIES hwy::hwy)
prospect_layer(model USES gp parallel)
prospect_layer(lookahead USES model LIBRARIES hwy::hwy)
prospect_layer(goal USES lookahead)
prospect_layer(strategy USES lookahead LIBRARIES plain::svm)
prospect_layer(space USES strategy)
prospect_layer(learner USES space goal)
prospect_layer(density USES numerics parallel LIBRARIES hwy::hwy)
set(engine base numerics parallel gp model lookahead goal strategy space learner density)
target_compile_definitions(prospect_base PRIVATE PROSPECT_VERSION="${PROJECT_VERSION}")

# The engine needs neither MPI, HDF5 nor child processes.
prospect_library(prospect_engine engine LAYERS ${engine} SOURCES engine_only.cpp)
if(PROSPECT_ENGINE_ONLY)
  return()
endif()

prospect_layer(store USES learner LIBRARIES HDF5::HDF5)
prospect_layer(table USES store density
               LIBRARIES Boost::iostreams Boost::locale $<TARGET_NAME_IF_EXISTS:plain::orcus>)
prospect_layer(run USES table)
prospect_layer(study USES run)
prospect_layer(report USES study)
if(TARGET plain::orcus)
  target_compile_definitions(prospect_table PRIVATE PROSPECT_HAS_ORCUS)
elseif(PROSPECT_WORKBOOKS)
  message(WARNING "liborcus 0.17 to 0.19 was not found, so .xlsx workbooks will be refused")
endif()
prospect_library(prospect prospect LAYERS ${engine} store table run study report)

# The command line is apart, so that the library itself never prints, exits or starts MPI.
if(PROSPECT_MPI)
  prospect_layer(mpi USES parallel LIBRARIES MPI::MPI_CXX WITHOUT without_mpi.cpp)
else()
  prospect_layer(mpi USES parallel WITHOUT mpi_network.cpp)
endif()
prospect_layer(cli USES report mpi LIBRARIES Boost::program_options)
prospect_library(prospect_program program LAYERS mpi cli)
target_link_libraries(prospect_program PUBLIC prospect)

add_executable(prospect_main main.cpp)
prospect_warnings(prospect_main)
target_link_libraries(prospect_main PRIVATE prospect_program)
set_target_properties(prospect_main PROPERTIES OUTPUT_NAME prospect
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
