# The web server of `watch --serve`, as a module that is loaded on first use. Debian has cpp-httplib only as a shared
# library, which brings OpenSSL and would double the time that every other command takes to start.
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED cpp-httplib)

add_library(spikemine-serve MODULE server.cpp)
set_target_properties(spikemine-serve PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(spikemine-serve PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(spikemine-serve PRIVATE ${httplib_CFLAGS})
find_library(httplib_SHARED libcpp-httplib.so HINTS ${httplib_LIBRARY_DIRS} REQUIRED)
target_link_libraries(spikemine-serve PRIVATE ${httplib_SHARED})
install(TARGETS spikemine-serve DESTINATION lib/spikemine COMPONENT program)

if(SPIKEMINE_PORTABLE)
  # It shares the C++ library with cpp-httplib, which goes along because each distribution has another version.
  set_target_properties(spikemine-serve PROPERTIES LINK_OPTIONS -s INSTALL_RPATH $ORIGIN)
  file(GLOB versions ${httplib_SHARED}.*)
  install(FILES ${versions} DESTINATION lib/spikemine COMPONENT program)
endif()
