#include "analysis/synchrony/graph.hpp"

#include <matio.h>

#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

std::vector<double> stored_numbers(mat_t* file, const char* variable, const std::vector<std::string>& fields) {
  const std::unique_ptr<matvar_t, decltype(&Mat_VarFree)> whole(Mat_VarRead(file, variable), Mat_VarFree);
  matvar_t* part = whole.get();
  for (const std::string& field : fields) part = Mat_VarGetStructFieldByName(part, field.c_str(), 0);
  REQUIRE(part->class_type == MAT_C_DOUBLE);
  const auto* numbers = static_cast<const double*>(part->data);
  return {numbers, numbers + part->dims[0] * part->dims[1]};
}

TEST_CASE("MEA-NAP's stored matrices give its measures of their graphs", "[analysis][shared]") {
  const std::string path = shared_path("studies/mea-nap/NGN2_20230208_P1_DIV14_A2_OutputData.mat");
  const std::unique_ptr<mat_t, decltype(&Mat_Close)> file(Mat_Open(path.c_str(), MAT_ACC_RDONLY), Mat_Close);
  job host;
  for (const std::string window : {"adjM10mslag", "adjM25mslag", "adjM50mslag"}) {
    const auto theirs = [&](const char* name) { return stored_numbers(file.get(), "NetMet", {window, name}); };
    const std::vector<double> matrix = stored_numbers(file.get(), "adjMs", {window});
    const std::vector<double> active = theirs("activeNodeIndices");
    analysis::square_matrix weights(active.size());
    for (std::size_t a = 0; a < active.size(); ++a) {
      for (std::size_t b = 0; b < active.size(); ++b)
        weights[a][b] = std::max(0.0, matrix.at(std::lround((active[a] - 1) * 64 + active[b] - 1)));
    }
    const analysis::graph_measures graph = analysis::measure_graph(weights, host);
    CHECK(graph.density == Approx(theirs("Dens")[0]));
    CHECK(graph.efficiency == Approx(theirs("Eglob")[0]));
    const std::vector<double> degrees = theirs("ND");
    const std::vector<double> strengths = theirs("NS");
    for (std::size_t node = 0; node < active.size(); ++node) {
      CHECK(graph.nodes[node].degree == degrees.at(node));
      CHECK(graph.nodes[node].strength == Approx(strengths.at(node)));
    }
  }
}

}  // namespace
}  // namespace spikemine::test
