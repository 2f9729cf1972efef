#include <Sundog_CustomBondedPlan.hpp>
#include <Sundog_DirectBondedPlan.hpp>
#include <harness/BondedRunner.hpp>
#include <physics/bonded/AllKernels.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::Each;

auto near(const std::vector<double>& values) {
  return testing::Pointwise(testing::DoubleNear(1e-9), values);
}

struct Spring {
  static constexpr int atoms = 2, parameters = 2;
  double scale = 1;

  KOKKOS_FUNCTION double operator()(const Vec<double>* r, const double* p, Vec<double>* f) const {
    const double length = Impl::Math::sqrt(dot(r[0], r[0]));
    f[0] = (-scale * p[1] * (length - p[0]) / length) * r[0];
    return 0.5 * scale * p[1] * (length - p[0]) * (length - p[0]);
  }
};

/// Atoms at y = 0.5, 9 and 7 in a box of 10, and springs of length 1 and stiffness 4 or 6.
class DirectBondedPlanTest : public testing::Test {
 protected:
  /// Rows of two atoms and a type, stored by column.
  DirectList bonds(const std::vector<int>& columns) {
    const int count = int(columns.size() / 3);
    const auto& storage = storages.emplace_back(to_device(columns));
    const auto table = strided<int**>(storage, count, 1, 3, count);
    return {Potential::harmonic_bond, table, Kokkos::subview(table, Kokkos::ALL, 2)};
  }

  std::vector<double> forces_along_y() const {
    const std::vector<double> all = to_host(force_storage);
    return {all[1], all[4], all[7]};
  }

  Exec exec;
  Box box = Box::rectangular(9, 10, 11);
  DirectBondedPlan<double> plan{exec, {{{Potential::harmonic_bond, {1, 4, 1, 6}}}}};
  std::vector<Kokkos::View<int*>> storages;
  DirectList chain = bonds({0, 1, 1, 2, 0, 1});
  Kokkos::View<double*> position_storage = to_device<double>({0, 0.5, 0, 0, 9, 0, 0, 7, 0});
  Kokkos::View<double*> force_storage{"f", 9};
  Field x = strided<double**>(position_storage, 3, 3, 3, 1);
  Field f = strided<double**>(force_storage, 3, 3, 3, 1);
};

TEST_F(DirectBondedPlanTest, ListsMayChangeInEveryCallWithoutAnAllocation) {
  plan.add_forces(exec, {chain}, x, box, f, {{true}});
  EXPECT_NEAR(plan.results(exec).energy(Term::bond), 3.5, 1e-12);
  EXPECT_THAT(forces_along_y(), near({-2, -4, 6}));

  const DirectList other = bonds({2, 1, 0});
  const KokkosEvents events =
      events_during([&] { plan.add_forces(exec, {other}, x, box, f, {{true}}); });
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.device_wide_fences, testing::IsEmpty());
  EXPECT_NEAR(plan.results(exec).energy(Term::bond), 2, 1e-12);
  EXPECT_THAT(forces_along_y(), near({-2, -8, 10}));
}

TEST_F(DirectBondedPlanTest, BoundListsAreACopyThatOutlastsARebuild) {
  EXPECT_THAT(error_of([&] { plan.add_forces(exec, x, box, f); }), HasSubstr("not bound"));
  use_gpu_kernel(plan);
  plan.bind(exec, {bonds({}), chain}, 3);
  Kokkos::deep_copy(storages[0], -1);
  plan.rebuild(exec, {{{Potential::harmonic_bond, {1, 8, 1, 12}}}});
  const KokkosEvents events = events_during([&] { plan.add_forces(exec, x, box, f); });
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(forces_along_y(), near({-4, -8, 12}));

  plan.bind(exec, {bonds({0, 1, 1, 2, 0, 1})}, 2);
  plan.add_forces(exec, x, box, f);
  EXPECT_THAT(error_of([&] { plan.check(exec); }), HasSubstr("atom 2, which is outside [0, 2)"));
  EXPECT_THAT(forces_along_y(), near({-8, -4, 12}));

  plan.bind(exec, {}, 4);
  EXPECT_THAT(error_of([&] { plan.add_forces(exec, x, box, f); }), HasSubstr("at least 4 x 3"));
  EXPECT_THAT(error_of([&] { plan.bind(exec, {}, -1); }), HasSubstr("there are -1 rows"));
}

