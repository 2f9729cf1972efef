#include <physics/bonded/AllKernels.hpp>

#include <cmath>
#include <tuple>

namespace Sundog::Test {
namespace {

template <class Kernel>
class BondedKernel : public testing::Test {
 protected:
  template <class Real = double>
  static BondedReference evaluate(const BondedSystem& system,
                                  const BondedOptions& options = {true}) {
    return
        typename Kernel::template Runner<Real>(system, {options.shift_forces}).evaluate({options});
  }

  /// Where GROMACS gives no dV/dlambda, the slope of the reference's energy stands in.
  static void expect_results_in(const std::string& folder, const BondedSystem& system,
                                double tolerance = 1e-6) {
    Tools::ExpectedBonded gromacs = Tools::read_expected(source_path(folder + "/reference.txt"));
    gromacs.forces =
        Tools::read_forces(source_path(folder + "/forces.txt"), system.positions.size());
    const auto energy_at = [&](double lambda) {
      BondedSystem changed = system;
      changed.options.lambda = lambda;
      return reference_of(changed).total_energy();
    };
    if (!gromacs.has_dvdl) gromacs.dvdl = (energy_at(1e-5) - energy_at(-1e-5)) / 2e-5;
    if (!gromacs.has_virial) gromacs.virial = reference_of(system).virial;
    EXPECT_EQ(Tools::counts_of(system.topology), gromacs.counts);
    EXPECT_TRUE(agree(reference_of(system), gromacs, tolerance)) << folder;
    EXPECT_TRUE(agree(evaluate(system), gromacs, tolerance)) << folder;
    EXPECT_TRUE(agree(evaluate<float>(system), gromacs, 3e-4)) << folder;
  }
};
using Kernels = testing::Types<Fused, CpuKernelWithAllClusters, GpuKernel, GpuKernelWithAllClusters,
                               Direct, DirectGpuKernel, Bound>;
TYPED_TEST_SUITE(BondedKernel, Kernels, );

TYPED_TEST(BondedKernel, MatchesGromacs) {
  for (const std::string folder : {"examples/inputs/peptide", "tests/physics/bonded/sampler"})
    this->expect_results_in(folder, shipped_system(folder));
  this->expect_results_in("tests/physics/bonded/rare", rare_system());

  BondedSystem mixed = rare_system({{}, {"MIXED"}});
  mixed.options.lambda = 0.3;
  this->expect_results_in("tests/physics/bonded/rare/mixed", mixed);
}

TYPED_TEST(BondedKernel, MatchesGromacsWithSitesTablesAndRestraints) {
  for (const std::string& run : gromacs_runs) {
    const BondedSystem system = system_of_run(run);
    this->expect_results_in("tests/physics/bonded/gromacs/" + run, system);
    const BondedSystem many = Tools::scrambled(Tools::replicate(system, {2, 1, 2}), 1);
    const BondedReference got = this->evaluate(many);
    EXPECT_TRUE(agree(got, reference_of(many), 1e-10)) << run;
    EXPECT_NEAR(got.total_energy() / reference_of(system).total_energy(), 4, 1e-10) << run;
  }
}

TYPED_TEST(BondedKernel, ABondBeyondItsTableIsAnErrorThatNamesItsAtoms) {
  MoleculeType chain{"chain", 3};
  chain.add(Potential::tabulated_bond, {0, 1}, {0, 2});
  chain.add(Potential::tabulated_bond, {1, 2}, {0, 2});
  BondedSystem system = system_of(chain, {{0, 0, 0}, {1, 0, 0}, {1, 2.5, 0}});
  system.topology.tabulated_functions = {{{0, 1, 2}, {0, 1, 4}, {0, 2, 4}}};
  EXPECT_NEAR(this->evaluate(system).total_energy(), 2 * 1 + 2 * 6, 1e-12);
  system.positions[2][1] = 3.1;
  const auto names_them = HasSubstr("atoms in rows 1 and 2 is longer than its table");
  EXPECT_THAT(error_of([&] { this->evaluate(system, {false}); }), names_them);
  EXPECT_THAT(error_of([&] { reference_of(system); }), names_them);
}

TYPED_TEST(BondedKernel, MatchesMixedPrecisionGromacsOnWhatFf19sbNeeds) {
  const std::string folder = source_path("tests/physics/bonded/");
  this->expect_results_in(
      "tests/physics/bonded/leap",
      Tools::read_system(folder + "leap/topol.top", folder + "sampler/conf.gro"), 3e-5);
}

TYPED_TEST(BondedKernel, MatchesTheReferenceOnRandomGraphs) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const BondedSystem system = random_system(seed, seed % 3 == 0 ? 400 : 20,
                                              seed % 2 == 0 ? Mix::common : Mix::everything);
    const BondedReference expected = reference_of(system);
    EXPECT_TRUE(agree(this->evaluate(system), expected, 1e-10)) << "seed " << seed;
    EXPECT_LT(Tools::rms_error(this->evaluate(system, {false}).forces, expected.forces), 1e-10)
        << "seed " << seed;
  }
}

