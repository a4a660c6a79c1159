// MATLAB files that have no fixed layout.

#include "datasets/binary/container.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"

namespace spikemine::datasets {

format matlab_format() {
  return {.name = "matlab",
          .recognises = is_matlab5,
          .read = read_container,
          .takes_columns = true,
          .takes_variables = true};
}

format matlab_hdf5_format() {
  return {.name = "matlab-7.3",
          .recognises = is_matlab73,
          .read = read_container,
          .takes_columns = true,
          .takes_variables = true};
}

}  // namespace spikemine::datasets
