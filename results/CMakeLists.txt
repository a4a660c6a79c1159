find_package(nlohmann_json 3.11 REQUIRED)

spikemine_layer(results)
target_link_libraries(spikemine_results PUBLIC spikemine_analysis PRIVATE nlohmann_json::nlohmann_json)

include(${PROJECT_SOURCE_DIR}/scripts/cmake/embed.cmake)
spikemine_embed(spikemine_results FOLDER page HEADER results/page.hpp FUNCTION spikemine::results::page_file)
