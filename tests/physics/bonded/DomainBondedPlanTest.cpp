// The ranks here are simulated, one after the other. tests/dynamics has real ones.

#include <physics/bonded/AllKernels.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

namespace Sundog::Test {
namespace {

using Cell = std::array<int, 3>;

/// A rank's rows, with all positions that the system gives them.
template <class Space>
struct Rows {
  template <class Data>
  using View = Kokkos::View<Data, Kokkos::LayoutRight, typename Space::memory_space>;

  std::vector<std::int64_t> atoms;
  std::int64_t home_count;
  View<std::int64_t*> ids{"ids", atoms.size()};
  View<int* [3]> offsets { "offsets", atoms.size() };
  View<double*[3]> x { "x", atoms.size() }, restraints{"restraints", atoms.size()};
  View<double* [3]> f { "f", atoms.size() };

  Rows(const BondedSystem& system, std::vector<std::int64_t> all, std::int64_t at_home)
      : atoms(std::move(all)), home_count(at_home) {
    Kokkos::deep_copy(ids,
                      Kokkos::View<std::int64_t*, Kokkos::HostSpace>(atoms.data(), atoms.size()));
    fill(x, system.positions);
    fill(restraints, system.options.restraint_positions);
  }

  template <class Table, class Point>
  void fill(const Table& table, const std::vector<Point>& by_atom) const {
    const auto mirror = Kokkos::create_mirror_view(table);
    for (std::size_t row = 0; row < atoms.size() && !by_atom.empty(); ++row) {
      for (int c = 0; c < 3; ++c) mirror(row, c) = by_atom[atoms[row] % by_atom.size()][c];
    }
    Kokkos::deep_copy(table, mirror);
  }

  DomainAtoms of_full_shell() const {
    return {ids, home_count, std::int64_t(atoms.size()) - home_count};
  }

  DomainAtoms of_eighth_shell() const {
    return {ids, home_count, std::int64_t(atoms.size()) - home_count, offsets};
  }

  void add_forces_to(std::vector<Vector3>& forces) const {
    const auto own = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), f);
    for (std::size_t row = 0; row < atoms.size(); ++row) {
      for (int c = 0; c < 3; ++c) forces[atoms[row] % forces.size()][c] += own(row, c);
    }
  }
};

std::vector<std::int64_t> ids_from(std::int64_t first, std::size_t count) {
  std::vector<std::int64_t> ids(count);
  std::iota(ids.begin(), ids.end(), first);
  return ids;
}

/// The atoms of one cell in random order, and then those whose offsets the shell allows, some
/// twice.
template <class Space>
Rows<Space> rows_of(const BondedSystem& system, const std::vector<Cell>& owners, const Cell& cell,
                    bool eighth_shell, Random& random) {
  std::vector<Cell> offsets = owners;
  std::vector<std::int64_t> home;
  std::vector<std::int64_t> ghosts;
  for (std::size_t atom = 0; atom < owners.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis) offsets[atom][axis] -= cell[axis];
    if (eighth_shell && *std::min_element(offsets[atom].begin(), offsets[atom].end()) < 0) continue;
    (owners[atom] == cell ? home : ghosts).push_back(std::int64_t(atom));
    if ((!eighth_shell || owners[atom] != cell) && random.chance(0.1))
      ghosts.push_back(std::int64_t(atom));
  }
  std::mt19937 engine(random.integer(0, 1000));
  std::shuffle(home.begin(), home.end(), engine);
  std::shuffle(ghosts.begin(), ghosts.end(), engine);
  const auto home_count = std::int64_t(home.size());
  home.insert(home.end(), ghosts.begin(), ghosts.end());
  Rows<Space> rows(system, home, home_count);
  rows.fill(rows.offsets, offsets);
  return rows;
}

struct PublicPlan : DomainBondedPlan<double> {
  using Space = Exec;
  using DomainBondedPlan::DomainBondedPlan;
};

template <bool OnGpuKernel>
using AllClustersOnHost = PlanOnHost<DomainBondedPlan, double, OnGpuKernel, ClusterUse::always>;

