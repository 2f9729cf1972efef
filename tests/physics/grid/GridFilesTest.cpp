#include <Sundog_GridFiles.hpp>
#include <Sundog_GridPlan.hpp>
#include <physics/grid/RandomLists.hpp>
#include <support/Helpers.hpp>

#include <cstdint>
#include <cstring>
#include <string>

namespace Sundog::Test {
namespace {

class GridFiles : public testing::Test {
 protected:
  GridRecording read(const std::string& contents) const {
    return read_grid_file(folder.write("file", contents));
  }
  std::string error_in(const std::string& contents) const {
    return error_of([&] { read(contents); });
  }

  static constexpr std::size_t count_offset = 56, data_offset = 64;

  /// The recording, with a value written at an offset from the header of one array.
  template <class T>
  std::string patched(const std::string& array, std::size_t offset, T value) const {
    std::string bytes = recording;
    std::memcpy(&bytes.at(bytes.find(array + '\0') + offset), &value, sizeof value);
    return bytes;
  }

  ScratchFolder folder;
  std::string recording = contents_of(source_path("examples/inputs/methanol/triclinic.gridwl"));
  std::string task = contents_of(source_path("tests/physics/grid/product.task"));
};

TEST_F(GridFiles, ARecordingHasItsListAndCalls) {
  const GridRecording file = read(recording);
  EXPECT_FALSE(file.list.orthorhombic);
  EXPECT_EQ(file.list.tasks.size(), 2096U);
  EXPECT_THAT(file.list.atom_kinds, testing::ElementsAre(0, 1, 2, 2, 2, 2));
  EXPECT_EQ(file.list.basis_of(0).function_count, 13);
  ASSERT_EQ(file.calls.size(), 3U);
  EXPECT_EQ(file.calls[0].name() + file.calls[1].name() + file.calls[2].name(), "c100iifv");
  EXPECT_EQ(file.calls[2].forces.size(), 18U);
  EXPECT_EQ(read(replaced(recording, "call_seconds", "unknown_name")).calls.size(), 3U);
}

TEST_F(GridFiles, ADamagedRecordingNamesTheCause) {
  EXPECT_THAT(error_in(recording.substr(0, 30)), HasSubstr("file: the file is cut off"));
  EXPECT_THAT(error_in(patched("radius", count_offset, std::uint64_t(1) << 60)),
              HasSubstr("cut off within the 1152921504606846976 values"));
  EXPECT_THAT(error_in(patched("sizes", data_offset + 4, 2'000'000'000)),
              HasSubstr("but 2000000000 are expected"));
  EXPECT_THAT(error_in(patched("iatom", data_offset, 7)), HasSubstr("task 0: atom_a is 6"));
  EXPECT_THAT(error_in(patched("basis0/npgf", data_offset, 99)),
              HasSubstr("basis 0, set 0: 99 primitives"));
  EXPECT_THAT(error_in(patched("block_offsets", data_offset, 1 << 30)),
              HasSubstr("the blocks end at"));
  EXPECT_THAT(error_in(replaced(recording, "call2/virial", "call2/VIRIAL")),
              HasSubstr("'call2/virial' is missing"));
  EXPECT_THAT(error_in(replaced(recording, "GRIDWL01", "GRIDWL02")),
              HasSubstr("'GRIDWL02' is not known"));
  EXPECT_THAT(error_in("hello\n"), HasSubstr("neither a .gridwl file nor a .task file"));
}

TEST_F(GridFiles, ATaskFileBecomesAListThatGivesCp2ksResults) {
  for (const std::string& text :
       {task, replaced(task, "\n", "\r\n"), "\xEF\xBB\xBF" + replaced(task, "\n", " \n\n")}) {
    const GridRecording file = read(text);
    ASSERT_EQ(file.calls.size(), 2U);
    for (const GridCall& call : file.calls)
      EXPECT_TRUE(agree(Tools::by_reference(file.list, call), call));
  }
}

TEST_F(GridFiles, ADamagedTaskFileNamesTheLine) {
  EXPECT_THAT(error_in(replaced(task, "#THE_END\n", "")), HasSubstr("ends before '#THE_END'"));
  EXPECT_THAT(error_in(replaced(task, "la_max 1", "la_max 12")),
              HasSubstr("file:5: la_max must be a whole number from 0 to 11"));
  EXPECT_THAT(error_in(replaced(task, "dh 1", "dh 2")), HasSubstr("file:13: expected 'dh 1'"));
  EXPECT_THAT(error_in(replaced(task, "npts_local 6 5 7", "npts_local 9000 9000 9000")),
              HasSubstr("the limit is"));
}

TEST_F(GridFiles, DamagedFilesArePlannedOrRefused) {
  Random random(1);
  int refused = 0;
  const std::size_t list_bytes = recording.find("call0/");
  for (int round = 0; round < fuzz_rounds(200); ++round) {
    for (const std::string& contents : {damaged(task, random), damaged(recording, random, 9000),
                                        damaged(recording, random, list_bytes)}) {
      try {
        const GridTaskList list = read(contents).list;
        const GridPlan<Kokkos::DefaultHostExecutionSpace> plan({}, list);
        EXPECT_LE(plan.statistics().skipped_tasks, std::int64_t(list.tasks.size()));
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace
}  // namespace Sundog::Test
