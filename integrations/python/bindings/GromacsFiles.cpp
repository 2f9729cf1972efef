#include <Sundog_GromacsFiles.hpp>
#include <Values.hpp>

#include <filesystem>

namespace Sundog::Python {
namespace {

using Path = std::filesystem::path;
using Names = std::vector<std::string>;

void bind_settings(nb::module_& module) {
  nb::enum_<Constraints>(module, "Constraints",
                         "Which bonds and angles GROMACS leaves out of the energy.")
      .value("none", Constraints::none)
      .value("h_bonds", Constraints::h_bonds)
      .value("all_bonds", Constraints::all_bonds)
      .value("h_angles", Constraints::h_angles)
      .value("all_angles", Constraints::all_angles);
  nb::class_<LambdaComponents>(module, "LambdaComponents", "Terms with a lambda of their own.")
      .def(nb::init<std::optional<double>, std::optional<double>, std::optional<double>>(),
           nb::kw_only(), "restraints"_a = nb::none(), "coulomb"_a = nb::none(),
           "van_der_waals"_a = nb::none())
      .def_ro("restraints", &LambdaComponents::restraints)
      .def_ro("coulomb", &LambdaComponents::coulomb)
      .def_ro("van_der_waals", &LambdaComponents::van_der_waals);
  nb::class_<RestraintScaling> scaling(module, "RestraintScaling",
                                       "GROMACS's refcoord-scaling, for the virial.");
  nb::enum_<RestraintScaling::Kind>(scaling, "Kind")
      .value("none", RestraintScaling::none)
      .value("centre_of_mass", RestraintScaling::centre_of_mass)
      .value("all", RestraintScaling::all);
  scaling.def(nb::init<RestraintScaling::Kind, Vector3, Vector3>(), "kind"_a,
              "centre"_a = Vector3(), "centre_b"_a = Vector3());
  nb::class_<TopOptions>(module, "TopOptions", "The settings of a run, from `read_mdp`.")
      .def_prop_ro("defines", as_tuple(&TopOptions::defines))
      .def_ro("constraints", &TopOptions::constraints)
      .def_ro("lambda_", &TopOptions::lambda, "Give it to each call.")
      .def_ro("lambdas", &TopOptions::lambdas, "Give them to each call.")
      .def_ro("restraint_scaling", &TopOptions::restraint_scaling)
      .def_ro("periodic_axes", &TopOptions::periodic_axes);
}

BondedTopology read_with(const Path& path, const std::optional<TopOptions>& mdp,
                         const std::vector<Path>& include_folders, const Names& defines,
                         const std::vector<Path>& table_files,
                         std::optional<Constraints> constraints, bool charges_from_call) {
  TopOptions options = mdp.value_or(TopOptions());
  const auto append = [](Names& names, const auto& more) {
    names.insert(names.end(), more.begin(), more.end());
  };
  append(options.include_folders, include_folders);
  append(options.defines, defines);
  append(options.table_files, table_files);
  options.constraints = constraints.value_or(options.constraints);
  options.charges_from_call = charges_from_call;
  return read_top(path, options);
}

}  // namespace

void bind_gromacs_files(nb::module_& module) {
  bind_settings(module);
  nb::class_<Frame>(module, "Frame", "Coordinates in nm.")
      .def_prop_ro("positions", as_array(&Frame::positions), "Indexed (atom, xyz), and read-only.")
      .def_ro("box", &Frame::box);

  const nb::call_guard<WithoutGil> without_gil;
  module.def("read_top", &read_with, "path"_a, "mdp"_a = nb::none(), nb::kw_only(),
             "include_folders"_a = nb::tuple(), "defines"_a = nb::tuple(),
             "table_files"_a = nb::tuple(), "constraints"_a = nb::none(),
             "charges_from_call"_a = false, without_gil,
             "Reads a GROMACS topology, in nm, kJ/mol and elementary charges. The keywords add to "
             "the settings in `mdp`, which come from `read_mdp`.");
  module.def(
      "read_mdp", [](const Path& path) { return read_mdp(path); }, "path"_a, without_gil,
      "Reads the settings of an .mdp file that change listed forces.");
  module.def(
      "read_coordinates", [](const Path& path) { return read_coordinates(path); }, "path"_a,
      without_gil, "Reads the first frame of a .gro, .pdb or .g96 file.");
  module.def(
      "read_gro", [](const Path& path) { return read_gro(path); }, "path"_a, without_gil,
      "Reads the first frame of a .gro file, whatever its name.");
  module.def(
      "read_xvg", [](const Path& path, Potential potential) { return read_xvg(path, potential); },
      "path"_a, "potential"_a, without_gil, "Reads a table for one of the tabulated potentials.");
}

}  // namespace Sundog::Python
