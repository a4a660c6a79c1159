find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_library(crypto_LIBRARY crypto REQUIRED)

spikemine_layer(core)
spikemine_compile_alone(numerics.cpp)  # Boost.Math is slow to compile
target_link_libraries(spikemine_core PUBLIC Threads::Threads PRIVATE nlohmann_json::nlohmann_json ${crypto_LIBRARY})
if(SPIKEMINE_PORTABLE)
  # Debian has no archive of fmt, and its header-only form would be compiled again in every file. So the one function
  # that <fmt/core.h> leaves to the library is compiled here, and all else exactly as in the other builds.
  file(CONFIGURE OUTPUT fmt_library.cpp CONTENT [[
#define FMT_HEADER_ONLY
#include <fmt/format.h>
std::string (*spikemine_vformat)(fmt::string_view, fmt::format_args) = fmt::vformat;
]])
  target_sources(spikemine_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/fmt_library.cpp)
  spikemine_compile_alone(${CMAKE_CURRENT_BINARY_DIR}/fmt_library.cpp)
  target_compile_definitions(spikemine_core PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
  target_include_directories(spikemine_core SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
else()
  target_link_libraries(spikemine_core PUBLIC fmt::fmt)
endif()
set_property(SOURCE version.cpp PROPERTY COMPILE_DEFINITIONS SPIKEMINE_VERSION="${PROJECT_VERSION}")
