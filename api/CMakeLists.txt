find_package(nlohmann_json 3.11 REQUIRED)

spikemine_layer(api)
target_link_libraries(spikemine_api PUBLIC spikemine_analysis spikemine_datasets spikemine_mining spikemine_results spikemine_snp)
target_link_libraries(spikemine_api PRIVATE nlohmann_json::nlohmann_json)
if(SPIKEMINE_HAS_CUDA)
  target_link_libraries(spikemine_api PUBLIC spikemine_cuda)
endif()
