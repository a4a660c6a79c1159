spikemine_layer(bench)
target_link_libraries(spikemine_bench PUBLIC spikemine_study)
target_include_directories(spikemine_bench SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
spikemine_compile_alone(split/activation.cpp)
