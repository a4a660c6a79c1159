find_package(Eigen3 3.4 CONFIG REQUIRED)
spikemine_layer(analysis)
target_link_libraries(spikemine_analysis PUBLIC spikemine_mining)
target_include_directories(spikemine_analysis SYSTEM PRIVATE ${EIGEN3_INCLUDE_DIRS})
