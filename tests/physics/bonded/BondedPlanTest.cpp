#include <Sundog_BondedPlan.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/BondedRunner.hpp>
#include <support/ToolHooks.hpp>
#include <support/Views.hpp>

#include <cmath>
#include <utility>

namespace Sundog::Test {
namespace {

/// Two atoms 1.5 apart across a face, on a spring of length 1 and stiffness 4.
class BondedPlanTest : public testing::Test {
 protected:
  static BondedTopology spring(double stiffness) {
    MoleculeType molecule{"spring", 2, {}};
    molecule.add(Potential::harmonic_bond, {0, 1}, {1, stiffness});
    return {{molecule}, {{0, 1}}};
  }

  std::string error_of_spoiled(
      const std::function<void(BondedTopology&, InteractionList&)>& spoil) {
    BondedTopology topology = spring(4);
    spoil(topology, topology.molecule_types[0].lists[0]);
    return error_of([&] { plan.rebuild(exec, topology); });
  }

  Exec exec;
  Box box = Box::rectangular(9, 10, 11);
  BondedPlan<float> plan{exec, spring(4)};
  Kokkos::View<float*> position_storage = to_device<float>({0, 0.5, 0, 0, 9, 0});
  Kokkos::View<float*> force_storage = to_device(std::vector<float>(6));
  Field x = strided<float**>(position_storage, 2, 3, 3, 1);
  Field f = strided<float**>(force_storage, 2, 3, 3, 1);
};

TEST_F(BondedPlanTest, AddsToTheCallersViewsInAnyLayoutAndPrecision) {
  const auto with_charges =
      to_device<float>({0, 0, 7, 0.5, 9, 7, 0, 0, 7, -1, 1, 7});  // 3 x 4, by column
  const auto forces = to_device(std::vector<double>(12, 1));
  plan.add_forces(exec, strided<const float**>(with_charges, 3, 1, 4, 3), box,
                  strided<double**>(forces, 2, 6, 3, 2), {true});
  EXPECT_THAT(to_host(forces),
              testing::Pointwise(testing::DoubleNear(1e-5), {1, 1, -1, 1, 1, 1, 1, 1, 3, 1, 1, 1}));
  EXPECT_NEAR(plan.results(exec).energy(Term::bond), 0.5, 1e-6);
  EXPECT_NEAR(plan.results(exec).virial[1][1], 1.5, 1e-5);
}

TEST_F(BondedPlanTest, AWarmPlanAllocatesNothingEvenToRebuild) {
  plan.add_forces(exec, x, box, f, {true});
  const KokkosEvents events = events_during([&] {
    plan.add_forces(exec, x, box, f);
    plan.add_forces(exec, x, box, f, {true});
  });
  EXPECT_THAT(events.allocations, testing::IsEmpty());
  EXPECT_THAT(events.device_wide_fences, testing::IsEmpty());
  EXPECT_THAT(events.launches,
              testing::ElementsAre("Sundog::BondedPlan::tiles", "Sundog::BondedPlan::tiles",
                                   "Sundog::BondedPlan::sums"));
  EXPECT_THAT(events_during([&] { plan.rebuild(exec, spring(40)); }).allocations,
              testing::IsEmpty());

  BondedPlan<float> moved = std::move(plan);
  moved.add_forces(exec, x, box, f, {true});
  EXPECT_NEAR(moved.results(exec).total_energy(), 5, 1e-5);
}

TEST_F(BondedPlanTest, MisuseThrowsBeforeTheForcesAreTouched) {
  const auto error_with = [&](const Field& positions, const Field& forces) {
    return error_of([&] { plan.add_forces(exec, positions, box, forces); });
  };
  EXPECT_THAT(error_with(Kokkos::View<float**>("few", 1, 3), f),
              HasSubstr("positions is 1 x 3 of float"));
  EXPECT_THAT(error_with(Kokkos::View<double**>("wide", 2, 3), f),
              HasSubstr("at least 2 x 3 of float"));
  EXPECT_THAT(error_with(x, force_storage), HasSubstr("forces is 6 of float"));
  EXPECT_THAT(error_with(x, strided<const float**>(force_storage, 2, 3, 3, 1)), HasSubstr("const"));
  EXPECT_THAT(error_with(f, f), HasSubstr("the same View"));
  if (!Impl::runs_on_host<Exec>) {
    EXPECT_THAT(error_with(Kokkos::View<float**, Kokkos::HostSpace>("host", 2, 3), f),
                HasSubstr("cannot reach"));
  }
  box.vectors[1][1] = -1;
  EXPECT_THAT(error_with(x, f), HasSubstr("box vector b"));
  EXPECT_THAT(error_of([&] { plan.results(exec); }), HasSubstr("energies_and_virial"));
  EXPECT_THAT(to_host(force_storage), testing::Each(0));
}

TEST_F(BondedPlanTest, ABadTopologyIsNamedAndLeavesThePlanAsItWas) {
  using T = BondedTopology;
  using L = InteractionList;
  EXPECT_THAT(error_of_spoiled([](T&, L& l) { l.atoms[1] = 2; }),
              HasSubstr("'spring', Bond on atoms 0 2: atom 2 is outside"));
  EXPECT_THAT(error_of_spoiled([](T&, L& l) { l.atoms[1] = 0; }), HasSubstr("repeated"));
  EXPECT_THAT(error_of_spoiled([](T&, L& l) { l.parameters[1] = NAN; }),
              HasSubstr("parameter 1 is nan"));
  EXPECT_THAT(error_of_spoiled([](T&, L& l) { l.parameters.pop_back(); }),
              HasSubstr("not rows of 2 and 2"));
  EXPECT_THAT(error_of_spoiled([](T& t, L&) { t.molecules[0].type = 1; }), HasSubstr("of type 1"));
  EXPECT_THAT(error_of_spoiled([](T& t, L&) { t.molecules[0].count = 1LL << 62; }),
              HasSubstr("the limit is"));
  EXPECT_THAT(error_of_spoiled([](T& t, L& l) {
                t.molecule_types[0].atom_count = 4;
                l = {Potential::proper_dihedral, {0, 1, 2, 3}, {0, 1, 2.5}};
              }),
              HasSubstr("multiplicity 2.5"));
  plan.add_forces(exec, x, box, f, {true});
  EXPECT_NEAR(plan.results(exec).total_energy(), 0.5, 1e-6);
}

TEST(BondedPlan, RepeatsBitForBit) {
  const BondedSystem system = random_system(3, 2000);
  const BondedReference first = Tools::BondedRunner<float>(system).evaluate();
  Tools::BondedRunner<float> again(system);
  for (int run = 0; run < 5; ++run) EXPECT_TRUE(agree(again.evaluate(), first, 0));
}

TEST(BondedPlan, RunsOnTheHostInEveryBuild) {
  const BondedSystem system = random_system(4, 100);
  EXPECT_TRUE(
      agree(Tools::BondedRunner<double, HostExec>(system).evaluate(), reference_of(system), 1e-10));
}

}  // namespace
}  // namespace Sundog::Test