template <class Plan>
class DomainKernel : public testing::Test {
 protected:
  using Space = typename Plan::Space;

  /// One plan is bound to each of eight ranks in turn. Runs of atoms share a random owner.
  static void expect_ranks_to_add_up(const BondedSystem& system, bool eighth_shell, unsigned seed) {
    Random random(seed);
    const double chance_of_a_cut = random.chance(0.5) ? 0.02 : 0.7;
    std::vector<Cell> owners(system.positions.size());
    for (std::size_t atom = 1; atom < owners.size(); ++atom) {
      owners[atom] = owners[atom - 1];
      if (random.chance(chance_of_a_cut)) owners[atom][random.integer(0, 2)] ^= 1;
    }
    const Space exec;
    Plan plan(exec, system.topology);
    BondedReference sum = {{}, std::vector<Vector3>(owners.size())};
    std::int64_t interactions = 0;
    std::vector<Rows<Space>> ranks;
    for (int rank = 0; rank < 8; ++rank) {
      const Cell cell = {rank & 1, rank >> 1 & 1, rank >> 2};
      ranks.push_back(rows_of<Space>(system, owners, cell, eighth_shell, random));
    }
    const auto bind = [&](const Rows<Space>& rows) {
      plan.bind(exec, eighth_shell ? rows.of_eighth_shell() : rows.of_full_shell());
    };
    // An eighth shell needs the check. A first round adds up what the ranks give to its sum.
    struct Noted {};
    std::vector<double> totals;
    const auto note = [&](double* values, int count) {
      totals.resize(count);
      std::transform(values, values + count, totals.begin(), totals.begin(), std::plus<>());
      throw Noted();
    };
    const auto replay = [&](double* values, int count) {
      std::copy_n(totals.begin(), count, values);
    };
    for (int rank = 0; eighth_shell && rank < 8; ++rank) {
      bind(ranks[rank]);
      EXPECT_THROW(plan.check_complete(exec, ranks[rank].x, system.box, {rank, 8, note}), Noted);
    }
    for (const Rows<Space>& rows : ranks) {
      bind(rows);
      if (eighth_shell) plan.check_complete(exec, rows.x, system.box, {0, 8, replay});
      interactions += plan.interaction_count();
      plan.add_forces(exec, rows.x, system.box, rows.f,
                      {true, false, system.options.lambda, rows.restraints});
      const BondedResults own = plan.results(exec);
      rows.add_forces_to(sum.forces);
      for (int term = 0; term < term_count; ++term) sum.energies[term] += own.energies[term];
      for (int i = 0; i < 9; ++i) sum.virial[i / 3][i % 3] += own.virial[i / 3][i % 3];
      sum.dvdl += own.dvdl;
    }
    EXPECT_EQ(interactions, system.topology.interaction_count()) << "seed " << seed;
    EXPECT_TRUE(agree(sum, reference_of(system), 1e-8)) << "seed " << seed;
  }
};
using Plans = testing::Types<PublicPlan, AllClustersOnHost<false>, AllClustersOnHost<true>>;
TYPED_TEST_SUITE(DomainKernel, Plans, );

TYPED_TEST(DomainKernel, RanksAddUpToTheReferenceInBothShells) {
  const BondedSystem peptides =
      Tools::replicate(shipped_system("examples/inputs/peptide"), {4, 4, 3});
  for (const bool eighth_shell : {false, true}) {
    this->expect_ranks_to_add_up(peptides, eighth_shell, 1);
    this->expect_ranks_to_add_up(rare_system(), eighth_shell, 2);
    for (int seed = 0; seed < fuzz_rounds(8); ++seed) {
      const Mix mix = seed % 2 == 0 ? Mix::common : Mix::everything;
      this->expect_ranks_to_add_up(random_system(seed, 200, mix), eighth_shell, seed);
    }
  }
}

