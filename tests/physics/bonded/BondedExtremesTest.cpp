// Units, distances and positions far from the usual ones, and how faults surface, in every plan.

#include <core/NearestImages.hpp>
#include <physics/bonded/AllKernels.hpp>

#include <cmath>
#include <map>

namespace Sundog::Test {
namespace {

using P = Potential;

/// The same system in other units. Each entry has the parameters' powers of length and of energy.
BondedSystem in_units(BondedSystem system, double length, double energy) {
  using Powers = std::array<int, 2>;
  constexpr Powers none = {0, 0};
  constexpr Powers of_energy = {0, 1};
  constexpr Powers of_length = {1, 0};
  constexpr Powers stiffness = {-2, 1};
  const std::map<P, std::vector<Powers>> dimensions = {
      {P::harmonic_bond, {of_length, stiffness}},
      {P::harmonic_link, {of_length, stiffness}},
      {P::fene_bond, {of_length, stiffness}},
      {P::gromos_bond, {of_length, {-4, 1}}},
      {P::morse_bond, {of_length, of_energy, {-1, 0}}},
      {P::cubic_bond, {of_length, stiffness, {-1, 0}}},
      {P::pair_14, {{6, 1}, {12, 1}, none}},
      {P::urey_bradley, {none, of_energy, of_length, stiffness}},
      {P::quartic_angle, {none, of_energy, of_energy, of_energy, of_energy, of_energy}},
      {P::linear_angle, {none, stiffness}},
      {P::ryckaert_bellemans, std::vector(6, of_energy)},
      {P::fourier_dihedral, std::vector(4, of_energy)},
      {P::bending_torsion, {of_energy, none, none, none, none, none}},
      {P::cmap, {none}},
      {P::kremer_grest_bond, {of_length, stiffness, of_energy, of_length}},
      {P::class2_bond, {of_length, stiffness, {-3, 1}, {-4, 1}}},
      {P::kratky_porod_angle, {of_energy}},
      {P::class2_angle,
       {none,
        of_energy,
        of_energy,
        of_energy,
        stiffness,
        of_length,
        of_length,
        {-1, 1},
        {-1, 1},
        of_length,
        of_length}},
      {P::cross_bond_bond, {of_length, of_length, stiffness}},
      {P::cross_bond_angle, {of_length, of_length, of_length, stiffness}},
      {P::polarization, {stiffness}},
      {P::anharmonic_polarization, {stiffness, of_length, {-4, 1}}},
      {P::thole_polarization, {{1, 1}, {-1, 0}}},
      {P::water_polarization, {stiffness, stiffness, stiffness, of_length}},
      {P::restraint_bond, {of_length, of_length, of_length, stiffness}},
      {P::distance_restraint, {of_length, of_length, of_length, stiffness, none, none, none}},
      {P::dihedral_restraint, {none, none, of_energy}},
      {P::flat_bottomed_restraint, {none, of_length, stiffness}},
      {P::position_restraint, std::vector(3, stiffness)}};
  const auto convert = [&](InteractionList& list) {
    const auto found = dimensions.find(list.potential);
    const auto powers =
        found != dimensions.end() ? found->second : std::vector{none, of_energy, none};
    for (auto* values : {&list.parameters, &list.parameters_b}) {
      for (std::size_t at = 0; at < values->size(); ++at) {
        const Powers& power = powers[at % parameters_per_interaction(list.potential)];
        (*values)[at] *= std::pow(length, power[0]) * std::pow(energy, power[1]);
      }
    }
  };
  BondedTopology& topology = system.topology;
  for (MoleculeType& molecule : topology.molecule_types)
    std::for_each(molecule.lists.begin(), molecule.lists.end(), convert);
  std::for_each(topology.intermolecular.lists.begin(), topology.intermolecular.lists.end(),
                convert);
  topology.coulomb_constant *= length * energy;
  for (CorrectionMap& map : topology.correction_maps) {
    for (double& value : map.energies) value *= energy;
  }
  if (!topology.tabulated_functions.empty()) {
    for (double& x : topology.tabulated_functions[0].coordinates) x *= length;
    for (double& slope : topology.tabulated_functions[0].slopes) slope /= length;
  }
  const auto stretch = [&](Vector3& x) { x = {x[0] * length, x[1] * length, x[2] * length}; };
  std::for_each(system.positions.begin(), system.positions.end(), stretch);
  std::for_each(system.box.vectors.begin(), system.box.vectors.end(), stretch);
  for (Vector3& x : system.options.restraint_positions) stretch(x);
  return system;
}

BondedReference in_units(BondedReference results, double length, double energy) {
  const auto multiply = [](auto& vectors, double factor) {
    for (Vector3& v : vectors) v = {v[0] * factor, v[1] * factor, v[2] * factor};
  };
  multiply(results.forces, energy / length);
  multiply(results.shift_forces, energy / length);
  multiply(results.virial, energy);
  for (double& term : results.energies) term *= energy;
  results.dvdl *= energy;
  return results;
}

std::vector<Vector3> shifts_in(const BondedReference& results) {
  return {results.shift_forces.begin(), results.shift_forces.end()};
}

/// Each potential alone, since no other then hints at the units, and whole force fields.
std::vector<BondedSystem> systems_to_scale() {
  std::vector<BondedSystem> systems = {shipped_system("examples/inputs/peptide"), rare_system()};
  for (int potential = 0; potential < potential_count; ++potential)
    systems.push_back(one_term(P(potential)));
  const auto add_variant = [&](P potential, const std::vector<double>& parameters) {
    InteractionList& list =
        systems.emplace_back(one_term(potential)).topology.molecule_types[0].lists[0];
    list = {potential, list.atoms, parameters};
  };
  add_variant(P::pair_14, {0, 0, 2});
  add_variant(P::pair_14, {2, 0, 0});
  add_variant(P::harmonic_bond, {0, 3});
  add_variant(P::gromos_bond, {0, 3});
  return systems;
}

const std::vector<std::array<double, 2>> units = {{1e-10, 1e-10},  {1e-10, 1e10}, {1e10, 1e-10},
                                                  {1e10, 1e10},    {1e-4, 1},     {1e3, 1e-3},
                                                  {1e-9, 1.66e-21}};

TEST(BondedReference, TakesAnyUnits) {
  for (const BondedSystem& system : systems_to_scale()) {
    for (const auto& [length, energy] : units) {
      EXPECT_TRUE(agree(reference_of(in_units(system, length, energy)),
                        in_units(reference_of(system), length, energy), 1e-11));
    }
  }
}

template <class Kernel>
class BondedExtremes : public testing::Test {
 protected:
  static constexpr bool has_shifts = !std::is_same_v<Kernel, Domain>;

