// The ranks here are simulated, one after the other. tests/dynamics has real ones.

#include <Sundog_VirtualSitePlan.hpp>
#include <harness/BondedRunner.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/Views.hpp>

#include <numeric>

namespace Sundog::Test {
namespace {

using C = SiteConstruction;

/// Four atoms, a site of each construction on them, and then one of each on any earlier atoms.
/// Springs of no length tie every site to an atom.
MoleculeType molecule_with_sites(Random& random, double length) {
  constexpr int constructions = int(C::weighted) + 1;
  MoleculeType molecule{"sites", 4 + 2 * constructions};
  for (int s = 4; s < molecule.atom_count; ++s) {
    VirtualSite site = {s, C((s - 4) % constructions)};
    const auto [atoms, parameters] = site.construction == C::weighted
                                         ? Impl::SiteShape{4, 4}
                                         : Impl::shape_of(site.construction);
    for (int a = 0; a < atoms; ++a) site.atoms.push_back((s + a) % 4);
    if (s >= 4 + constructions) site.atoms.back() = random.integer(std::max(6, s - 4), s - 1);
    for (int p = 0; p < parameters; ++p) site.parameters.push_back(random.real(0.2, 0.9));
    if (site.construction == C::three_out) site.parameters.back() /= length;
    for (const C with_length : {C::two_fd, C::three_fd, C::three_fad, C::four_fd, C::four_fdn}) {
      if (site.construction == with_length) site.parameters.back() *= length;
    }
    molecule.virtual_sites.insert(molecule.virtual_sites.begin(), site);
    molecule.add(Potential::harmonic_link, {s, (s + 2) % 4},
                 {0, random.real(1, 9) / length / length});
  }
  return molecule;
}

/// Molecules across the faces of a tilted box, with ions between them.
BondedSystem system_with_sites(unsigned seed, int molecules = 3, double length = 1) {
  Random random(seed);
  const double edge = 9 * length;
  BondedSystem system = {
      {{molecule_with_sites(random, length), {"ion", 1}}, {{1, 2}, {0, molecules}, {1, 1}, {0, 1}}},
      {},
      Box::triclinic({{{edge, 0, 0}, {edge / 3, edge, 0}, {-edge / 4, edge / 5, edge}}})};
  const Vector3 corners[] = {{0, 0, 0}, {1, 0, 0.2}, {0.1, 1, 0}, {0.3, 0.2, 1}};
  Impl::for_each_molecule(system.topology, [&](int type, int /*first_atom*/) {
    for (int atom = 0; atom < system.topology.molecule_types[type].atom_count; ++atom) {
      const int axis = random.integer(0, 2);
      const int image = random.integer(0, 1);
      Vector3& x = system.positions.emplace_back();
      for (int c = 0; c < 3; ++c)
        x[c] = length * (corners[atom % 4][c] + random.real(-0.1, 0.1)) +
               image * system.box.vectors[axis][c];
    }
  });
  return system;
}

using Table = Kokkos::View<double* [3], Kokkos::LayoutLeft>;

Table table_of(const std::vector<Vector3>& points, const std::vector<int>& atoms) {
  Table table("table", atoms.size());
  const auto mirror = Kokkos::create_mirror_view(table);
  for (std::size_t i = 0; i < 3 * atoms.size(); ++i)
    mirror(i / 3, i % 3) = points[atoms[i / 3]][i % 3];
  Kokkos::deep_copy(table, mirror);
  return table;
}

std::vector<Vector3> points_of(const Table& table) {
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), table);
  std::vector<Vector3> points(table.extent(0));
  for (std::size_t row = 0; row < points.size(); ++row)
    points[row] = {mirror(row, 0), mirror(row, 1), mirror(row, 2)};
  return points;
}

double distance(const Vector3& a, const Vector3& b, const Box& box = {}) {
  const Vector3 d = box.nearest_image({a[0] - b[0], a[1] - b[1], a[2] - b[2]});
  return std::hypot(d[0], d[1], d[2]);
}

class VirtualSites : public testing::Test {
 protected:
  VirtualSites() { std::iota(all.begin(), all.end(), 0); }

