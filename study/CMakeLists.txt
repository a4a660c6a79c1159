spikemine_layer(study)
target_link_libraries(spikemine_study PUBLIC spikemine_api)
spikemine_compile_alone(statistics/numerics.cpp)  # Boost.Math is slow to compile
