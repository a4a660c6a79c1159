# What CPack makes of the component `program`: a .deb and, from the portable build, a .tar.gz.

# The notices of the libraries whose code can be inside the program, where the system keeps them as Debian does.
foreach(package libaec-dev libbz2-dev libcpp-httplib-dev libeigen3-dev libfmt-dev libhdf5-dev libhwy-dev libmatio-dev
    libminizip-dev libpugixml-dev libssl-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} RENAME ${package} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices COMPONENT program OPTIONAL)
endforeach()

set(CPACK_GENERATOR DEB)
if(SPIKEMINE_PORTABLE)
  list(APPEND CPACK_GENERATOR TGZ)
endif()
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME spikemine-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The spikemine authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Firing sequences in spike recordings, and Spiking Neural P systems")
set(CPACK_PACKAGE_DESCRIPTION "Finds the firing sequences that repeat in multi-electrode array recordings, and
simulates and explores Spiking Neural P systems, on CPU threads or an NVIDIA GPU.")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
include(CPack)