  Exec exec;
  BondedSystem system = system_with_sites(1);
  std::vector<Vector3> placed = with_sites_placed(system.topology, system.positions, system.box);
  std::vector<int> all = std::vector<int>(placed.size());
  VirtualSitePlan<double> plan{exec, system.topology};
  static constexpr int first_site = 6;
};

TEST_F(VirtualSites, TheReferenceGivesTheSlopesOfTheEnergy) {
  const BondedReference got = reference_of(system);
  const auto slope_of = [&](const auto& move) {
    BondedSystem moved[] = {system, system};
    move(moved[0], 1e-6);
    move(moved[1], -1e-6);
    return (reference_of(moved[0]).total_energy() - reference_of(moved[1]).total_energy()) / 2e-6;
  };
  for (int i = 0; i < 3 * (first_site + 2); ++i)
    EXPECT_NEAR(got.forces[i / 3][i % 3],
                -slope_of([&](BondedSystem& s, double h) { s.positions[i / 3][i % 3] += h; }),
                1e-6);
  const auto stretch = [](BondedSystem& s, double h) {
    for (Vector3& x : s.positions) x[0] *= 1 + h;
    for (Vector3& x : s.box.vectors) x[0] *= 1 + h;
  };
  EXPECT_NEAR(got.virial[0][0], 0.5 * slope_of(stretch), 1e-6);
}

TEST_F(VirtualSites, MatchTheReferenceInAnyUnitAndOnManyThreads) {
  for (const double length : {1.0, 1e-10, 1e10}) {
    const BondedSystem many = system_with_sites(2, length == 1 ? 400 : 2, length);
    const BondedReference expected = reference_of(many);
    EXPECT_TRUE(agree(Tools::BondedRunner<double>(many).evaluate(), expected, 1e-10));
    EXPECT_TRUE(agree(Tools::BondedRunner<float>(many).evaluate(), expected, 3e-4));
    EXPECT_LT(
        Tools::rms_error(Tools::BondedRunner<double>(many).evaluate({}).forces, expected.forces),
        1e-10);
  }
}

TEST_F(VirtualSites, ASiteKeepsItsImageUnlessItsOldPositionIsNonsense) {
  std::vector<Vector3> old = placed;
  old[first_site][0] += 9.1;
  old[first_site + 1] = {NAN, 0, 0};
  old[first_site + 2] = {1e30, 0, 0};
  const Table x = table_of(old, all);
  plan.place(exec, x, DeviceBox(exec, system.box));
  const std::vector<Vector3> got = points_of(x);
  for (const int atom : all) EXPECT_LT(distance(got[atom], placed[atom], system.box), 1e-12);
  EXPECT_NEAR(distance(got[first_site], old[first_site]), 0.1, 1e-12);
}

TEST_F(VirtualSites, RanksAddUpWhenSitesAreBuiltOnGhostSites) {
  Random random(3);
  std::vector<Vector3> forces(all.size());
  for (Vector3& f : forces) f = {random.real(-1, 1), random.real(-1, 1), random.real(-1, 1)};
  const Table whole = table_of(forces, all);
  plan.spread(exec, table_of(placed, all), DeviceBox(exec, system.box), whole, {true});
  const double virial = plan.results(exec).virial[0][1];

  std::vector<Vector3> sum(all.size());
  double virial_sum = 0;
  for (int rank = 0; rank < 3; ++rank) {
    std::vector<int> ids = all;
    const auto home =
        std::stable_partition(ids.begin(), ids.end(), [&](int id) { return id % 3 == rank; }) -
        ids.begin();
    ids.push_back(ids[0]);
    plan.bind(exec, {to_device(ids), home, std::int64_t(ids.size()) - home});
    const Table x = table_of(system.positions, ids);
    const Table f = table_of(forces, ids);
    plan.place(exec, x, system.box);
    plan.spread(exec, x, system.box, f, {true});
    virial_sum += plan.results(exec).virial[0][1];
    const std::vector<Vector3> own_x = points_of(x);
    const std::vector<Vector3> own_f = points_of(f);
    for (int row = 0; row < home; ++row)
      EXPECT_LT(distance(own_x[row], placed[ids[row]], system.box), 1e-12);
    for (std::size_t i = 0; i < 3 * ids.size(); ++i) sum[ids[i / 3]][i % 3] += own_f[i / 3][i % 3];
  }
  EXPECT_LT(Tools::rms_error(sum, points_of(whole)), 1e-12);
  EXPECT_EQ(sum[first_site], Vector3{});
  EXPECT_NEAR(virial_sum, virial, 1e-11);
}

