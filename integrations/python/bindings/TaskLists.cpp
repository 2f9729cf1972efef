#include <Sundog_GridFiles.hpp>
#include <Sundog_GridFunc.hpp>
#include <Sundog_GridSystem.hpp>
#include <Values.hpp>

#include <cstdint>
#include <filesystem>

namespace Sundog::Python {
namespace {

using Points = std::array<int, 3>;

void bind_funcs(nb::module_& module) {
  nb::enum_<GridFunc>(module, "GridFunc",
                      "What is collocated: `ab` is the density, and `dadb` is tau.")
      .value("ab", GridFunc::ab)
      .value("dadb", GridFunc::dadb)
      .value("adb_minus_dab_x", GridFunc::adb_minus_dab_x)
      .value("adb_minus_dab_y", GridFunc::adb_minus_dab_y)
      .value("adb_minus_dab_z", GridFunc::adb_minus_dab_z)
      .value("ardb_minus_darb_xx", GridFunc::ardb_minus_darb_xx)
      .value("ardb_minus_darb_xy", GridFunc::ardb_minus_darb_xy)
      .value("ardb_minus_darb_xz", GridFunc::ardb_minus_darb_xz)
      .value("ardb_minus_darb_yx", GridFunc::ardb_minus_darb_yx)
      .value("ardb_minus_darb_yy", GridFunc::ardb_minus_darb_yy)
      .value("ardb_minus_darb_yz", GridFunc::ardb_minus_darb_yz)
      .value("ardb_minus_darb_zx", GridFunc::ardb_minus_darb_zx)
      .value("ardb_minus_darb_zy", GridFunc::ardb_minus_darb_zy)
      .value("ardb_minus_darb_zz", GridFunc::ardb_minus_darb_zz)
      .value("dab_plus_adb_x", GridFunc::dab_plus_adb_x)
      .value("dab_plus_adb_y", GridFunc::dab_plus_adb_y)
      .value("dab_plus_adb_z", GridFunc::dab_plus_adb_z)
      .value("dx", GridFunc::dx)
      .value("dy", GridFunc::dy)
      .value("dz", GridFunc::dz)
      .value("dxdy", GridFunc::dxdy)
      .value("dydz", GridFunc::dydz)
      .value("dzdx", GridFunc::dzdx)
      .value("dxdx", GridFunc::dxdx)
      .value("dydy", GridFunc::dydy)
      .value("dzdz", GridFunc::dzdz)
      .value("dab_x", GridFunc::dab_x)
      .value("dab_y", GridFunc::dab_y)
      .value("dab_z", GridFunc::dab_z)
      .value("adb_x", GridFunc::adb_x)
      .value("adb_y", GridFunc::adb_y)
      .value("adb_z", GridFunc::adb_z)
      .value("core_x", GridFunc::core_x)
      .value("core_y", GridFunc::core_y)
      .value("core_z", GridFunc::core_z);
}

void bind_bases(nb::module_& module) {
  nb::class_<GaussianSet>(module, "GaussianSet", "Contracted functions that share their exponents.")
      .def(
          "__init__",
          [](GaussianSet* self, int l_min, int l_max, int function_count,
             const Flat<double>& exponents, const Flat<double>& coefficients) {
            new (self) GaussianSet{l_min, l_max, 0, function_count, exponents, coefficients};
          },
          "l_min"_a, "l_max"_a, "function_count"_a, "exponents"_a, "coefficients"_a,
          "`coefficients` is indexed (function, primitive, monomial up to l_max). The monomials "
          "are "
          "1, x, y, z, xx, xy, xz, yy, yz, zz, xxx and so on.")
      .def_ro("l_min", &GaussianSet::l_min)
      .def_ro("l_max", &GaussianSet::l_max)
      .def_ro("first_function", &GaussianSet::first_function)
      .def_ro("function_count", &GaussianSet::function_count)
      .def_prop_ro("exponents", as_array(&GaussianSet::exponents))
      .def_prop_ro("coefficients", as_array(&GaussianSet::coefficients));
  nb::class_<BasisSet>(module, "BasisSet",
                       "The functions of one kind of atom, from `basis_of_sets`.")
      .def_ro("function_count", &BasisSet::function_count)
      .def_prop_ro("sets", as_tuple(&BasisSet::sets));
  module.def(
      "spherical_set",
      [](int l, const Flat<double>& exponents, const Flat<double>& contraction) {
        return spherical_set(l, exponents, contraction);
      },
      "l"_a, "exponents"_a, "contraction"_a,
      "The 2 l + 1 normalised real spherical functions of a shell, from m = -l to l.");
  module.def("basis_of_sets", &basis_of_sets, "sets"_a,
             "The functions of these sets, in this order.");
}

void bind_tasks(nb::module_& module) {
  nb::class_<GridLevel>(module, "GridLevel", "One periodic grid, or a rank's slab of it.")
      .def(nb::init<Points, Points, Points, Points, Matrix3, Matrix3>(), "global_points"_a,
           "local_points"_a, "shift"_a, "border"_a, "steps"_a, "inverse_steps"_a)
      .def_static("whole", &GridLevel::whole, "cell"_a, "points"_a,
                  "An undivided grid over a cell whose vectors are the rows of `cell`.")
      .def_ro("global_points", &GridLevel::global_points)
      .def_ro("local_points", &GridLevel::local_points)
      .def_ro("shift", &GridLevel::shift)
      .def_ro("border", &GridLevel::border)
      .def_ro("steps", &GridLevel::steps)
      .def_ro("inverse_steps", &GridLevel::inverse_steps);
  nb::class_<GridTask>(module, "GridTask", "The product of two primitive shells, on one level.")
      .def(nb::init<int, int, int, int, int, int, int, int, double, Vector3, int>(), nb::kw_only(),
           "level"_a = 0, "block"_a = 0, "atom_a"_a = 0, "atom_b"_a = 0, "set_a"_a = 0,
           "set_b"_a = 0, "primitive_a"_a = 0, "primitive_b"_a = 0, "radius"_a, "rab"_a = Vector3(),
           "border_mask"_a = 0)
      .def_ro("level", &GridTask::level)
      .def_ro("block", &GridTask::block)
      .def_ro("atom_a", &GridTask::atom_a)
      .def_ro("atom_b", &GridTask::atom_b)
      .def_ro("set_a", &GridTask::set_a)
      .def_ro("set_b", &GridTask::set_b)
      .def_ro("primitive_a", &GridTask::primitive_a)
      .def_ro("primitive_b", &GridTask::primitive_b)
      .def_ro("radius", &GridTask::radius)
      .def_ro("rab", &GridTask::rab)
      .def_ro("border_mask", &GridTask::border_mask);
  using List = GridTaskList;
  nb::class_<List>(module, "GridTaskList",
                   "The arguments of CP2K's grid_create_task_list, from zero.")
      .def(nb::init<bool, std::vector<GridLevel>, std::vector<BasisSet>, Flat<int>,
                    std::vector<Vector3>, Flat<std::int64_t>, std::vector<GridTask>>(),
           nb::kw_only(), "orthorhombic"_a, "levels"_a, "basis_sets"_a, "atom_kinds"_a,
           "positions"_a, "block_offsets"_a, "tasks"_a)
      .def_ro("orthorhombic", &List::orthorhombic)
      .def_prop_ro("levels", as_tuple(&List::levels))
      .def_prop_ro("basis_sets", as_tuple(&List::basis_sets))
      .def_prop_ro("atom_kinds", as_array(&List::atom_kinds))
      .def_prop_ro("positions", as_array(&List::positions))
      .def_prop_ro("block_offsets", as_array(&List::block_offsets))
      .def_prop_ro("tasks", as_tuple(&List::tasks));
}

void bind_systems(nb::module_& module) {
  const GridSystem usual;
  nb::class_<GridSystem>(module, "GridSystem", "Atoms in a cell, in atomic units, for `screen`.")
      .def(
          nb::init<Matrix3, std::vector<Vector3>, Flat<int>, std::vector<BasisSet>, Flat<double>,
                   double, double, std::vector<Points>, std::array<bool, 3>, bool>(),
          "cell"_a, "positions"_a, "atom_kinds"_a, "basis_sets"_a, "level_cutoffs"_a = nb::tuple(),
          nb::kw_only(), "relative_cutoff"_a = usual.relative_cutoff,
          "threshold"_a = usual.threshold, "level_points"_a = nb::tuple(),
          "periodic"_a = usual.periodic, "block_for_each_image"_a = usual.block_for_each_image,
          "The cell's vectors are its rows. Give falling plane-wave `level_cutoffs` in Hartree, or "
          "the `level_points` of each grid, or both. `block_for_each_image` is for k-points.");
  nb::class_<ScreenedSystem>(module, "ScreenedSystem", "What `screen` finds.")
      .def_ro("list", &ScreenedSystem::list)
      .def_prop_ro("block_atoms", as_array(&ScreenedSystem::block_atoms), "In rising order.")
      .def_prop_ro(
          "block_translations",
          [](const ScreenedSystem& screened) {
            return rows_to_numpy(screened.block_translations());
          },
          nb::rv_policy::move, "The cell vectors from each block's second atom to its image.");
  module.def("screen", &screen, "system"_a, nb::call_guard<WithoutGil>(),
             "Chooses the grids, and finds the tasks and the blocks, on one thread.");
}

void bind_recordings(nb::module_& module) {
  nb::class_<GridCall>(module, "GridCall", "A call that CP2K made. What was not recorded is empty.")
      .def_ro("is_integrate", &GridCall::is_integrate)
      .def_prop_ro("func", [](const GridCall& call) { return GridFunc(call.func); })
      .def_ro("with_tau", &GridCall::with_tau)
      .def_prop_ro("pab", as_array(&GridCall::pab))
      .def_prop_ro(
          "grids",
          [](const GridCall& call) {
            std::vector<NumPyArray<double>> grids;
            for (const auto& grid : call.grids) grids.push_back(to_numpy(grid, {grid.size()}));
            return grids;
          },
          nb::rv_policy::move)
      .def_prop_ro("hab", as_array(&GridCall::hab))
      .def_prop_ro("forces", as_array(&GridCall::forces))
      .def_prop_ro("virial", as_array(&GridCall::virial));
  nb::class_<GridRecording>(module, "GridRecording",
                            "A task list, and the calls that were made on it.")
      .def_ro("list", &GridRecording::list)
      .def_ro("matrix_size", &GridRecording::matrix_size)
      .def_prop_ro("calls", as_tuple(&GridRecording::calls));
  module.def(
      "read_grid_file", [](const std::filesystem::path& path) { return read_grid_file(path); },
      "path"_a, nb::call_guard<WithoutGil>(), "Reads a .gridwl or a .task file.");
}

}  // namespace

void bind_task_lists(nb::module_& module) {
  bind_funcs(module);
  bind_bases(module);
  bind_tasks(module);
  bind_systems(module);
  bind_recordings(module);
}

}  // namespace Sundog::Python
