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
else()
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
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

if(SPIKEMINE_PORTABLE)
  set(Boost_USE_STATIC_LIBS ON)
  set(HDF5_USE_STATIC_LIBRARIES ON)
  set(CMAKE_FIND_LIBRARY_SUFFIXES .a .so)
  add_link_options(-static-libstdc++ -static-libgcc -s)
endif()

set(SPIKEMINE_HAS_CUDA OFF)
if(SPIKEMINE_CUDA AND NOT SPIKEMINE_SANITIZE)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDACXX PATHS /usr/local/cuda/bin)
  if(CMAKE_CUDA_COMPILER)
    # Machine code for Turing, Ampere, Ada and Hopper, and PTX for what came after.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPU architectures to build for")
    enable_language(CUDA)
    # CMake 3.25 does not know that nvcc has C++20.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA_STANDARD 20)
    # Relaxed constexpr lets kernels use std::span, std::min and the rules that they share with the host.
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--extended-lambda;-lineinfo>")
    find_package(CUDAToolkit REQUIRED)
    set(SPIKEMINE_HAS_CUDA ON)
  endif()
endif()
if(NOT SPIKEMINE_HAS_CUDA)
  message(STATUS "Building for the CPU only")
endif()
