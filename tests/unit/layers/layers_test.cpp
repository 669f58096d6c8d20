#include "layers.hpp"

#include <gmock/gmock.h>

#include "support/text.hpp"

namespace stencil::layers {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Layers, OfTheCheckoutAreThoseOfTheTable) {
  EXPECT_EQ(join(find_faults(CHECKOUT), "\n"), "");
}

/// A small checkout with no fault, to which each test adds one.
class MadeUpTree : public testing::Test {
 protected:
  MadeUpTree() {
    write_table("| `base` | job | nothing |\n| `lab` | job | `base`, MPI |\n");
    write_file(root.path() / "lessons/01-first/first.hpp", "");
    write("base/a.hpp", "#include <vector>\n// #include \"lab/low/c.hpp\"\n");
    write("lab/high/b.hpp", "#include <mpi.h>\n#include \"lab/low/c.hpp\"\n");
    write("lab/low/c.hpp", "#include \"base/a.hpp\"\n");
  }

  void write_table(const std::string& rows) const {
    write_file(root.path() / "docs/architecture.md",
               "| folder | job | depends on |\n|---|---|---|\n" + rows + "\n| another | table |\n");
  }

  void write(const std::string& file, const std::string& text) const {
    write_file(root.path() / "common" / file, text);
  }

  std::vector<std::string> faults() const { return find_faults(root.path()); }

  const TemporaryFolder root{fs::temp_directory_path()};
};

TEST_F(MadeUpTree, HasNoFaultAtFirst) {
  EXPECT_THAT(faults(), IsEmpty());
}

TEST_F(MadeUpTree, MayNotIncludeUpwardsInAnySpelling) {
  for (const std::string name : {"\"lab/low/c.hpp\"", "<lab/low/c.hpp>", "\"../lab/low/c.hpp\""}) {
    write("base/d.hip", "\n #  include " + name + "  // why\n");
    EXPECT_THAT(faults(),
                ElementsAre("base/d.hip:2: base may not use lab",
                            "cycle: base (base/d.hip:2) -> lab (lab/low/c.hpp:1) -> base"));
  }
}

TEST_F(MadeUpTree, NeedsLeaveForHipMpiAndLessons) {
  write("base/d.cpp", "#include <hip/hip_runtime.h>\n#include <mpi.h>\n#include \"first.hpp\"\n");
  EXPECT_THAT(faults(), ElementsAre("base/d.cpp:1: base may not use HIP",
                                    "base/d.cpp:2: base may not use MPI",
                                    "base/d.cpp:3: base may not use lessons"));
}

TEST_F(MadeUpTree, MayHaveNoCycleAmongThePartsOfAFolder) {
  write("lab/low/d.cpp", "#include \"lab/third/e.hpp\"\n");
  write("lab/third/e.hpp", "#include \"lab/high/b.hpp\"\n");
  EXPECT_THAT(faults(),
              ElementsAre("cycle: lab/high (lab/high/b.hpp:2) -> lab/low (lab/low/d.cpp:1)"
                          " -> lab/third (lab/third/e.hpp:1) -> lab/high"));
}

TEST_F(MadeUpTree, MayHaveNoCycleEvenIfTheTableAllowsIt) {
  write_table("| `base` | job | `lab` |\n| `lab` | job | `base`, MPI |\n");
  write("base/d.cpp", "#include \"lab/low/c.hpp\"\n");
  EXPECT_THAT(faults(), ElementsAre(testing::StartsWith("cycle: base")));
}

TEST_F(MadeUpTree, NeedsATableThatIsUpToDate) {
  write_table("| `gone` | job | nothing |\n| `lab` | job | `base`, HIP, MPI |\n");
  EXPECT_THAT(faults(), ElementsAre("base has no row in the table", "lab does not use HIP",
                                    "gone has a row, but no sources"));
}

}  // namespace
}  // namespace stencil::layers
