spikemine_layer(bench)
target_link_libraries(spikemine_bench PUBLIC spikemine_study)
target_include_directories(spikemine_bench SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
set_property(SOURCE split/activation.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)  # Highway sets its own targets
