# Only Highway's headers are used: Debian has no archive of its library, and the portable program must not need it.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)

spikemine_layer(mining)
target_link_libraries(spikemine_mining PUBLIC spikemine_core)
target_include_directories(spikemine_mining SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
spikemine_compile_alone(lists/tile_kernels.cpp)