TYPED_TEST(BondedKernel, EachCallStartsItsSumsAfresh) {
  const BondedSystem system = random_system(1, 200);
  const BondedReference expected = reference_of(system);
  typename TypeParam::template Runner<double> runner(system);
  for (int call = 0; call < 5; ++call) {
    EXPECT_TRUE(agree(runner.evaluate(), expected, 1e-10));
    if (call % 2 == 0) runner.evaluate({});
  }
}

TYPED_TEST(BondedKernel, CopiesOfASplitMoleculeAddUp) {
  const BondedSystem one = shipped_system("examples/inputs/peptide");
  const BondedSystem many = Tools::replicate(one, {3, 2, 4});
  BondedReference expected = reference_of(one);
  for (double& energy : expected.energies) energy *= 24;
  for (Vector3& row : expected.virial) row = {24 * row[0], 24 * row[1], 24 * row[2]};
  for (std::size_t atom = one.positions.size(); atom < many.positions.size(); ++atom) {
    expected.forces.push_back(expected.forces[atom - one.positions.size()]);
  }
  EXPECT_TRUE(agree(this->evaluate(many), expected, 1e-10));
  EXPECT_TRUE(agree(this->template evaluate<float>(many), expected, 3e-4));
  EXPECT_LT(Tools::rms_error(this->template evaluate<float>(many, {false}).forces, expected.forces),
            3e-4);
}

TYPED_TEST(BondedKernel, TakesAtomsAndInteractionsInAnyOrder) {
  const BondedSystem ordered =
      Tools::replicate(shipped_system("examples/inputs/peptide"), {3, 2, 2});
  const BondedSystem system = Tools::scrambled(ordered, 1);
  const BondedReference got = this->evaluate(system);
  EXPECT_TRUE(agree(got, reference_of(system), 1e-10));
  EXPECT_NEAR(got.total_energy(), reference_of(ordered).total_energy(), 1e-7);
}

TYPED_TEST(BondedKernel, TakesManySmallMolecules) {
  Random random(1);
  MoleculeType water{"water", 3};
  water.add(Potential::harmonic_bond, {0, 1}, {1, 50});
  water.add(Potential::harmonic_bond, {2, 0}, {1.1, 40});
  water.add(Potential::harmonic_angle, {1, 0, 2}, {1.8, 6});
  MoleculeType chain{"chain", 5};
  for (int a = 0; a < 4; ++a)
    chain.add(a < 3 ? Potential::gromos_bond : Potential::harmonic_bond, {a, a + 1}, {1, 2.0 + a});
  for (int a = 0; a < 3; ++a) chain.add(Potential::cosine_angle, {a, a + 1, a + 2}, {2, 9});
  BondedSystem system = {{{water, chain}, {{0, 700}, {1, 300}}}, {}, Box::rectangular(4, 5, 6)};
  for (int atom = 0; atom < 3600; ++atom)
    system.positions.push_back({random.real(0, 4), random.real(0, 5), random.real(0, 6)});
  EXPECT_TRUE(agree(this->evaluate(system), reference_of(system), 1e-10));
}

TYPED_TEST(BondedKernel, ShiftForcesAreThoseOfTheReference) {
  for (const BondedSystem& system : {rare_system(), shipped_system("tests/physics/bonded/sampler"),
                                     shipped_system("examples/inputs/peptide")}) {
    const auto shifts_in = [](const BondedReference& results) {
      return std::vector<Vector3>(results.shift_forces.begin(), results.shift_forces.end());
    };
    const BondedReference expected = reference_of(system);
    const BondedReference alone = this->evaluate(system, {false, true});
    EXPECT_LT(Tools::rms_error(shifts_in(alone), shifts_in(expected)), 1e-12);
    EXPECT_EQ(alone.total_energy(), 0);
    const BondedReference with_sums = this->template evaluate<float>(system, {true, true});
    EXPECT_LT(Tools::rms_error(shifts_in(with_sums), shifts_in(expected)), 3e-4);
    EXPECT_TRUE(agree(with_sums, expected, 3e-4));
  }
}