TEST_F(VirtualSites, ASiteThatLacksAnAtomIsAnErrorEvenWithoutTheCheck) {
  const std::vector<int> ids = {first_site};
  const Table x = table_of(placed, ids);
  plan.bind(exec, {to_device(ids), 1});
  EXPECT_THAT(error_of([&] { plan.place(exec, x, system.box); }),
              HasSubstr("lacks an atom that the virtual site 6 is built on"));
  EXPECT_THAT(error_of([&] { plan.check_complete(exec, x, system.box, {}); }),
              HasSubstr("at home on no rank"));
  EXPECT_THAT(error_of([&] {
                plan.bind(exec, {to_device(std::vector{-1}), 1});
              }),
              HasSubstr("has id -1"));
  EXPECT_THAT(error_of([&] { plan.place(exec, x, system.box); }), HasSubstr("last bind failed"));
  EXPECT_THAT(error_of([&] {
                plan.bind(exec, {to_device(ids), 1, 0, Kokkos::View<int* [3]>("offsets", 1)});
              }),
              HasSubstr("full shell"));
}

TEST_F(VirtualSites, ABondedPlanAloneRefusesForcesOnThem) {
  const Table x = table_of(placed, all);
  const Table f("f", all.size());
  const auto refusal_of = [&](const BondedTopology& topology) {
    return error_of([&] { BondedPlan<double>(exec, topology).add_forces(exec, x, system.box, f); });
  };
  EXPECT_THAT(refusal_of(system.topology), HasSubstr("sites_are_placed"));
  DomainBondedPlan<double> domain(exec, system.topology);
  domain.bind(exec, {to_device(all), std::int64_t(all.size())});
  EXPECT_THAT(error_of([&] { domain.add_forces(exec, x, system.box, f); }),
              HasSubstr("sites_are_placed"));
  EXPECT_THAT(points_of(f), testing::Each(Vector3{}));

  system.topology.molecule_types[0].lists.clear();
  system.topology.intermolecular.atom_count = 40;
  system.topology.intermolecular.add(Potential::harmonic_link, {0, 27}, {0, 1});
  EXPECT_EQ(refusal_of(system.topology), "(nothing was thrown)");
  system.topology.intermolecular.add(Potential::harmonic_link, {0, 30}, {0, 1});
  EXPECT_THAT(refusal_of(system.topology), HasSubstr("sites_are_placed"));
}

TEST_F(VirtualSites, BadOnesNameTheCause) {
  const auto error_for = [&](const std::vector<VirtualSite>& sites) {
    BondedTopology topology = {{{"bad", 4}}, {{0, 1}}};
    topology.molecule_types[0].virtual_sites = sites;
    return error_of([&] { plan.rebuild(exec, topology); });
  };
  EXPECT_THAT(error_for({{3, C::two, {0, 1}, {}}}), HasSubstr("takes 2 atoms and 1 parameters"));
  EXPECT_THAT(error_for({{3, C::one, {4}}}), HasSubstr("outside [0, 4)"));
  EXPECT_THAT(error_for({{3, C::weighted, {0, 1}, {1, -1}}}), HasSubstr("add up to zero"));
  EXPECT_THAT(error_for({{3, C::one, {0}}, {3, C::one, {1}}}), HasSubstr("two constructions"));
  EXPECT_THAT(error_for({{3, C::one, {2}}, {2, C::one, {3}}}), HasSubstr("built on itself"));
  EXPECT_THAT(error_of([&] { plan.place(exec, Table("x", 3), system.box); }),
              HasSubstr("must be at least 99 x 3"));
}

}  // namespace
}  // namespace Sundog::Test
