#include <Plans.hpp>
#include <Sundog_GridScreen.hpp>

#include <cstdint>

namespace Sundog::Python {
namespace {

struct Screen : AnyPlan<GridScreen<Host>, GridScreen<Device>> {
  Screen(const GridSystem& system, bool device)
      : AnyPlan(device, false, system), on_device(device) {}

  /// A copy of the array that `choose` returns.
  template <class T, class Choose>
  NumPyArray<T> download(const Choose& choose) const {
    std::vector<T> values;
    std::size_t rows = 0;
    std::size_t columns = 0;
    call([&](const auto& screen, const auto& exec) {
      const auto array = choose(screen);
      using Memory = typename decltype(array)::memory_space;
      rows = array.extent(0);
      columns = array.extent(1);
      values.resize(array.size());
      Kokkos::deep_copy(exec, Kokkos::View<T*, Kokkos::HostSpace>(values.data(), values.size()),
                        Kokkos::View<const T*, Memory>(array.data(), array.size()));
    });
    return columns > 1 ? to_numpy(std::move(values), {rows, columns})
                       : to_numpy(std::move(values), {rows});
  }

  bool on_device;
};

struct Plan : AnyPlan<GridPlan<Host>, GridPlan<Device>> {
  Plan(const GridTaskList& list, bool on_device, bool validate)
      : AnyPlan(on_device, false, list, GridPlanOptions{validate}) {}
  Plan(const Screen& screen, bool validate) : Plan({}, screen.on_device, validate) {
    follow(screen);
  }

  void follow(const Screen& screen) const {
    call([&](auto& plan, const auto& exec) {
      screen.visit([&](const auto& found, const auto& /*its_exec*/) {
        plan.rebuild(exec, found.list(), found.views());
      });
    });
  }
};

template <class Array>
std::vector<Field> fields_of(const std::vector<std::optional<Array>>& grids) {
  std::vector<Field> fields;
  fields.reserve(grids.size());
  for (const std::optional<Array>& grid : grids) fields.push_back(field_of("a grid", grid));
  return fields;
}

template <class Owner>
std::int64_t matrix_size_of(const Owner& self) {
  std::int64_t size = 0;
  self.call([&](const auto& plan, const auto& /*exec*/) { size = plan.matrix_size(); });
  return size;
}

void bind_screen(nb::module_& module) {
  nb::class_<Screen>(
      module, "GridScreen",
      "`screen` on all threads or on the device, for atoms that move. Its tasks stay "
      "there, and a GridPlan is built from it.")
      .def(nb::init<const GridSystem&, bool>(), "system"_a, nb::kw_only(), "on_device"_a = false)
      .def(
          "rebuild",
          [](const Screen& self, const GridSystem& system) {
            self.call([&](auto& screen, const auto& exec) { screen.rebuild(exec, system); });
          },
          "system"_a, "For another cell or system, keeping the memory.")
      .def(
          "update",
          [](const Screen& self, const Input& positions) {
            self.call([&](auto& screen, const auto& exec) {
              screen.update(exec, field_of("positions", positions));
            });
          },
          "positions"_a, "For new positions in the same cell, indexed (atom, xyz).")
      .def_prop_ro("levels",
                   [](const Screen& self) {
                     std::vector<GridLevel> levels;
                     self.call([&](const auto& screen, const auto& /*exec*/) {
                       levels = screen.list().levels;
                     });
                     return levels;
                   })
      .def_prop_ro("matrix_size", &matrix_size_of<Screen>, "The length of pab and hab.")
      .def_prop_ro(
          "block_offsets",
          [](const Screen& self) {
            return self.download<std::int64_t>(
                [](const auto& screen) { return screen.block_offsets(); });
          },
          nb::rv_policy::move, "Where each block starts. Its first atom's functions run fastest.")
      .def_prop_ro(
          "block_atoms",
          [](const Screen& self) {
            return self.download<int>([](const auto& screen) { return screen.block_atoms(); });
          },
          nb::rv_policy::move, "The two atoms of each block, in rising order.")
      .def_prop_ro(
          "block_translations",
          [](const Screen& self) {
            return self.download<int>(
                [](const auto& screen) { return screen.block_translations(); });
          },
          nb::rv_policy::move, "The cell vectors from each block's second atom to its image.");
}

void collocate(const Plan& self, const Input& pab, const std::vector<std::optional<Output>>& grids,
               GridFunc func, bool add) {
  self.call([&](auto& plan, const auto& exec) {
    plan.collocate(exec, field_of("pab", pab), fields_of(grids), {add, func});
  });
}

void integrate(const Plan& self, const std::vector<std::optional<Input>>& grids, const Output& hab,
               const std::optional<Input>& pab, const std::optional<Output>& forces,
               const std::optional<Output>& virial, bool tau, bool add) {
  self.call([&](auto& plan, const auto& exec) {
    plan.integrate(
        exec, fields_of(grids), field_of("hab", hab),
        {field_of("pab", pab), field_of("forces", forces), field_of("virial", virial), tau, add});
  });
}

}  // namespace

void bind_grid_plans(nb::module_& module) {
  bind_screen(module);
  nb::class_<Plan>(
      module, "GridPlan",
      "CP2K's collocate and integrate on one task list. All arrays hold float64. A grid is "
      "indexed (x, y, z), and is quickest in Fortran order. None leaves a level out.")
      .def(nb::init<const GridTaskList&, bool, bool>(), "tasks"_a, nb::kw_only(),
           "on_device"_a = false, "validate"_a = false,
           "`validate` repeats every call with the plain reference, very slowly.")
      .def(nb::init<const Screen&, bool>(), "tasks"_a, nb::kw_only(), "validate"_a = false)
      .def(
          "rebuild",
          [](const Plan& self, const GridTaskList& list) {
            self.call([&](auto& plan, const auto& exec) { plan.rebuild(exec, list); });
          },
          "tasks"_a,
          "Plans for other tasks, keeping the memory. Bad ones leave the plan as it was.")
      .def("rebuild", &Plan::follow, "tasks"_a)
      .def_prop_ro("matrix_size", &matrix_size_of<Plan>, "The least length of pab and hab.")
      .def("collocate", &collocate, "pab"_a, "grids"_a, nb::kw_only(), "func"_a = GridFunc::ab,
           "add"_a = false, "Writes the density of the matrix `pab` to the grid of every level.")
      .def("integrate", &integrate, "grids"_a, "hab"_a, nb::kw_only(), "pab"_a = nb::none(),
           "forces"_a = nb::none(), "virial"_a = nb::none(), "tau"_a = false, "add"_a = false,
           "Writes the matrix of the potential in `grids` to `hab`. With `pab` it can also write "
           "the gradient to `forces`, indexed (atom, xyz), and then the 3 x 3 `virial`.");
}

}  // namespace Sundog::Python