TYPED_TEST(DomainKernel, ADistanceRestraintMaySpanAllRanks) {
  Random random(5);
  MoleculeType molecule{"restrained", 90};
  std::vector<int> atoms(BondedTopology::max_restraint_atoms);
  for (const int first : {0, 26, 13}) {
    std::iota(atoms.begin(), atoms.end(), first);
    add_distance_restraint(molecule, atoms, {0.1, 0.2, 0.5, 4, 0, 0, 1});
  }
  BondedSystem system = {{{molecule}, {{0, 2}}}, std::vector<Vector3>(180), {}};
  for (Vector3& x : system.positions) x = {random.real(0, 9), random.real(0, 9), random.real(0, 9)};
  for (const bool eighth_shell : {false, true})
    this->expect_ranks_to_add_up(system, eighth_shell, 6);
}

TYPED_TEST(DomainKernel, TakesAnAtomWithAThousandBonds) {
  Random random(3);
  MoleculeType star{"star", 1001};
  std::vector<Vector3> positions = {{}};
  for (int atom = 1; atom <= 1000; ++atom) {
    add_random_term(star, Potential::harmonic_bond, {0, atom}, random);
    if (atom > 1) add_random_term(star, Potential::harmonic_angle, {atom - 1, 0, atom}, random);
    positions.push_back({random.real(1, 2), random.real(-2, 2), random.real(-2, 2)});
  }
  for (const bool eighth_shell : {false, true})
    this->expect_ranks_to_add_up(system_of(star, positions), eighth_shell, 4);
}

class DomainPlan : public testing::Test {
 protected:
  Exec exec;
  BondedSystem system = shipped_system("examples/inputs/peptide");
  std::size_t atom_count = system.positions.size();
  Rows<Exec> whole{system, ids_from(0, atom_count), std::int64_t(atom_count)};
  DomainBondedPlan<double> plan{exec, system.topology};
};

TEST_F(DomainPlan, HoldsOnlyTheTypesOfATrillionAtoms) {
  BondedTopology huge = system.topology;
  const std::int64_t copies = 10'000'000'000;
  ASSERT_EQ(huge.molecules.size(), 1U);
  huge.molecules[0].count = copies;
  plan.rebuild(exec, huge);
  const Rows<Exec> last(system, ids_from((copies - 1) * whole.home_count, atom_count),
                        whole.home_count);
  plan.bind(exec, last.of_full_shell());
  plan.add_forces(exec, last.x, system.box, last.f, {true});
  BondedReference got = {plan.results(exec), std::vector<Vector3>(atom_count)};
  last.add_forces_to(got.forces);
  EXPECT_TRUE(agree(got, reference_of(system), 1e-10));
}

TEST_F(DomainPlan, TheFirstHalfReadsNoGhost) {
  BondedSystem two = Tools::replicate(system, {2, 1, 1});
  const std::int64_t home_count = whole.home_count * 3 / 2;
  const Rows<Exec> rows(two, ids_from(0, 2 * atom_count), home_count);
  plan.rebuild(exec, two.topology);
  plan.bind(exec, rows.of_full_shell());
  plan.add_forces(exec, rows.x, two.box, rows.f);
  std::vector<Vector3> at_once(2 * atom_count);
  rows.add_forces_to(at_once);

  std::vector<Vector3> stale = two.positions;
  std::fill(stale.begin() + home_count, stale.end(),
            Vector3{std::numeric_limits<double>::quiet_NaN()});
  Kokkos::deep_copy(rows.f, 0.0);
  rows.fill(rows.x, stale);
  plan.start_forces(exec, rows.x, two.box, rows.f);
  std::vector<Vector3> first_half(2 * atom_count);
  rows.add_forces_to(first_half);
  EXPECT_NEAR(first_half[0][0], at_once[0][0], 1e-9);
  EXPECT_THAT(error_of([&] { plan.bind(exec, rows.of_full_shell()); }), HasSubstr("between"));
  rows.fill(rows.x, two.positions);
  plan.finish_forces(exec);
  std::vector<Vector3> in_halves(2 * atom_count);
  rows.add_forces_to(in_halves);
  EXPECT_LT(Tools::rms_error(in_halves, at_once), 1e-14);
}

