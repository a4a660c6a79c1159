#pragma once

#include <string>
#include <vector>

#include "datasets/binary/variable.hpp"

// Several formats share HDF5, or a container of variables. A file is opened once, to tell which it is and to read it.

namespace spikemine::datasets {

class hdf5_file;

/// Good until the reading is finished.
const hdf5_file& hdf5_of(source& input, reading& into);

/// What a MATLAB or NumPy file holds. Large variables are left unread if --variable names others.
std::vector<variable>& variables_of(source& input, reading& into);

/// Null if there is none of this name.
variable* variable_called(std::string_view name, std::vector<variable>& variables);

bool is_matlab5(source& input);
bool is_matlab73(source& input);
bool is_matlab(source& input);
bool is_numpy(source& input);

/// What `variables_of` calls for each.
std::vector<variable> load_matlab5(source& input, reading& into);
std::vector<variable> load_matlab73(source& input, reading& into);
std::vector<variable> load_numpy(source& input, reading& into);

/// A name by which a child process finds the bytes of `input`, though it has none of our descriptors, such as that of
/// /dev/stdin. Empty if there is none.
std::string path_for_child(const source& input);

}  // namespace spikemine::datasets