TYPED_TEST(BondedKernel, AShiftBeyondThe45IsAnError) {
  MoleculeType spring{"spring", 2};
  spring.add(Potential::harmonic_bond, {0, 1}, {1, 4});
  const BondedSystem system =
      system_of(spring, {{0, 20.5, 0}, {0, 0, 0}}, Box::rectangular(9, 10, 11));
  EXPECT_NEAR(this->evaluate(system).forces[0][1], 2, 1e-12);
  EXPECT_THAT(error_of([&] {
                this->evaluate(system, {false, true});
              }),
              HasSubstr("rows 0 and 1 have no shift force"));
}

TYPED_TEST(BondedKernel, AFeneBondBeyondItsLengthIsAnErrorThatNamesItsAtoms) {
  MoleculeType chain{"chain", 3};
  chain.add(Potential::fene_bond, {0, 1}, {1.5, 30});
  chain.add(Potential::fene_bond, {1, 2}, {1.5, 30});
  const BondedSystem system = system_of(chain, {{0, 0, 0}, {1, 0, 0}, {1, 2, 0}});
  const auto names_them = HasSubstr("FENE bond of the atoms in rows 1 and 2");
  EXPECT_THAT(error_of([&] { this->evaluate(system, {false}); }), names_them);
  EXPECT_THAT(error_of([&] { reference_of(system); }), names_them);
}

TYPED_TEST(BondedKernel, TakesAnAtomWithAThousandBondsAndAnyMultiplicity) {
  Random random(1);
  MoleculeType star{"star", 1001, {}};
  std::vector<Vector3> positions(1);
  for (int atom = 1; atom <= 1000; ++atom) {
    positions.push_back({random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)});
    add_random_term(star, Potential::harmonic_bond, {0, atom}, random);
    add_random_term(star, Potential::urey_bradley, {atom, 0, atom % 1000 + 1}, random);
    if (atom > 2)
      star.add(Potential::proper_dihedral, {atom, 0, 1, 2}, {0.3, 1.0 / atom, double(atom)});
  }
  const BondedSystem system = system_of(star, positions);
  EXPECT_TRUE(agree(this->evaluate(system), reference_of(system), 1e-10));
}

TYPED_TEST(BondedKernel, DegenerateGeometryHasEnergyButNoForce) {
  MoleculeType line{"line", 5, {}};
  line.add(Potential::harmonic_bond, {0, 4}, {0.5, 8});               // no length
  line.add(Potential::harmonic_angle, {0, 1, 2}, {Impl::pi - 1, 6});  // straight
  line.add(Potential::harmonic_angle, {1, 2, 3}, {Impl::pi, 6});      // straight, as it should be
  line.add(Potential::harmonic_angle, {4, 0, 1}, {2, 5});             // a first bond of no length
  line.add(Potential::harmonic_angle, {1, 4, 0}, {2, 5});             // and a second
  line.add(Potential::urey_bradley, {0, 1, 4}, {1, 4, 0.3, 100});     // folded flat
  line.add(Potential::proper_dihedral, {0, 1, 2, 3}, {0, 3, 2});
  line.add(Potential::ryckaert_bellemans, {3, 2, 1, 4}, {1, 2, 4, 8, 16, 32});
  line.add(Potential::periodic_improper, {0, 2, 1, 3}, {Impl::pi / 3, 2, 5});
  line.add(Potential::harmonic_improper, {0, 4, 1, 2}, {0.5, 8});
  line.add(Potential::pair_14, {0, 4}, {1, 1, 1});
  const BondedSystem system =
      system_of(line, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {0, 0, 0}});
  const std::array<double, term_count> energies = {1, 3 + 10 + 10, 2, 6, -21, 3, 1, 0, 0};

  for (const BondedReference& got :
       {reference_of(system), this->evaluate(system), this->template evaluate<float>(system)}) {
    EXPECT_THAT(got.energies, testing::Pointwise(testing::DoubleNear(1e-5), energies));
    EXPECT_THAT(got.forces, testing::Each(Vector3{}));
  }
}