  template <class Real>
  static BondedReference evaluate(const BondedSystem& system, bool with_shifts = false) {
    return typename Kernel::template Runner<Real>(system, {with_shifts})
        .evaluate({{true, with_shifts}});
  }

  template <class Real>
  static void expect_results(const BondedSystem& system, const BondedReference& expected,
                             double tolerance, bool with_shifts = has_shifts) {
    const BondedReference got = evaluate<Real>(system, with_shifts);
    EXPECT_TRUE(agree(got, expected, tolerance));
    if (with_shifts) {
      EXPECT_LT(Tools::rms_error(shifts_in(got), shifts_in(expected)), tolerance);
    }
    typename Kernel::template Runner<Real> forces_only(system);
    EXPECT_LT(Tools::rms_error(forces_only.evaluate({}).forces, expected.forces), tolerance);
  }
};
using Plans = testing::Types<Fused, CpuKernelWithAllClusters, GpuKernel, GpuKernelWithAllClusters,
                             Direct, DirectGpuKernel, Domain>;
TYPED_TEST_SUITE(BondedExtremes, Plans, );

TYPED_TEST(BondedExtremes, TakesAnyUnits) {
  int index = 0;
  for (const BondedSystem& system : systems_to_scale()) {
    const BondedReference unscaled = reference_of(system);
    for (const auto& [length, energy] : units) {
      SCOPED_TRACE(testing::Message()
                   << "system " << index << ", units " << length << ' ' << energy);
      const BondedSystem scaled = in_units(system, length, energy);
      this->template expect_results<double>(scaled, in_units(unscaled, length, energy), 1e-10);
      this->template expect_results<float>(scaled, in_units(unscaled, length, energy), 3e-4);
    }
    ++index;
  }
}

TYPED_TEST(BondedExtremes, EveryDistanceTakesItsNearestImage) {
  Random random(1);
  MoleculeType chain{"chain", 4};
  chain.add(P::harmonic_bond, {0, 1}, {0, 2});
  chain.add(P::harmonic_link, {2, 3}, {0, 2});
  chain.add(P::urey_bradley, {0, 1, 2}, {0, 0, 0, 2});
  chain.add(P::ryckaert_bellemans, {0, 1, 2, 3}, {0, 0, 0, 0, 0, 0});
  chain.add(P::harmonic_angle, {1, 2, 3}, {0, 0});
  chain.add(P::pair_14, {0, 3}, {0, 0, 1});
  chain.add(P::position_restraint, {1}, {2, 2, 2});
  for (int round = 0; round < 100; ++round) {
    SCOPED_TRACE(round);
    BondedSystem system = system_of(chain, {}, random_tilted_box(random));
    const double step = random.real(0.1, 2);
    for (Vector3 x = {}; system.positions.size() < 4; system.positions.push_back(x)) {
      for (double& coordinate : x) coordinate += random.real(-step, step);
    }
    system.options.restraint_positions.assign(4, system.positions[3]);
    const auto distance = [&](int a, int b) {
      const auto& x = system.positions;
      return length_of(nearest_by_brute_force(
          system.box, {x[a][0] - x[b][0], x[a][1] - x[b][1], x[a][2] - x[b][2]}));
    };
    const BondedReference expected = reference_of(system);
    EXPECT_NEAR(std::sqrt(expected.energy(Term::bond)), distance(0, 1), 1e-12);
    EXPECT_NEAR(std::sqrt(expected.energy(Term::harmonic_link)), distance(2, 3), 1e-12);
    EXPECT_NEAR(std::sqrt(expected.energy(Term::urey_bradley)), distance(0, 2), 1e-12);
    EXPECT_NEAR(std::sqrt(expected.energy(Term::position_restraint)), distance(1, 3), 1e-12);
    EXPECT_NEAR(1.5 / expected.energy(Term::coulomb_14), distance(0, 3), 1e-12);
    this->template expect_results<double>(system, expected, 1e-10, false);
    this->template expect_results<float>(system, expected, 3e-4, false);
  }
}

TYPED_TEST(BondedExtremes, AnImageThatRoundingMissesHasItsShiftForce) {
  MoleculeType spring{"spring", 2};
  spring.add(P::harmonic_bond, {0, 1}, {0, 1});
  const BondedSystem system = system_of(spring, {{1.9, 1.9, 0.9}, {0, 0, 0}},
                                        Box::triclinic({{{4, 0, 0}, {0, 4, 0}, {2, 2, 2}}}));
  const BondedReference expected = reference_of(system);
  EXPECT_THAT(expected.shift_forces[shift_index(0, 0, -1)],
              testing::Pointwise(testing::DoubleNear(1e-12), {0.1, 0.1, 1.1}));
  this->template expect_results<double>(system, expected, 1e-12);
}

/// Positions as float holds them.
BondedSystem moved(BondedSystem system, const std::function<Vector3()>& shift) {
  for (Vector3& x : system.positions) {
    const Vector3 by = shift();
    for (int c = 0; c < 3; ++c) x[c] = Tools::rounded_to_float(x[c] + by[c]);
  }
  return system;
}

TYPED_TEST(BondedExtremes, FloatGivesWhatItsPositionsHoldInALargeBoxOrManyBoxesAway) {
  BondedSystem peptide = shipped_system("examples/inputs/peptide");
  Random random(1);
  const BondedSystem unwrapped = moved(peptide, [&] {
    const double count = random.integer(-200, 200);
    const Vector3& c = peptide.box.vectors[2];
    return Vector3{count * c[0], count * c[1], count * c[2]};
  });
  this->template expect_results<float>(unwrapped, reference_of(unwrapped), 3e-5, false);

  BondedSystem large = Tools::replicate(peptide, {2, 1, 1});  // which makes its molecules whole
  large.box = Box::rectangular(1000, 1000, 1000);
  large = moved(large, [] { return Vector3{990, 990, 990}; });
  this->template expect_results<float>(large, reference_of(large), 3e-5, false);
}

TYPED_TEST(BondedExtremes, PositionsThatFloatCannotHoldAreAFault) {
  for (BondedSystem system : systems_to_scale()) {
    if (!system.box.periodic[0]) system.box = Box::rectangular(8, 8, 8);
    for (const double offset : {1e6, -1e12}) {
      const BondedSystem far = moved(system, [&] { return Vector3{0, offset, 0}; });
      EXPECT_THAT(error_of([&] { this->template evaluate<float>(far); }),
                  HasSubstr("from the origin"));
    }
  }
  BondedSystem open = moved(one_term(P::ryckaert_bellemans), [] { return Vector3{1e6, 0, 0}; });
  EXPECT_THAT(error_of([&] { this->template evaluate<float>(open); }), HasSubstr("atom in row "));
  this->template expect_results<double>(open, reference_of(open), 1e-10);
}

TYPED_TEST(BondedExtremes, ASpringOfNoLengthIsNotTakenForRounding) {
  if (std::is_same_v<TypeParam, CpuKernelWithAllClusters> ||
      std::is_same_v<TypeParam, GpuKernelWithAllClusters>)
    GTEST_SKIP() << "no plan makes a cluster of a lone spring";
  MoleculeType drude{"drude", 2};
  drude.add(P::harmonic_bond, {0, 1}, {0, 2});
  const BondedSystem system =
      system_of(drude, {{50, 50, 1e-6}, {50, 50, 0}}, Box::rectangular(60, 60, 60));
  EXPECT_NEAR(this->template evaluate<float>(system).total_energy(), 1e-12, 1e-17);
}

TYPED_TEST(BondedExtremes, AFaultSurfacesInALoopThatNeverChecksAndOutlastsARebuild) {
  MoleculeType chain{"chain", 2};
  chain.add(P::fene_bond, {0, 1}, {1.5, 30});
  const BondedSystem system = system_of(chain, {{0, 0, 0}, {2, 0, 0}});
  typename TypeParam::template Runner<float> runner(system);
  const auto step = [&] { runner.time_forces({}); };  // which waits, as a program does now and then
  step();
  EXPECT_THAT(error_of(step), HasSubstr("FENE bond of the atoms in rows 0 and 1"));
  step();
  runner.time_rebuild();
  EXPECT_THAT(error_of(step), HasSubstr("FENE"));
  EXPECT_EQ(error_of(step), "(nothing was thrown)");
}

}  // namespace
}  // namespace Sundog::Test