TEST_F(DirectBondedPlanTest, TakesAnyNumberOfListsAndEmptyOnes) {
  std::vector<DirectList> lists(30, chain);
  lists[7] = {Potential::cmap, Kokkos::View<int**>("none", 0, 5), Kokkos::View<int*>("none", 0)};
  plan.add_forces(exec, lists, x, box, f, {{true, true}});
  EXPECT_NEAR(plan.results(exec).total_energy(), 29 * 3.5, 1e-9);
  plan.add_forces(exec, {}, x, box, f, {{true}});
  EXPECT_EQ(plan.results(exec).total_energy(), 0);
}

TEST_F(DirectBondedPlanTest, ADefaultBoxTakesNoImage) {
  plan.add_forces(exec, {chain}, x, Box(), f);
  EXPECT_THAT(forces_along_y(), near({30, -36, 6}));
}

TEST_F(DirectBondedPlanTest, GhostsGetNothingAndLeaveTheirShareOfTheSums) {
  const Kokkos::View<double*> energies("energies", 2);
  const Kokkos::View<float*> virials("virials", 12);
  DirectBondedOptions options;
  options.owned_atoms = 2;
  plan.add_forces(exec, {chain}, x, box, strided<double**>(force_storage, 2, 3, 3, 1), options);
  EXPECT_THAT(forces_along_y(), near({-2, -4, 0}));

  options.energies_and_virial = true;
  options.atom_energies = energies;
  options.atom_virials = strided<float**>(virials, 2, 6, 6, 1);
  plan.add_forces(exec, {chain}, x, box, f, options);
  EXPECT_THAT(forces_along_y(), near({-4, -8, 0}));
  EXPECT_NEAR(plan.results(exec).total_energy(), 2, 1e-12);
  EXPECT_NEAR(plan.results(exec).virial[1][1], 4.5, 1e-12);
  EXPECT_THAT(to_host(energies), near({0.25, 1.75}));
  EXPECT_THAT(to_host(virials), testing::ElementsAre(0, 0.75, 0, 0, 0, 0, 0, 3.75, 0, 0, 0, 0));
}

TEST_F(DirectBondedPlanTest, AnIndexOutOfRangeAddsNothingAndIsReportedOnce) {
  for (const bool shifts : {false, true}) {
    const auto error_with = [&](const std::vector<int>& columns) {
      plan.add_forces(exec, {bonds({}), bonds(columns)}, x, box, f, {{false, shifts}});
      return error_of([&] { plan.check(exec); });
    };
    EXPECT_THAT(error_with({0, 3, 0}),
                HasSubstr("interaction 0 of list 1 has atom 3, which is outside [0, 3)"));
    EXPECT_THAT(error_with({-7, 1, 0}), HasSubstr("has atom -7"));
    EXPECT_THAT(error_with({0, 1, 2}), HasSubstr("has type 2, which is outside [0, 2)"));
  }
  plan.check(exec);
  EXPECT_THAT(to_host(force_storage), Each(0));
}

TEST_F(DirectBondedPlanTest, AKremerGrestBondThatIsTooLongPullsOnAndIsReported) {
  plan.rebuild(exec, {{{Potential::kremer_grest_bond, {1.55, 3, 1, 1, 4, 3, 1, 1}}}});
  plan.add_forces(exec, {{Potential::kremer_grest_bond, chain.atoms, chain.types}}, x, box, f,
                  {{true}});
  EXPECT_THAT(error_of([&] { plan.check(exec); }),
              HasSubstr("FENE bond of the atoms in rows 0 and 1"));
  EXPECT_THAT(forces_along_y(), near({-45, 37, 8}));
  EXPECT_NEAR(plan.results(exec).total_energy(),
              -1.5 * (1.55 * 1.55 * std::log(0.1) + 16 * std::log(0.75)), 1e-12);
}

