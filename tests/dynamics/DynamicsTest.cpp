// The migration, the halo and the bonded plan together, under every transport.

#include <comm/HaloFixture.hpp>
#include <harness/DomainRunner.hpp>
#include <harness/VerletRunner.hpp>
#include <physics/bonded/RandomSystems.hpp>

#include <cmath>

namespace Sundog::Test {
namespace {

class Dynamics : public HaloFixture {
 protected:
  /// A chain along x with `atoms_per_rank` atoms in each cell, and a halo of this width.
  struct Chain {
    static constexpr int atoms_per_rank = 4;

    ParticleDomain domain;
    BondedTopology topology;
    Kokkos::View<double*> x;
    Kokkos::View<int*> ids;
  };

  Chain chain() const {
    const int count = size * Chain::atoms_per_rank;
    MoleculeType molecule{"chain", count};
    for (int atom = 1; atom < count; ++atom)
      molecule.add(Potential::harmonic_bond, {atom - 1, atom}, {1, 1});
    std::vector<double> x(3 * 4 * Chain::atoms_per_rank, 0.5);
    std::vector<int> ids(x.size() / 3);
    for (int row = 0; row < Chain::atoms_per_rank; ++row) {
      ids[row] = rank * Chain::atoms_per_rank + row;
      x[3 * row] += ids[row];
    }
    if (rank == 1) x[0] += 0.25;  // stretches the bond from atom 3 to atom 4
    Box box = Box::rectangular(count, 9, 9);
    box.periodic = {false, false, false};
    return {{box, {size, 1, 1}}, {{molecule}, {{0, 1}}}, to_device(x), to_device(ids)};
  }

  void bind_and_check(const Chain& chain) const {
    ParticleHalo<> halo(exec, context, chain.domain, table(chain.x, 3), Chain::atoms_per_rank,
                        options<ParticleHaloOptions>());
    halo.forward(exec, {chain.ids});
    DomainAtoms atoms = {chain.ids, Chain::atoms_per_rank, halo.ghost_count()};
    if (chain.domain.shell == Shell::eighth) atoms.cell_offsets = halo.cell_offsets();
    DomainBondedPlan<double> plan(exec, chain.topology);
    plan.bind(exec, atoms);
    plan.check_complete(exec, table(chain.x, 3), chain.domain.box,
                        {rank, size, Tools::sum_over_world});
  }
};
SUNDOG_TEST_IN_ALL_WAYS(Dynamics);

TEST_P(Dynamics, ASplitSystemMatchesTheReference) {
  const BondedSystem peptides =
      Tools::replicate(shipped_system("examples/inputs/peptide"), {2, 3, 2});
  for (const BondedSystem& system :
       {peptides, rare_system(), random_system(5, 60), system_of_run("terms/mixed"),
        system_of_run("sites/plain"), system_of_run("hydrogens/h-bonds")}) {
    Tools::DomainRunner<double> runner(context, system, {}, options());
    EXPECT_TRUE(agree(runner.evaluate(), reference_of(system), 1e-8));
    std::int64_t interactions = 0;
    for (const Tools::RankShare& share : runner.shares()) interactions += share.interactions;
    EXPECT_EQ(interactions, system.topology.interaction_count());
  }
}

TEST_P(Dynamics, ABondBeyondTheHaloIsNamedWithTheCutoffThatItNeeds) {
  if (size == 1) GTEST_SKIP() << "one rank has no ghosts";
  for (const Shell shell : {Shell::full, Shell::eighth}) {
    Chain narrow = chain();
    narrow.domain.shell = shell;
    narrow.domain.cutoff = 0.1;
    try {
      bind_and_check(narrow);
      ADD_FAILURE() << "nothing was thrown";
    } catch (const LostInteractions& lost) {
      EXPECT_THAT(lost.atoms, testing::UnorderedElementsAre(3, 4));
      EXPECT_DOUBLE_EQ(lost.cutoff, 1.25);
      EXPECT_THAT(lost.what(), AllOf(HasSubstr("computed on no rank"), HasSubstr("1.25")));
    }
    narrow.domain.cutoff = 1.251;
    EXPECT_NO_THROW(bind_and_check(narrow));
  }
}

TEST_P(Dynamics, AnAtomAtHomeTwiceIsFound) {
  if (size == 1) GTEST_SKIP() << "bind refuses it on one rank";
  Chain doubled = chain();
  doubled.domain.cutoff = 1.5;
  if (rank == 1) Kokkos::deep_copy(Kokkos::subview(doubled.ids, 2), 0);
  EXPECT_THAT(error_of([&] { bind_and_check(doubled); }), HasSubstr("at home on two ranks"));
}

TEST_P(Dynamics, OneRanksBadArgumentThrowsOnAll) {
  const Chain own = chain();
  DomainBondedPlan<double> plan(exec, own.topology);
  plan.bind(exec, {own.ids, Chain::atoms_per_rank});
  const Field positions = table(own.x, rank == 0 ? 2 : 3);
  EXPECT_THAT(error_of([&] {
                plan.check_complete(exec, positions, {}, {rank, size, Tools::sum_over_world});
              }),
              HasSubstr(rank == 0 ? "x 3 of float or double" : "another rank"));
}

/// Velocity Verlet's error here is 1% of the kinetic energy on any number of ranks, and one lost
/// bond would add more. CI takes few steps; set SUNDOG_FUZZ_ROUNDS for 10,000.
TEST_P(Dynamics, EnergyAndAtomsAreConserved) {
  const BondedSystem system = shipped_system("examples/inputs/peptide");
  const double wind = 10;  // the molecule crosses a face every few hundred steps
  Tools::VerletRunner simulation(context, system, options(), wind);
  const double start = simulation.energies().total();
  const double thermal_energy = 1.5 * 2.494 * double(system.positions.size());
  const int steps = fuzz_rounds(400);
  for (int step = 1; step <= steps; ++step) {
    simulation.step();
    if (step % 100 != 0) continue;
    EXPECT_NEAR(simulation.energies().total(), start, 0.01 * thermal_energy) << "step " << step;
  }
  std::vector<double> times_held(system.positions.size());
  for (const std::int64_t id : simulation.home_ids()) ++times_held[id];
  Tools::sum_over_world(times_held.data(), int(times_held.size()));
  EXPECT_THAT(times_held, testing::Each(1));
  EXPECT_GT(sum_over_ranks(simulation.crossings()), 0);
}

}  // namespace
}  // namespace Sundog::Test
