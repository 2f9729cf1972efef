#include <Suite.hpp>
#include <Sundog_GridScreen.hpp>
#include <harness/GridCheck.hpp>
#include <harness/GridRunner.hpp>
#include <harness/MeasureGrid.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <inputs/Water.hpp>

#include <cmath>
#include <filesystem>
#include <utility>

namespace Sundog::Bench {
namespace {

struct Kind {
  const char* name;
  int added_degree;  // of the polynomials, by the derivatives
  GridCall call;
};

std::vector<Kind> kinds_of_call() {
  const auto integrate = [](bool tau, bool forces, bool virial) {
    return GridCall{true, 100, tau, forces, virial, {}, {}, {}, {}, {}};
  };
  GridCall tau;
  tau.func = 200;
  return {{"collocate", 0, {}},
          {"collocate_tau", 2, tau},
          {"integrate", 0, integrate(false, false, false)},
          {"integrate_tau", 2, integrate(true, false, false)},
          {"forces", 1, integrate(false, true, false)},
          {"forces_and_virial", 2, integrate(false, true, true)}};
}

double volume_of(const Matrix3& m) {
  double volume = 0;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const int k = (i + 2) % 3;
    volume += m[0][i] * (m[1][j] * m[2][k] - m[1][k] * m[2][j]);
  }
  return std::abs(volume);
}

/// Every point of a sphere needs a multiply-add for each power along its row, at the least.
Work work_of(const GridRecording& file, int added_degree) {
  const GridTaskList& list = file.list;
  Work work = {8.0 * double(file.matrix_size)};
  for (const GridLevel& level : list.levels) work.bytes += 8.0 * double(level.local_size());
  for (const GridTask& task : list.tasks) {
    const int degree = list.basis_of(task.atom_a).sets[task.set_a].l_max +
                       list.basis_of(task.atom_b).sets[task.set_b].l_max + added_degree;
    const double sphere = 4 * Impl::pi / 3 * std::pow(task.radius, 3);
    work.flops += 2 * (degree + 1) * sphere / volume_of(list.levels[task.level].steps);
  }
  return work;
}

struct Planned {
  GridRecording file;
  Tools::GridRunner<> runner{file.list, file.matrix_size};
  std::string checked_kind = {};
  GridCall call = {};

  explicit Planned(GridRecording made) : file(std::move(made)) {}

  void check_and_upload(const Kind& kind) {
    if (std::exchange(checked_kind, kind.name) == kind.name) return;
    call = Tools::with_inputs(file, kind.call);
    for (const Tools::GridError& error : Tools::errors_on_sample(file, call)) {
      SUNDOG_IMPL_REQUIRE(error.passed(), error.output, " differs from the plain reference by ",
                          error.elementwise);
    }
    runner.run(call);
  }
};

void add_list(Suite& suite, const std::string& system, const std::string& size,
              const std::function<GridRecording()>& make) {
  const auto planned = [=, &suite]() -> Planned& {
    return suite.kept("grid/" + system + size, [&] { return std::make_shared<Planned>(make()); });
  };
  const auto name_of = [&](const char* what) {
    return "grid/" + system + '/' + what + size + "/sundog";
  };
  for (const Kind& kind : kinds_of_call()) {
    Suite::add(name_of(kind.name), [=, &suite](benchmark::State& state) {
      Planned& list = planned();
      list.check_and_upload(kind);
      suite.measure(state, work_of(list.file, kind.added_degree),
                    [&] { return list.runner.time_again(list.call); });
      state.SetItemsProcessed(state.iterations() * std::int64_t(list.file.list.tasks.size()));
    });
  }
  Suite::add(name_of("plan"), [=, &suite](benchmark::State& state) {
    Planned& list = planned();
    suite.measure(state, {double(sizeof(GridTask) * list.file.list.tasks.size())},
                  [&] { return list.runner.time_rebuild(list.file.list); });
  });
}

struct Screened {
  Kokkos::DefaultExecutionSpace exec;
  GridScreen<> found;
  GridPlan<> plan{exec, {}};

  explicit Screened(const GridSystem& system) : found(exec, system) {
    const std::int64_t expected = screen(system).list.matrix_size();
    plan.rebuild(exec, found.list(), found.views());
    SUNDOG_IMPL_REQUIRE(plan.matrix_size() == expected, "the matrices have ", plan.matrix_size(),
                        " values, but ", expected, " by the plain screen");
  }
};

/// What it costs to follow atoms whose positions are on the device.
void add_moves(Suite& suite, const std::string& name, const std::string& size,
               const GridSystem& system) {
  for (const bool with_plan : {false, true}) {
    const char* what = with_plan ? "/screen_and_plan" : "/screen";
    Suite::add(Impl::concatenate("grid/", name, what, size, "/sundog"),
               [=, &suite](benchmark::State& state) {
                 Screened& s = suite.kept(Impl::concatenate("screen/", name, size),
                                          [&] { return std::make_shared<Screened>(system); });
                 suite.measure(state, {double(sizeof(GridTask) * s.found.tasks().size())}, [&] {
                   return Tools::seconds_of(s.exec, [&] {
                     s.found.update(s.exec, s.found.views().positions);
                     if (with_plan) s.plan.rebuild(s.exec, s.found.list(), s.found.views());
                   });
                 });
               });
  }
}

}  // namespace

void add_grid_benchmarks(Suite& suite) {
  for (const std::string& path : suite.inputs.grid_files) {
    auto file = std::make_shared<GridRecording>(read_grid_file(path));
    file->calls.clear();
    add_list(suite, std::filesystem::path(path).stem(), "", [=] { return *file; });
  }
  if (!suite.inputs.grid_files.empty()) return;
  for (const bool triclinic : {false, true}) {
    for (int molecules = 2; molecules <= (triclinic ? 32 : 512); molecules *= 4) {
      const std::string name = triclinic ? "water-triclinic" : "water";
      const std::string size = Impl::concatenate("/molecules:", molecules);
      add_list(suite, name, size, [=] {
        GridRecording recording{screen(water(molecules, triclinic)).list, 0, {}};
        recording.matrix_size = recording.list.matrix_size();
        return recording;
      });
      add_moves(suite, name, size, water(molecules, triclinic));
    }
  }
}

}  // namespace Sundog::Bench
