#pragma once

#include <matio.h>

#include <algorithm>
#include <array>

#include "test/datasets/fixtures.hpp"

// Matrices are filled down their columns, as MATLAB's are. `mat_file` frees what it is given.

namespace spikemine::test {

inline matvar_t* mat_text(const char* name, std::string characters, std::size_t rows = 1) {
  std::array<std::size_t, 2> shape{rows, characters.size() / rows};
  return Mat_VarCreate(name, MAT_C_CHAR, MAT_T_UINT8, 2, shape.data(), characters.data(), 0);
}

inline matvar_t* mat_vector(const char* name, std::vector<double> values, std::size_t columns = 1) {
  std::array<std::size_t, 2> shape{values.size() / columns, columns};
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), values.data(), 0);
}

inline matvar_t* mat_cell(const char* name, std::vector<matvar_t*> cells, std::size_t rows = 1) {
  std::array<std::size_t, 2> shape{rows, cells.size() / rows};
  return Mat_VarCreate(name, MAT_C_CELL, MAT_T_CELL, 2, shape.data(), static_cast<void*>(cells.data()), 0);
}

inline matvar_t* mat_struct(const char* name, const std::vector<matvar_t*>& fields) {
  std::array<std::size_t, 2> shape{1, 1};
  std::vector<const char*> names(fields.size());
  std::ranges::transform(fields, names.begin(), &matvar_t::name);
  matvar_t* made = Mat_VarCreateStruct(name, 2, shape.data(), names.data(), names.size());
  for (std::size_t i = 0; i < fields.size(); ++i) Mat_VarSetStructFieldByIndex(made, i, 0, fields[i]);
  return made;
}

inline std::string mat_file(const std::vector<matvar_t*>& variables, mat_ft version = MAT_FT_MAT5,
                            matio_compression packing = MAT_COMPRESSION_NONE) {
  const scratch_folder folder;
  mat_t* file = Mat_CreateVer(folder.path("mat").c_str(), nullptr, version);
  for (matvar_t* variable : variables) {
    Mat_VarWrite(file, variable, packing);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return read_file(folder.path("mat"));
}

}  // namespace spikemine::test