TEST_F(DirectBondedPlanTest, MisuseThrowsBeforeTheForcesAreTouched) {
  const auto error_with = [&](const DirectList& list, const DirectBondedOptions& options = {}) {
    return error_of([&] { plan.add_forces(exec, {chain, list}, x, box, f, options); });
  };
  EXPECT_THAT(error_with({Potential::harmonic_angle, chain.atoms, chain.types}),
              HasSubstr("list 1 is of Angle, of which the plan has no types"));
  EXPECT_THAT(error_with({Potential::cmap, chain.atoms, chain.types}),
              AllOf(HasSubstr("at least 2 x 5"), HasSubstr("in list 1")));
  EXPECT_THAT(error_with({chain.potential, chain.atoms, {}}), HasSubstr("types is missing"));
  EXPECT_THAT(error_with({chain.potential, x, chain.types}), HasSubstr("atoms is 3 x 3 of double"));
  EXPECT_THAT(error_with(chain, {{}, 4}), HasSubstr("owned_atoms is 4"));
  EXPECT_THAT(error_with(chain, {{false, true}, 2}), HasSubstr("shift forces need"));
  EXPECT_THAT(error_with(chain, {{}, {}, {}, f}), HasSubstr("at least 3 x 6 of float or double"));
  EXPECT_THAT(to_host(force_storage), Each(0));

  const auto error_of_types = [&](const std::vector<TypeTable>& tables) {
    return error_of([&] { plan.rebuild(exec, {tables}); });
  };
  EXPECT_THAT(error_of_types({{Potential::morse_bond, {1, 2}}}), HasSubstr("not rows of 3"));
  EXPECT_THAT(error_of_types({{Potential::fene_bond, {1, 2, 0, 2}}}),
              HasSubstr("FENE_Bonds type 1: the greatest length is 0"));
  EXPECT_THAT(error_of_types({{}, {}}), HasSubstr("two tables of Bond"));
  plan.add_forces(exec, {chain}, x, box, f);
  EXPECT_THAT(forces_along_y(), near({-2, -4, 6}));
}

TEST_F(DirectBondedPlanTest, ViewsMayInterleaveButAnOutputMayNotOverlapAnother) {
  const auto storage = to_device<double>({0, 0.5, 0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0,  //
                                          0, 7,   0, 0, 0, 0, 0});
  const auto table = strided<double**>(storage, 3, 7, 7, 1);
  const auto three_from = [&](int first) {
    return Kokkos::subview(table, Kokkos::ALL, std::pair(first, first + 3));
  };
  const auto column = [&](int c) { return Kokkos::subview(table, Kokkos::ALL, c); };
  const auto error_with = [&](const Field& forces, const DirectBondedOptions& options) {
    return error_of([&] { plan.add_forces(exec, {chain}, table, box, forces, options); });
  };
  EXPECT_THAT(error_with(three_from(2), {}), HasSubstr("shares memory with positions"));
  EXPECT_THAT(error_with(three_from(3), {{false, false, 0, {}, column(5)}}),
              HasSubstr("shares memory with charges"));
  EXPECT_THAT(error_with(three_from(3), {{}, {}, column(4)}),
              HasSubstr("shares memory with forces"));
  EXPECT_THAT(error_with(f, {{}, {}, Kokkos::subview(storage, std::pair(5, 8))}),
              HasSubstr("shares memory with positions"));
  plan.add_forces(exec, {chain}, table, box, three_from(3), {{}, {}, column(6)});
  EXPECT_THAT(to_host(storage),
              near({0, 0.5, 0, 0, -2, 0, 0.25, 0, 9, 0, 0, -4, 0, 1.75, 0, 7, 0, 0, 6, 0, 1.5}));
}

TEST_F(DirectBondedPlanTest, ACustomPotentialHasAllOutputs) {
  const auto parameters = to_device<double>({1, 2, 1, 3});
  const CustomList list{chain.atoms, chain.types, strided<double**>(parameters, 2, 2, 2, 1)};
  const Kokkos::View<double*> energies("energies", 3);
  CustomBondedPlan<Spring, double> custom(exec, {2});
  custom.add_forces(exec, list, x, box, f, {{true, true}, {}, energies});
  const BondedResults results = custom.results(exec);
  EXPECT_THAT(forces_along_y(), near({-2, -4, 6}));
  EXPECT_THAT(to_host(energies), near({0.25, 1.75, 1.5}));
  EXPECT_NEAR(results.energy(Term::custom), 3.5, 1e-12);
  EXPECT_NEAR(results.virial[1][1], 7.5, 1e-12);
  EXPECT_NEAR(results.shift_forces[shift_index(0, 1, 0)][1], -2, 1e-12);

  EXPECT_THAT(error_of([&] {
                custom.add_forces(exec, {list.atoms, list.types, parameters}, x, box, f);
              }),
              HasSubstr("must be at least 1 x 2 of double"));
  custom.add_forces(exec, {list.atoms, list.types, strided<double**>(parameters, 1, 2, 2, 1)}, x,
                    box, f);
  exec.fence();
  EXPECT_THAT(error_of([&] { custom.add_forces(exec, list, x, box, f); }), HasSubstr("has type 1"));
}

