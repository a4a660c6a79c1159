spikemine_layer(cuda)
# Unfused, the model of links gives the CPU's bits.
spikemine_compile_alone(wells/task_runner.cu)
set_source_files_properties(wells/task_runner.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
target_link_libraries(spikemine_cuda PUBLIC spikemine_analysis spikemine_mining spikemine_snp CUDA::cudart_static)
target_compile_definitions(spikemine_cuda PUBLIC SPIKEMINE_HAS_CUDA)
