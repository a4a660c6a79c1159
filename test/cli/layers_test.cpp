#include "test/support/program.hpp"
#include "test/support/test.hpp"

namespace spikemine::test {
namespace {

TEST_CASE("the check of the layers refuses includes that point upwards, and private ones in the front ends", "[cli]") {
  const scratch_folder tree;
  tree.write("analysis/well.hpp", "");
  tree.write("analysis/include/spikemine/findings.hpp", "");
  tree.write("api/inner.hpp", "#include \"analysis/well.hpp\"\n");
  const auto complaint = [&](const std::string& file, const std::string& included) {
    tree.write(file, "#include " + included + "\n");
    const outcome result =
        run_shell(R"(cd "$1" && "$2" "$3")", {tree.path(), source_path("scripts/check-layers"), file});
    CHECK((result.status == 0) == result.err.empty());
    return result.err;
  };
  CHECK(complaint("cli/a.cpp", "<spikemine/findings.hpp>").empty());
  CHECK(complaint("study/a.cpp", "\"analysis/well.hpp\"").empty());
  CHECK_THAT(complaint("cli/a.cpp", "\"analysis/well.hpp\""), contains("private header analysis/well.hpp"));
  CHECK_THAT(complaint("python/a.cpp", "\"api/inner.hpp\""), contains("private header analysis/well.hpp"));
  CHECK_THAT(complaint("mining/a.cpp", "<spikemine/findings.hpp>"), contains("mining must not include analysis"));
}

}  // namespace
}  // namespace spikemine::test
