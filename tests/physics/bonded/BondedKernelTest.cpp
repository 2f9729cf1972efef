#include <impl/Sundog_BondedEngine.hpp>
#include <impl/Sundog_BondedTeamKernel.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/BondedRunner.hpp>
#include <support/Views.hpp>

#include <cmath>

namespace Sundog::Test {
namespace {

template <class Real>
struct GpuShapeOnHost : Impl::BondedEngine<HostExec, Real, Impl::BondedTeamShape<HostExec, Real>> {
  GpuShapeOnHost(const HostExec& exec, const BondedTopology& topology) {
    this->rebuild(exec, topology);
  }
};

struct DefaultBackEnd {
  template <class Real>
  using Runner = Tools::BondedRunner<Real>;
};

struct EmulatedGpu {
  template <class Real>
  using Runner = Tools::BondedRunner<Real, HostExec, GpuShapeOnHost<Real>>;
};

template <class Shape>
class BondedKernel : public testing::Test {
 protected:
  template <class Real = double>
  static BondedReference evaluate(const BondedSystem& system,
                                  const BondedOutputs& outputs = {true}) {
    return typename Shape::template Runner<Real>(system).evaluate(outputs);
  }
};
using Shapes = testing::Types<DefaultBackEnd, EmulatedGpu>;
TYPED_TEST_SUITE(BondedKernel, Shapes, );

TYPED_TEST(BondedKernel, MatchesGromacs) {
  for (const std::string folder : {"examples/inputs/peptide", "tests/physics/bonded/sampler"}) {
    const BondedSystem system = shipped_system(folder);
    Tools::ExpectedBonded gromacs = Tools::read_expected(source_path(folder + "/reference.txt"));
    gromacs.forces =
        Tools::read_forces(source_path(folder + "/forces.txt"), system.positions.size());
    EXPECT_EQ(Tools::counts_of(system.topology), gromacs.counts);
    EXPECT_TRUE(agree(reference_of(system), gromacs, 1e-6)) << folder;
    EXPECT_TRUE(agree(this->evaluate(system), gromacs, 1e-6)) << folder;
    EXPECT_TRUE(agree(this->template evaluate<float>(system), gromacs, 3e-4)) << folder;
  }
}

TYPED_TEST(BondedKernel, MatchesTheReferenceOnRandomGraphs) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    const BondedSystem system = random_system(seed, seed % 3 == 0 ? 400 : 20);
    const BondedReference expected = reference_of(system);
    EXPECT_TRUE(agree(this->evaluate(system), expected, 1e-10)) << "seed " << seed;
    EXPECT_LT(Tools::rms_error(this->evaluate(system, {false}).forces, expected.forces), 1e-10)
        << "seed " << seed;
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
  line.add(Potential::harmonic_angle, {4, 0, 1}, {2, 5});             // a first arm of no length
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

TYPED_TEST(BondedKernel, ANanPositionShowsInTheResults) {
  BondedSystem system = shipped_system("examples/inputs/peptide");
  system.positions[40][1] = NAN;
  const BondedReference got = this->evaluate(system);
  EXPECT_TRUE(std::isnan(got.forces[40][1]));
  EXPECT_TRUE(std::isnan(got.total_energy()));
}

TYPED_TEST(BondedKernel, AtomsWithoutInteractionsGetNothing) {
  for (const int atoms : {0, 3}) {
    const BondedReference got =
        this->evaluate(system_of({"ions", atoms, {}}, std::vector<Vector3>(atoms)));
    EXPECT_EQ(got.total_energy(), 0);
    EXPECT_EQ(got.forces, std::vector<Vector3>(atoms));
  }
}

TEST(BondedReference, ForcesAndVirialAreTheSlopesOfTheEnergy) {
  constexpr double step = 1e-6;
  for (int potential = 0; potential <= int(Potential::pair_14); ++potential) {
    Random random(potential);
    MoleculeType molecule{"one term", 4, {}};
    std::vector<int> atoms = {2, 0, 3, 1};
    atoms.resize(atoms_per_interaction(Potential(potential)));
    add_random_term(molecule, Potential(potential), atoms, random);
    const BondedSystem system =
        system_of(molecule, {{0, 0.1, 0}, {1.2, 1.1, 0.9}, {-0.6, 0.8, 0.2}, {1, 0, -0.2}});
    const auto slope = [&](const std::function<void(BondedSystem&, double)>& move) {
      BondedSystem ahead = system;
      BondedSystem behind = system;
      move(ahead, step);
      move(behind, -step);
      return (reference_of(ahead).total_energy() - reference_of(behind).total_energy()) /
             (2 * step);
    };
    const BondedReference got = reference_of(system);
    for (int i = 0; i < 12; ++i) {
      EXPECT_NEAR(got.forces[i / 3][i % 3],
                  -slope([&](BondedSystem& s, double h) { s.positions[i / 3][i % 3] += h; }), 1e-6);
    }
    for (int i = 0; i < 9; ++i) {
      const auto strain = [&](BondedSystem& s, double h) {
        for (Vector3& x : s.positions) x[i % 3] += h * x[i / 3];
      };
      EXPECT_NEAR(got.virial[i / 3][i % 3], 0.5 * slope(strain), 1e-6) << "potential " << potential;
    }
  }
}

}  // namespace
}  // namespace Sundog::Test
