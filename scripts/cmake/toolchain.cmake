# Compilers and their flags. Sets SPIKEMINE_HAS_CUDA.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_FIND_PACKAGE_TARGETS_GLOBAL ON)  # install.cmake asks where their files are
set(CMAKE_POSITION_INDEPENDENT_CODE ON)  # the Python module links the same libraries
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wno-missing-field-initializers>")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_UNITY_BUILD)  # it takes the other files of a unit for headers
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wshadow=local;-Wno-subobject-linkage>")
elseif(NOT CMAKE_UNITY_BUILD)  # in a unit, one file's locals would shadow another's names
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wshadow>")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)  # false alarms inside std::string
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict;-Wno-stringop-overflow;-Wno-array-bounds>")
endif()
# Generated recordings and fitted results must not depend on whether the processor fuses multiply and add.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SPIKEMINE_WERROR})

if(SPIKEMINE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_compile_options(-Wno-deprecated-declarations)  # Clang reports those within GCC 12's own library
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

if(SPIKEMINE_PORTABLE)
  set(Boost_USE_STATIC_LIBS ON)
  set(HDF5_USE_STATIC_LIBRARIES ON)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  add_link_options(-static-libstdc++ -static-libgcc -s)
endif()

if(SPIKEMINE_CUDA AND NOT SPIKEMINE_SANITIZE)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
  find_program(SPIKEMINE_NVCC NAMES ${CMAKE_CUDA_COMPILER} $ENV{CUDACXX} nvcc PATHS /usr/local/cuda/bin)
  set(host_compilers ${CMAKE_CUDA_HOST_COMPILER} $ENV{CUDAHOSTCXX})
  if(NOT host_compilers)
    file(GLOB host_compilers /usr/bin/g++-1[1-9])
    list(REVERSE host_compilers)
    list(PREPEND host_compilers g++)
  endif()
  spikemine_probe_cuda(${SPIKEMINE_NVCC} "${CMAKE_CUDA_ARCHITECTURES}" ${PROJECT_BINARY_DIR}/CMakeFiles ${host_compilers})
else()
  set(obstacle "the GPU is turned off in this build")
endif()

set(SPIKEMINE_CPU_ONLY "${obstacle}" CACHE INTERNAL "Why the GPU is left out")
if(SPIKEMINE_CPU_ONLY)
  set(SPIKEMINE_HAS_CUDA OFF)
  message(STATUS "Building for the CPU only: ${SPIKEMINE_CPU_ONLY}")
else()
  set(SPIKEMINE_HAS_CUDA ON)
  set(CMAKE_CUDA_COMPILER ${SPIKEMINE_NVCC})
  find_program(host_compiler_path ${host_compiler} NO_CACHE)
  set(CMAKE_CUDA_HOST_COMPILER ${host_compiler_path})
  set(CMAKE_CUDA_ARCHITECTURES ${architectures})
  enable_language(CUDA)
  # CMake 3.25 does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  # Relaxed constexpr lets kernels use std::span, std::min and the rules that they share with the host.
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-lineinfo>")
  find_package(CUDAToolkit REQUIRED)
endif()
