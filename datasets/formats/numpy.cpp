// NumPy's .npz and .npy files that have no fixed layout.

#include "datasets/binary/container.hpp"
#include "datasets/binary/opened_file.hpp"
#include "datasets/format.hpp"

namespace spikemine::datasets {

format numpy_format() {
  return {
      .name = "numpy", .recognises = is_numpy, .read = read_container, .takes_columns = true, .takes_variables = true};
}

}  // namespace spikemine::datasets
