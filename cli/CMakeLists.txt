find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

file(GLOB sources CONFIGURE_DEPENDS *.cpp snp/*.cpp watch/*.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(spikemine_cli STATIC ${sources})
target_link_libraries(spikemine_cli PUBLIC spikemine_bench Boost::program_options ${CMAKE_DL_LIBS})
target_precompile_headers(spikemine_cli REUSE_FROM spikemine_core)

add_executable(spikemine main.cpp)
target_link_libraries(spikemine PRIVATE spikemine_cli)

add_subdirectory(serve)
add_dependencies(spikemine spikemine-serve)

# Open MPI cannot be linked statically, and does not free all that it takes.
if(NOT SPIKEMINE_PORTABLE AND NOT SPIKEMINE_SANITIZE)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_CXX_FOUND)
  add_executable(spikemine-mpi mpi/main.cpp mpi/hand_out.cpp)
  target_link_libraries(spikemine-mpi PRIVATE spikemine_cli MPI::MPI_CXX)
endif()
