#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>
#include <Sundog_InteractionTypes.hpp>
#include <Values.hpp>

#include <nanobind/stl/pair.h>

#include <cstdint>

namespace Sundog::Python {
namespace {

using Reals = Flat<double>;

void bind_kinds(nb::module_& module) {
  static_assert(potential_count == 43, "name the new potential below");
  nb::enum_<Potential>(module, "Potential", "The manual gives the atoms and parameters of each.")
      .value("harmonic_bond", Potential::harmonic_bond)
      .value("harmonic_angle", Potential::harmonic_angle)
      .value("urey_bradley", Potential::urey_bradley)
      .value("proper_dihedral", Potential::proper_dihedral)
      .value("ryckaert_bellemans", Potential::ryckaert_bellemans)
      .value("periodic_improper", Potential::periodic_improper)
      .value("harmonic_improper", Potential::harmonic_improper)
      .value("pair_14", Potential::pair_14)
      .value("gromos_bond", Potential::gromos_bond)
      .value("harmonic_link", Potential::harmonic_link)
      .value("morse_bond", Potential::morse_bond)
      .value("cubic_bond", Potential::cubic_bond)
      .value("fene_bond", Potential::fene_bond)
      .value("cosine_angle", Potential::cosine_angle)
      .value("restricted_angle", Potential::restricted_angle)
      .value("quartic_angle", Potential::quartic_angle)
      .value("linear_angle", Potential::linear_angle)
      .value("fourier_dihedral", Potential::fourier_dihedral)
      .value("restricted_dihedral", Potential::restricted_dihedral)
      .value("bending_torsion", Potential::bending_torsion)
      .value("cmap", Potential::cmap)
      .value("position_restraint", Potential::position_restraint)
      .value("kremer_grest_bond", Potential::kremer_grest_bond)
      .value("class2_bond", Potential::class2_bond)
      .value("kratky_porod_angle", Potential::kratky_porod_angle)
      .value("class2_angle", Potential::class2_angle)
      .value("unsigned_improper", Potential::unsigned_improper)
      .value("tabulated_bond", Potential::tabulated_bond)
      .value("tabulated_link", Potential::tabulated_link)
      .value("tabulated_angle", Potential::tabulated_angle)
      .value("tabulated_dihedral", Potential::tabulated_dihedral)
      .value("cross_bond_bond", Potential::cross_bond_bond)
      .value("cross_bond_angle", Potential::cross_bond_angle)
      .value("polarization", Potential::polarization)
      .value("anharmonic_polarization", Potential::anharmonic_polarization)
      .value("thole_polarization", Potential::thole_polarization)
      .value("water_polarization", Potential::water_polarization)
      .value("restraint_bond", Potential::restraint_bond)
      .value("distance_restraint", Potential::distance_restraint)
      .value("angle_restraint", Potential::angle_restraint)
      .value("angle_restraint_z", Potential::angle_restraint_z)
      .value("dihedral_restraint", Potential::dihedral_restraint)
      .value("flat_bottomed_restraint", Potential::flat_bottomed_restraint);
  nb::enum_<SiteConstruction>(module, "SiteConstruction",
                              "GROMACS's constructions of a virtual site.")
      .value("one", SiteConstruction::one)
      .value("two", SiteConstruction::two)
      .value("two_fd", SiteConstruction::two_fd)
      .value("three", SiteConstruction::three)
      .value("three_fd", SiteConstruction::three_fd)
      .value("three_fad", SiteConstruction::three_fad)
      .value("three_out", SiteConstruction::three_out)
      .value("four_fd", SiteConstruction::four_fd)
      .value("four_fdn", SiteConstruction::four_fdn)
      .value("weighted", SiteConstruction::weighted);
}

void bind_box(nb::module_& module) {
  nb::class_<Box>(module, "Box", "A simulation box. `Box()` is periodic along no axis.")
      .def(nb::init<>())
      .def(
          "__init__",
          [](Box* self, const Matrix3& vectors, const std::array<bool, 3>& periodic) {
            const Box box = {vectors, periodic};
            box.validate();
            new (self) Box(box);
          },
          "vectors"_a, "periodic"_a = std::array{true, true, true},
          "The vectors are the rows of a lower-triangular matrix, as in GROMACS and LAMMPS.")
      .def_static("rectangular", &Box::rectangular, "x"_a, "y"_a, "z"_a, "Periodic along all axes.")
      .def_prop_ro(
          "vectors", [](const Box& box) { return rows_to_numpy(box.vectors); }, nb::rv_policy::move)
      .def_prop_ro("periodic", [](const Box& box) {
        return std::array{box.periodic[0], box.periodic[1], box.periodic[2]};
      });
}

void bind_functions(nb::module_& module) {
  nb::class_<CorrectionMap>(module, "CorrectionMap",
                            "Energies on a periodic grid of two dihedrals, which start at -pi.")
      .def(nb::init<int, Reals>(), "points"_a, "energies"_a)
      .def_ro("points", &CorrectionMap::points)
      .def_prop_ro("energies", as_array(&CorrectionMap::energies));
  nb::class_<TabulatedFunction>(
      module, "TabulatedFunction",
      "A function on evenly spaced points. Without slopes it is a spline.")
      .def(nb::init<Reals, Reals, Reals>(), "coordinates"_a, "values"_a, "slopes"_a = nb::tuple())
      .def_prop_ro("coordinates", as_array(&TabulatedFunction::coordinates))
      .def_prop_ro("values", as_array(&TabulatedFunction::values))
      .def_prop_ro("slopes", as_array(&TabulatedFunction::slopes));
}

void bind_molecules(nb::module_& module) {
  nb::class_<InteractionList>(
      module, "InteractionList",
      "Interactions of one potential: the atoms and the parameters of each in "
      "turn. `parameters_b` are those at lambda = 1, if they differ.")
      .def(nb::init<Potential, Flat<int>, Reals, Reals>(), "potential"_a, "atoms"_a, "parameters"_a,
           "parameters_b"_a = nb::tuple())
      .def_ro("potential", &InteractionList::potential)
      .def_prop_ro("atoms", as_array(&InteractionList::atoms))
      .def_prop_ro("parameters", as_array(&InteractionList::parameters))
      .def_prop_ro("parameters_b", as_array(&InteractionList::parameters_b))
      .def("__len__", &InteractionList::size);
  nb::class_<VirtualSite>(module, "VirtualSite",
                          "An atom whose position follows from those of others.")
      .def(nb::init<int, SiteConstruction, Flat<int>, Reals>(), "site"_a, "construction"_a,
           "atoms"_a, "parameters"_a = nb::tuple())
      .def_ro("site", &VirtualSite::site)
      .def_ro("construction", &VirtualSite::construction)
      .def_prop_ro("atoms", as_array(&VirtualSite::atoms))
      .def_prop_ro("parameters", as_array(&VirtualSite::parameters));
  nb::class_<MoleculeType>(module, "MoleculeType",
                           "Any set of atoms whose interactions stay within it.")
      .def(
          "__init__",
          [](MoleculeType* self, const std::string& name, int atom_count,
             const std::vector<InteractionList>& lists, const std::vector<VirtualSite>& sites) {
            new (self)
                MoleculeType{name, atom_count, lists, {}, {}, PairCharges::unspecified, sites};
          },
          "name"_a, "atom_count"_a, "lists"_a = nb::tuple(), "virtual_sites"_a = nb::tuple())
      .def_prop_ro("name", [](const MoleculeType& type) { return to_text(type.name); })
      .def_ro("atom_count", &MoleculeType::atom_count)
      .def_prop_ro("lists", as_tuple(&MoleculeType::lists))
      .def_prop_ro("masses", as_array(&MoleculeType::masses), "Only `read_top` gives them.")
      .def_prop_ro("charges", as_array(&MoleculeType::charges), "Only `read_top` gives them.")
      .def_prop_ro("virtual_sites", as_tuple(&MoleculeType::virtual_sites));
}

void bind_topology(nb::module_& module) {
  using Runs = std::vector<std::pair<int, std::int64_t>>;
  using Topology = BondedTopology;
  nb::class_<Topology>(module, "BondedTopology",
                       "The molecules of a system, and all their interactions.")
      .def(
          "__init__",
          [](Topology* self, const std::vector<MoleculeType>& types, const Runs& runs,
             double coulomb_constant, const std::vector<CorrectionMap>& maps,
             const std::vector<TabulatedFunction>& functions) {
            Topology topology = {types, {}, coulomb_constant, maps};
            topology.tabulated_functions = functions;
            for (const auto& [type, count] : runs) topology.molecules.push_back({type, count});
            topology.validate();
            new (self) Topology(std::move(topology));
          },
          "molecule_types"_a, "molecules"_a, nb::kw_only(), "coulomb_constant"_a = 1.0,
          "correction_maps"_a = nb::tuple(), "tabulated_functions"_a = nb::tuple(),
          "`molecules` has pairs of a type's index and a count, in the order of the atoms.")
      .def_prop_ro("molecule_types", as_tuple(&Topology::molecule_types))
      .def_prop_ro("molecules",
                   [](const Topology& topology) {
                     Runs runs;
                     for (const auto& [type, count] : topology.molecules)
                       runs.emplace_back(type, count);
                     return runs;
                   })
      .def_ro("intermolecular", &Topology::intermolecular)
      .def_ro("coulomb_constant", &Topology::coulomb_constant)
      .def_prop_ro("correction_maps", as_tuple(&Topology::correction_maps))
      .def_prop_ro("tabulated_functions", as_tuple(&Topology::tabulated_functions))
      .def_prop_ro("atom_count", &Topology::atom_count)
      .def_prop_ro("interaction_count",
                   nb::overload_cast<>(&Topology::interaction_count, nb::const_))
      .def_prop_ro("virtual_site_count", &Topology::virtual_site_count);
}

void bind_types(nb::module_& module) {
  nb::class_<TypeTable>(module, "TypeTable",
                        "The parameters of each type of one potential in turn.")
      .def(nb::init<Potential, Reals, Reals>(), "potential"_a, "parameters"_a,
           "parameters_b"_a = nb::tuple());
  nb::class_<InteractionTypes>(module, "InteractionTypes", "The parameters of a DirectBondedPlan.")
      .def(nb::init<std::vector<TypeTable>, double, std::vector<CorrectionMap>,
                    std::vector<TabulatedFunction>>(),
           "tables"_a, nb::kw_only(), "coulomb_constant"_a = 1.0, "correction_maps"_a = nb::tuple(),
           "tabulated_functions"_a = nb::tuple());
}

}  // namespace

void bind_topologies(nb::module_& module) {
  bind_kinds(module);
  bind_box(module);
  bind_functions(module);
  bind_molecules(module);
  bind_topology(module);
  bind_types(module);
}

}  // namespace Sundog::Python
