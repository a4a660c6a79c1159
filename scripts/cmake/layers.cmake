# Declares one layer as the static library spikemine_NAME, made of every source file under the calling folder.
# Public headers are included as <spikemine/...>; private ones by their path from the project's root.
function(spikemine_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.cu)
  add_library(spikemine_${name} STATIC ${sources})
  target_include_directories(spikemine_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  # Every reader of recordings names its own functions alike.
  list(FILTER sources INCLUDE REGEX "/datasets/formats/[^/]*$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND name MATCHES "^(mining|snp)$")
    # GCC limits inlining by the size of a unit, and the speed of these must not depend on a file's neighbours.
    set_target_properties(spikemine_${name} PROPERTIES UNITY_BUILD OFF)
  endif()
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
    target_include_directories(spikemine_${name} PUBLIC include)
  endif()
  if(SPIKEMINE_FUZZ AND EXISTS ${PROJECT_SOURCE_DIR}/test/fuzz/${name}.cpp)
    target_compile_options(spikemine_${name} PRIVATE -fsanitize=fuzzer-no-link)
    target_precompile_headers(spikemine_${name} PRIVATE ${PROJECT_SOURCE_DIR}/core/precompiled.hpp)
  elseif(SPIKEMINE_SANITIZE AND name MATCHES "^(mining|analysis)$")
    # Their tests would take longer unoptimised than these layers take to optimise.
    target_compile_options(spikemine_${name} PRIVATE -O1)
  elseif(name STREQUAL core)
    target_precompile_headers(spikemine_core PRIVATE precompiled.hpp)
  else()
    target_precompile_headers(spikemine_${name} REUSE_FROM spikemine_core)
  endif()
endfunction()

# For a file that needs the compiler to itself, as one does in which Highway sets the instruction sets.
function(spikemine_compile_alone)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
