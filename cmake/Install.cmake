# `cmake --install`, and `cpack` for a .deb and a tarball.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(libraries prospect_engine)
if(NOT PROSPECT_ENGINE_ONLY)
  list(APPEND libraries prospect prospect_program)
endif()
install(TARGETS ${libraries} EXPORT prospect INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/prospect TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/prospect)
configure_file(cmake/prospectConfig.cmake prospectConfig.cmake @ONLY)
write_basic_package_version_file(prospectConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT prospect NAMESPACE prospect:: FILE prospectTargets.cmake DESTINATION ${config})
install(FILES cmake/Dependencies.cmake cmake/PlainLibrary.cmake
              ${PROJECT_BINARY_DIR}/prospectConfig.cmake
              ${PROJECT_BINARY_DIR}/prospectConfigVersion.cmake
        DESTINATION ${config})
if(PROSPECT_ENGINE_ONLY)
  return()
endif()

set(manual ${PROJECT_BINARY_DIR}/prospect.1)
set(completion ${PROJECT_BINARY_DIR}/prospect.bash)
add_custom_command(OUTPUT ${manual} ${completion} DEPENDS prospect_main
  COMMAND prospect_main help --man > ${manual}
  COMMAND prospect_main help --completion > ${completion})
add_custom_target(prospect_manual ALL DEPENDS ${manual} ${completion})

set_target_properties(prospect_main PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS prospect_main)
install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${completion} DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME prospect)
install(PROGRAMS jobs/as_job.sh jobs/campaign.sbatch jobs/density_study.sbatch jobs/high_low_world.py
                 jobs/hybrid.sbatch jobs/pendulum.py jobs/scaling.sbatch jobs/scaling.sh jobs/slurm.sh
                 jobs/study_array.sbatch
        DESTINATION ${CMAKE_INSTALL_DATADIR}/prospect/jobs)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The prospect project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# mpirun, and what a program needs to link the library.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, libopenmpi-dev, libeigen3-dev, libhdf5-dev, \
libboost-iostreams-dev, libboost-locale-dev, libboost-program-options-dev, libfmt-dev, \
libhwy-dev, libnlopt-dev, libsvm-dev, libutf8proc-dev, liborcus-dev")
include(CPack)