TEST(DirectBondedPlan, TheAtomsSharesAddUpToTheTotals) {
  const BondedSystem system = random_system(5, 100);
  const std::size_t atoms = system.positions.size();
  const Kokkos::View<double*> energies("energies", atoms);
  const Kokkos::View<double*> virials("virials", 6 * atoms);
  Tools::DirectRunner<double>(system).evaluate(
      {{}, {}, energies, strided<double**>(virials, atoms, 1, 6, atoms)});
  const BondedReference expected = reference_of(system);
  const auto total = [&](const Kokkos::View<double*>& values, std::size_t column) {
    const std::vector<double> all = to_host(values);
    return std::accumulate(&all[column * atoms], &all[column * atoms] + atoms, 0.0);
  };
  EXPECT_NEAR(total(energies, 0) / expected.total_energy(), 1, 1e-10);
  constexpr int entries[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
  for (int column = 0; column < 6; ++column)
    EXPECT_NEAR(total(virials, column) / expected.virial[entries[column][0]][entries[column][1]], 1,
                1e-9);
}

TEST(BondedPaths, TakeChargesFromTheLastColumnOfXq) {
  for (BondedSystem system : {shipped_system("examples/inputs/peptide"), rare_system()}) {
    system.topology = Tools::flattened(system.topology);
    system.topology.molecule_types[0].pair_charges = PairCharges::unspecified;
    Random random(1);
    const std::size_t atoms = system.positions.size();
    std::vector<double> xq(4 * atoms);
    for (double& value : xq) value = random.real(-1, 1);
    BondedSystem charged = system;
    InteractionList& pairs = charged.topology.molecule_types[0].list_of(Potential::pair_14);
    for (std::size_t p = 0; p < pairs.size(); ++p) {
      const double product = xq[4 * pairs.atoms[2 * p] + 3] * xq[4 * pairs.atoms[2 * p + 1] + 3];
      pairs.parameters[3 * p + 2] *= product;
      if (!pairs.parameters_b.empty()) pairs.parameters_b[3 * p + 2] *= product;
    }
    const auto storage = to_device(xq);
    DirectBondedOptions options = {{true}};
    options.charges = Kokkos::subview(strided<double**>(storage, atoms, 4, 4, 1), Kokkos::ALL, 3);
    EXPECT_TRUE(
        agree(Tools::BondedRunner<double>(system).evaluate(options), reference_of(charged), 1e-10));
    EXPECT_TRUE(
        agree(Tools::DirectRunner<double>(system).evaluate(options), reference_of(charged), 1e-10));
  }
}

TEST(BondedPaths, CountTheChargesOfAGromacsTopologyOnce) {
  const std::string folder = source_path("examples/inputs/peptide/");
  const BondedSystem whole = shipped_system("examples/inputs/peptide");
  const BondedSystem bare =
      Tools::read_system(folder + "topol.top", folder + "conf.gro", {{}, {}, true});
  const auto charges = to_device(bare.topology.molecule_types[0].charges);
  const DirectBondedOptions options = {{true, false, 0, {}, charges}};
  const auto expect_once = [&](auto plan) {
    using Runner = typename decltype(plan)::template Runner<double>;
    EXPECT_TRUE(agree(Runner(bare).evaluate(options), reference_of(whole), 1e-10));
    EXPECT_THAT(error_of([&] { Runner(whole).evaluate(options); }), HasSubstr("would count twice"));
    EXPECT_THAT(error_of([&] { Runner(bare).evaluate(); }), HasSubstr("which has none"));
  };
  expect_once(Fused());
  expect_once(Domain());
  EXPECT_THAT(error_of([&] { reference_of(bare); }), HasSubstr("which has none"));

  BondedTopology both = whole.topology;
  both.molecule_types.push_back(bare.topology.molecule_types[0]);
  both.molecules.push_back({1, 1});
  EXPECT_THAT(error_of([&] { BondedPlan<float>(Exec(), both); }), HasSubstr("and the other takes"));
  EXPECT_THAT(error_of([] {
                rare_system({{}, {"MIXED"}, true});
              }),
              HasSubstr("under charges_from_call"));
}

}  // namespace
}  // namespace Sundog::Test
