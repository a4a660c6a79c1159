find_package(Catch2 REQUIRED)
find_package(nlohmann_json REQUIRED)

# Each file in fuzz/ tests the layer of its name. Other builds can compile it, for the linter, but do not link it.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source ${fuzzers})
  cmake_path(GET source STEM layer)
  if(SPIKEMINE_FUZZ)
    add_executable(fuzz-${layer} ${source})
    target_link_options(fuzz-${layer} PRIVATE -fsanitize=fuzzer)
    # What it finds goes into the first folder, and the seeds stay as they are.
    set(found ${CMAKE_CURRENT_BINARY_DIR}/corpus/${layer})
    add_test(NAME fuzz-${layer} COMMAND sh -c [[rm -rf "$1" && mkdir -p "$1" && "$0" -seed=1 -runs=4000 -max_len=3000 "$@"]]
      $<TARGET_FILE:fuzz-${layer}> ${found} ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/corpus/${layer})
  else()
    add_library(fuzz-${layer} OBJECT EXCLUDE_FROM_ALL ${source})
  endif()
  target_link_libraries(fuzz-${layer} PRIVATE spikemine_${layer})
endforeach()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/test/fuzz/[^/]*$")
if(NOT SPIKEMINE_HAS_CUDA)
  list(FILTER sources EXCLUDE REGEX "/test/cuda/[^/]*$")
endif()
add_executable(spikemine-tests ${sources})
add_dependencies(spikemine-tests spikemine)
target_link_libraries(spikemine-tests PRIVATE spikemine_bench Catch2::Catch2 nlohmann_json::nlohmann_json)
target_compile_definitions(spikemine-tests PRIVATE CATCH2_MAJOR=${Catch2_VERSION_MAJOR})
# Test code takes far longer to optimise than to run.
target_compile_options(spikemine-tests PRIVATE -O0)
target_precompile_headers(spikemine-tests PRIVATE support/test.hpp)
spikemine_compile_alone(support/main.cpp)

# Each test case is tagged with its folder, as [mining]. One that is also tagged [backend] runs again on the GPU, and one
# tagged [gpu] only there. [shared] ones read the reference material beside the checkout.
function(add_tests name device filter)
  add_test(NAME ${name} COMMAND spikemine-tests ${filter})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT "SPIKEMINE_TEST_DEVICE=${device};SPIKEMINE_SHARED=${SPIKEMINE_SHARED}")
endfunction()
set(SPIKEMINE_SHARED ${PROJECT_SOURCE_DIR}/../shared CACHE PATH "Public recordings and models that some tests read")

file(GLOB folders RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS */)
list(REMOVE_ITEM folders CMakeLists.txt cuda fuzz install python report support)
if(SPIKEMINE_SANITIZE)
  set(left_out "~[long]")  # the model of links is far slower there, and shorter tests run it too
endif()
foreach(folder ${folders})
  add_tests(${folder} cpu "[${folder}]~[shared]~[gpu]${left_out}")
endforeach()
if(TARGET spikemine-mpi)
  add_dependencies(spikemine-tests spikemine-mpi)
endif()
add_tests(mpi cpu "[mpi]")
add_tests(shared cpu "[shared]~[gpu]")
set_tests_properties(shared analysis PROPERTIES COST 100)  # the longest start first, so that no core waits at the end
add_tests(gpu gpu "[backend]~[shared],[gpu]~[shared]")
add_tests(gpu-shared gpu "[backend][shared],[gpu][shared]")

# The pages of `analyze`, in a browser.
if(NOT SPIKEMINE_SANITIZE)
  add_test(NAME report COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/report/run $<TARGET_FILE:spikemine>)
  set_tests_properties(report PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900)
endif()

# The installed files, the packages and the manual's examples.
if(NOT SPIKEMINE_SANITIZE)
  set(python /usr/bin/python3)
  if(SPIKEMINE_PYTHON)
    set(python ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_BINARY_DIR}/python ${Python_EXECUTABLE})
  endif()
  add_test(NAME install COMMAND ${python} -B -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/install)
  set_tests_properties(install PROPERTIES TIMEOUT 900 SKIP_REGULAR_EXPRESSION "No module named pytest"
    ENVIRONMENT SPIKEMINE_BUILD=${PROJECT_BINARY_DIR})
endif()

if(SPIKEMINE_PYTHON)
  add_subdirectory(python)
endif()
