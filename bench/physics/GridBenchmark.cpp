// sundog_bench_grid [FILE...]: the task lists of these files, or supercells of the two that ship.

#include <BenchmarkMain.hpp>
#include <impl/Sundog_Require.hpp>
#include <support/GridCheck.hpp>
#include <support/GridRunner.hpp>
#include <support/Measure.hpp>

#include <filesystem>
#include <memory>
#include <utility>

namespace Sundog::Bench {
namespace {

/// Doubles the cell along one axis, with a shifted copy of every atom, block and task.
void double_cell(GridRecording& file, int axis) {
  GridTaskList& list = file.list;
  const GridTaskList cell = list;
  for (Vector3 position : cell.positions) {
    const GridLevel& level = cell.levels[0];
    for (int c = 0; c < 3; ++c) position[c] += level.global_points[axis] * level.steps[axis][c];
    list.positions.push_back(position);
  }
  list.atom_kinds.insert(list.atom_kinds.end(), cell.atom_kinds.begin(), cell.atom_kinds.end());
  for (const std::int64_t offset : cell.block_offsets)
    list.block_offsets.push_back(offset + file.matrix_size);
  for (GridTask task : cell.tasks) {
    task.atom_a += int(cell.positions.size());
    task.atom_b += int(cell.positions.size());
    task.block += int(cell.block_offsets.size());
    list.tasks.push_back(task);
  }
  for (GridLevel& level : list.levels) level.local_points[axis] = level.global_points[axis] *= 2;
  file.matrix_size *= 2;
}

void check_call(const GridRecording& file, const GridCall& call) {
  for (const Tools::GridError& error : Tools::errors_on_sample(file, call)) {
    SUNDOG_IMPL_REQUIRE(error.passed(), error.output, " differs from the plain reference by ",
                        error.elementwise);
  }
}

/// Google Benchmark calls this several times, and the reference is slow.
void time_call(benchmark::State& state, const GridRecording& file, const GridCall& kind,
               bool& checked) {
  const GridCall call = Tools::with_inputs(file, kind);
  if (!std::exchange(checked, true)) check_call(file, call);
  Tools::GridRunner<> runner(file.list, file.matrix_size);
  runner.run(call);
  while (state.KeepRunning()) state.SetIterationTime(runner.time_again(call));
  state.SetItemsProcessed(state.iterations() * std::int64_t(file.list.tasks.size()));
}

void add_list(const std::string& name, const GridRecording& recording) {
  const auto file = std::make_shared<const GridRecording>(
      GridRecording{recording.list, recording.matrix_size, {}});
  for (int choice = 0; choice < 8; ++choice) {
    const int rank = choice % 4;
    const bool tau = choice >= 4;
    const GridCall kind{rank > 0, tau ? 200 : 100, tau, rank > 1, rank > 2, {}, {}, {}, {}, {}};
    add_benchmark("grid/" + name + '/' + kind.name(),
                  [=, checked = false](benchmark::State& state) mutable {
                    time_call(state, *file, kind, checked);
                  });
  }
  add_benchmark("grid/" + name + "/plan", [=](benchmark::State& state) {
    Tools::GridRunner<> runner(file->list, file->matrix_size);
    while (state.KeepRunning()) state.SetIterationTime(runner.time_rebuild(file->list));
  });
}

void add_benchmarks(const Arguments& arguments) {
  for (const std::string& path : arguments)
    add_list(std::filesystem::path(path).stem(), read_grid_file(path));
  if (!arguments.empty()) return;
  for (const char* shape : {"orthorhombic", "triclinic"}) {
    GridRecording file =
        read_grid_file(Impl::concatenate(SUNDOG_INPUTS "/methanol/", shape, ".gridwl"));
    for (int doubling = 1; doubling <= 6; ++doubling) {
      double_cell(file, doubling % 3);
      if (doubling == 1 || doubling % 3 == 0)
        add_list(Impl::concatenate(shape, "/cells:", 1 << doubling), file);
    }
  }
}

}  // namespace
}  // namespace Sundog::Bench

int main(int argc, char** argv) {
  return Sundog::Bench::run_benchmarks(argc, argv, Sundog::Tools::Runtime::Mpi::without,
                                       Sundog::Bench::add_benchmarks);
}
