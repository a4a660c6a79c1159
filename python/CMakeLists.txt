if(SPIKEMINE_SANITIZE)
  message(FATAL_ERROR "The Python module cannot be part of a sanitized build; turn SPIKEMINE_PYTHON off.")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_package(nanobind CONFIG QUIET)
if(NOT nanobind_FOUND)
  message(FATAL_ERROR "The Python module needs nanobind. Run: ${Python_EXECUTABLE} -m pip install nanobind")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(spikemine-python STABLE_ABI NB_SUPPRESS_WARNINGS PROTECT_STACK ${sources})  # stable from Python 3.12
set_target_properties(spikemine-python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY spikemine)
get_property(nanobind_library DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(FILTER nanobind_library INCLUDE REGEX ^nanobind)
target_compile_options(${nanobind_library} PRIVATE -w)  # its own sources are not held to our warnings
if(SPIKEMINE_PORTABLE)
  get_target_property(link_options spikemine-python LINK_OPTIONS)
  list(FILTER link_options EXCLUDE REGEX ^-static)  # other modules in the process use the system's C++ library
  set_target_properties(spikemine-python PROPERTIES LINK_OPTIONS "${link_options}")
endif()
set_source_files_properties(spikes.cpp PROPERTIES COMPILE_OPTIONS -O2)  # nanobind optimises the rest for size

# The layers prefer archives of these, which a module cannot link. Named first, the shared ones leave those unused.
target_link_libraries(spikemine-python PRIVATE -Wl,--push-state,--no-as-needed)
foreach(library matio minizip pugixml yaml-cpp hdf5 z bz2)
  find_library(${library}_SHARED NAMES lib${library}.so lib${library}_serial.so
    HINTS ${HDF5_ROOT} ENV HDF5_ROOT PATH_SUFFIXES lib REQUIRED)
  target_link_libraries(spikemine-python PRIVATE ${${library}_SHARED})
endforeach()
target_link_libraries(spikemine-python PRIVATE -Wl,--pop-state spikemine_study)
# Another module in the process may have its own CUDA runtime, or its own instances of the same templates.
target_link_options(spikemine-python PRIVATE LINKER:--exclude-libs,ALL)

# With these links, PYTHONPATH=build/python imports the package as it stands in the checkout.
file(GLOB modules RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS spikemine/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spikemine)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()

# The wheel has the program and its web server inside the package, where auditwheel can give them their libraries.
if(SKBUILD)
  install(TARGETS spikemine-python spikemine spikemine-serve DESTINATION spikemine COMPONENT python EXCLUDE_FROM_ALL)
  install(PROGRAMS command.py RENAME spikemine DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python EXCLUDE_FROM_ALL)
  if(SPIKEMINE_PORTABLE)
    # The program loads ZeroMQ by name, which auditwheel does not see.
    find_library(zmq_SHARED libzmq.so.5 REQUIRED)
    file(REAL_PATH ${zmq_SHARED} zmq_file)
    install(PROGRAMS ${zmq_file} RENAME libzmq.so.5 DESTINATION spikemine COMPONENT python EXCLUDE_FROM_ALL)
    set_target_properties(spikemine PROPERTIES INSTALL_RPATH $ORIGIN)
  endif()
endif()
