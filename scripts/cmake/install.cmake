# What `cmake --install` copies, in the components `program`, `library` and `mpi`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

install(TARGETS spikemine COMPONENT program)
install(FILES cli/completion.bash RENAME spikemine
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions COMPONENT program)
install(FILES README.md LICENSE TYPE DOC COMPONENT program)
install(DIRECTORY docs TYPE DOC COMPONENT program)
if(TARGET spikemine-mpi)
  install(TARGETS spikemine-mpi COMPONENT mpi)
endif()

# The layers are not a promise, so they are installed as one archive, with the public headers alone.
add_library(spikemine_library STATIC)
set_target_properties(spikemine_library PROPERTIES OUTPUT_NAME spikemine LINKER_LANGUAGE CXX)
install(TARGETS spikemine_library COMPONENT library)

set(linked_libraries)
foreach(layer study api cuda results analysis datasets mining snp core)
  if(NOT TARGET spikemine_${layer})
    continue()
  endif()
  target_sources(spikemine_library PRIVATE $<TARGET_OBJECTS:spikemine_${layer}>)
  if(EXISTS ${PROJECT_SOURCE_DIR}/${layer}/include)
    install(DIRECTORY ${layer}/include/ TYPE INCLUDE COMPONENT library)
  endif()
  # A consumer links the very files that the layers were compiled against. To search for them again could find other
  # versions, and would need the languages C and CUDA.
  get_target_property(libraries spikemine_${layer} LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "^(spikemine_|Threads::|nlohmann_json::)")
  list(TRANSFORM libraries REPLACE "^(.+::.+)$" "$<TARGET_FILE:\\1>")
  list(APPEND linked_libraries ${libraries})
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spikemine)
configure_package_config_file(scripts/cmake/spikemine-config.cmake.in spikemine-config.cmake.in
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR
  NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
file(GENERATE OUTPUT package/spikemine-config.cmake INPUT ${PROJECT_BINARY_DIR}/spikemine-config.cmake.in)
write_basic_package_version_file(package/spikemine-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder} COMPONENT library)