TYPED_TEST(BondedKernel, DegenerateGeometryOfTheRarerPotentialsHasNoForceEither) {
  using P = Potential;
  const std::tuple<P, std::vector<int>, std::vector<double>, double> cases[] = {
      {P::gromos_bond, {0, 5}, {2, 1}, 4},
      {P::harmonic_link, {0, 5}, {2, 1}, 2},
      {P::morse_bond, {0, 5}, {1, 3, std::log(3.0)}, 12},
      {P::cubic_bond, {0, 5}, {2, 1, 1}, -4},
      {P::fene_bond, {0, 5}, {2, 1}, 0},
      {P::cosine_angle, {0, 1, 2}, {Impl::pi / 2, 6}, 3},
      {P::cosine_angle, {5, 0, 1}, {Impl::pi, 6}, 12},
      {P::restricted_angle, {0, 1, 2}, {Impl::pi / 2, 6}, 3e12},
      {P::quartic_angle, {0, 1, 2}, {Impl::pi - 1, 1, 2, 3, 4, 5}, 15},
      {P::linear_angle, {0, 1, 2}, {0.5, 9}, 0},
      {P::fourier_dihedral, {0, 1, 2, 3}, {1, 2, 4, 8}, 5},
      {P::restricted_dihedral, {0, 1, 2, 3}, {Impl::pi / 2, 6}, 3e12},
      {P::bending_torsion, {0, 1, 2, 3}, {1, 2, 3, 4, 5, 6}, 0},
      {P::kremer_grest_bond, {0, 5}, {2, 1, 1, 1}, 0},
      {P::class2_bond, {0, 5}, {2, 1, 1, 1}, 12},
      {P::kratky_porod_angle, {0, 1, 2}, {3}, 0},
      {P::class2_angle, {0, 1, 2}, {Impl::pi - 1, 1, 2, 3, 5, 1, 1, 0, 0, 2, 2}, 6},
      {P::unsigned_improper, {0, 1, 2, 3}, {0.5, 8}, 1},
      {P::cross_bond_bond, {0, 5, 1}, {0, 2, 3}, 0},
      {P::polarization, {0, 5}, {2}, 0},
      {P::restraint_bond, {0, 5}, {2, 3, 4, 1}, 2},
      {P::distance_restraint, {0, 5}, {2, 3, 4, 1, 1, 0, 1}, 2},
      {P::angle_restraint, {0, 1, 3, 2}, {0, 3, 1}, 6},
      {P::angle_restraint_z, {0, 5}, {Impl::pi, 3, 1}, 6},
      {P::dihedral_restraint, {0, 1, 2, 3}, {1.5, 0.5, 4}, 2},
      {P::cmap, {0, 1, 2, 3, 4}, {0}, 7}};
  for (const auto& [potential, atoms, parameters, energy] : cases) {
    MoleculeType line{"line", 6, {{potential, atoms, parameters}}};
    BondedSystem system =
        system_of(line, {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {4, 0, 0}, {0, 0, 0}});
    system.topology.correction_maps = {{2, {1, 3, 5, 7}}};
    for (const BondedReference& got :
         {reference_of(system), this->evaluate(system), this->template evaluate<float>(system)}) {
      EXPECT_NEAR(got.energy(term_of(potential)), energy, 1e-5 * std::max(1.0, energy))
          << int(potential);
      EXPECT_THAT(got.forces, testing::Each(testing::Each(testing::DoubleNear(0, 1e-30))))
          << int(potential);
    }
  }
}

TYPED_TEST(BondedKernel, ANanPositionShowsInTheResults) {
  for (BondedSystem system : {shipped_system("examples/inputs/peptide"), rare_system()}) {
    system.positions[37][1] = NAN;
    const BondedReference got = this->evaluate(system);
    EXPECT_TRUE(std::isnan(got.forces[37][1]));
    EXPECT_TRUE(std::isnan(got.total_energy()));
  }
}

TYPED_TEST(BondedKernel, AtomsWithoutInteractionsGetNothing) {
  for (const int atoms : {0, 3}) {
    const BondedReference got =
        this->evaluate(system_of({"ions", atoms, {}}, std::vector<Vector3>(atoms)));
    EXPECT_EQ(got.total_energy(), 0);
    EXPECT_EQ(got.forces, std::vector<Vector3>(atoms));
  }
}

}  // namespace
}  // namespace Sundog::Test
