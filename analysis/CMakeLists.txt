find_package(Eigen3 3.4 CONFIG REQUIRED)
spikemine_layer(analysis)
# Without these, GCC turns no loop with a root or a choice into vector code. They change no result.
spikemine_compile_alone(model/task_runner.cpp)
set_source_files_properties(model/task_runner.cpp PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math")
target_link_libraries(spikemine_analysis PUBLIC spikemine_mining)
target_include_directories(spikemine_analysis SYSTEM PRIVATE ${EIGEN3_INCLUDE_DIRS})