TEST_F(DomainPlan, AWarmPlanAllocatesNothingToBindOrToCompute) {
  const auto step = [&] {
    plan.bind(exec, whole.of_full_shell());
    plan.check_complete(exec, whole.x, system.box, {});
    plan.add_forces(exec, whole.x, system.box, whole.f, {true});
  };
  EXPECT_THAT(events_during(step).allocations, testing::Not(testing::IsEmpty()));
  const KokkosEvents events = events_during(step);
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.device_wide_fences, testing::IsEmpty());
}

TEST_F(DomainPlan, BadAtomsAreNamedAndLeaveThePlanUnbound) {
  const auto error_with = [&](const std::vector<int>& ids, int home_count, int ghost_count) {
    plan.bind(exec, whole.of_full_shell());
    const auto view = to_device(ids);
    std::string error = error_of([&] { plan.bind(exec, {view, home_count, ghost_count}); });
    EXPECT_THAT(error_of([&] { plan.add_forces(exec, whole.x, system.box, whole.f); }),
                HasSubstr("not bound"));
    return error;
  };
  EXPECT_THAT(error_with({0, 162}, 1, 1), HasSubstr("row 1 has id 162, which is outside [0, 162)"));
  EXPECT_THAT(error_with({-1}, 1, 0), HasSubstr("id -1"));
  EXPECT_THAT(error_with({5, 7, 5}, 3, 0), HasSubstr("id 5, and so has another home atom"));
  EXPECT_THAT(error_with({1, 2}, 2, 1), HasSubstr("must be 3 or more integers"));
  EXPECT_THAT(error_with({1, 2}, -2, 1), HasSubstr("-2 home atoms"));
  Kokkos::deep_copy(whole.offsets, -1);
  EXPECT_THAT(error_of([&] {
                plan.bind(exec, {whole.ids, 1, 1, whole.offsets});
              }),
              HasSubstr("negative cell offset"));
}

/// One bond between two ranks, neither of which calls check_complete.
class UncheckedDomain : public testing::Test {
 protected:
  static BondedSystem spring() {
    MoleculeType molecule{"spring", 2};
    molecule.add(Potential::harmonic_bond, {0, 1}, {1, 4});
    return system_of(molecule, {{0, 0, 0}, {2, 0, 0}});
  }

  /// What the rank with these atoms throws. The first is at home, and the other in the next cell.
  std::string error_with(const std::vector<std::int64_t>& atoms, bool eighth_shell) {
    const Rows<Exec> rows(system, atoms, 1);
    Kokkos::deep_copy(rows.offsets, 1);
    plan.bind(exec, eighth_shell ? rows.of_eighth_shell() : rows.of_full_shell());
    std::string error = error_of([&] { plan.add_forces(exec, rows.x, system.box, rows.f); });
    const std::string in_halves = error_of([&] {
      plan.start_forces(exec, rows.x, system.box, rows.f);
      plan.finish_forces(exec);
    });
    EXPECT_EQ(error.substr(error.find(' ')), in_halves.substr(in_halves.find(' ')));
    return error;
  }

  Exec exec;
  BondedSystem system = spring();
  DomainBondedPlan<double> plan{exec, system.topology};
};

TEST_F(UncheckedDomain, ABondBeyondTheHaloThrowsWhereItsAnchorIs) {
  EXPECT_THAT(error_with({0}, false), HasSubstr("atoms 0 1 are computed on no rank"));
  EXPECT_THAT(error_with({0}, true), HasSubstr("check_complete must pass"));
  EXPECT_THAT(error_with({0, 1}, false), HasSubstr("nothing was thrown"));
}

TEST_F(UncheckedDomain, AnEighthShellAroundTheBoxThrowsWhereTheBondWouldBeDoubled) {
  EXPECT_THAT(error_with({0, 1}, true), HasSubstr("nothing was thrown"));
  EXPECT_THAT(error_with({1, 0}, true), HasSubstr("atoms 0 1 span several ranks"));
}

TEST_F(DomainPlan, TheCheckMissesNoAtom) {
  plan.bind(exec, {whole.ids, 161, 1});
  EXPECT_THAT(error_of([&] { plan.check_complete(exec, whole.x, system.box, {}); }),
              HasSubstr("161 home atoms"));
}

}  // namespace
}  // namespace Sundog::Test
