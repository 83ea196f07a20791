# A folder may use those listed before it, and no other: see docs/architecture.md.
set(layers base numerics parallel gp model lookahead strategy space learner density store table run
           study report)
list(TRANSFORM layers APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})

add_library(prospect STATIC ${sources})
add_library(prospect::prospect ALIAS prospect)
prospect_settings(prospect)
target_compile_features(prospect PUBLIC cxx_std_20)
target_include_directories(prospect PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(prospect PRIVATE MPI::MPI_CXX OpenMP::OpenMP_CXX HDF5::HDF5
                      NLopt::nlopt plain::svm plain::utf8proc Boost::iostreams Boost::locale)
if(TARGET plain::orcus)
  target_link_libraries(prospect PRIVATE plain::orcus)
  set_source_files_properties(table/office_package.cpp PROPERTIES COMPILE_DEFINITIONS PROSPECT_HAS_ORCUS)
elseif(PROSPECT_WORKBOOKS)
  message(WARNING "liborcus 0.17 to 0.19 was not found, so .xlsx workbooks will be refused")
endif()
set_source_files_properties(base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS PROSPECT_VERSION="${PROJECT_VERSION}")

# The command line is apart, so that the library itself never prints or exits.
file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
add_library(prospect_program STATIC ${commands})
add_library(prospect::program ALIAS prospect_program)
prospect_settings(prospect_program)
target_link_libraries(prospect_program PUBLIC prospect PRIVATE Boost::program_options)

add_executable(prospect_main main.cpp)
prospect_settings(prospect_main)
target_link_libraries(prospect_main PRIVATE prospect_program)
set_target_properties(prospect_main PROPERTIES OUTPUT_NAME prospect
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
