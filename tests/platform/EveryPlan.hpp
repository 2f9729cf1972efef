#pragma once

// A small, complete use of every plan on one instance, for the tests that hold for all of them.

#include <Sundog_BondedPlan.hpp>
#include <Sundog_Config.hpp>
#include <Sundog_CustomBondedPlan.hpp>
#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_DomainBondedPlan.hpp>
#include <Sundog_Packer.hpp>
#include <support/Views.hpp>

#ifdef SUNDOG_ENABLE_GRID
#include <Sundog_GridScreen.hpp>
#endif
#ifdef SUNDOG_ENABLE_MPI
#include <Sundog_BlockHalo.hpp>
#include <Sundog_LinkHalo.hpp>
#include <Sundog_MeshHalo.hpp>
#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>
#endif

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace Sundog::Test {

/// A plan and the calls of a step on it.
struct PlanUse {
  std::string name;
  std::function<std::shared_ptr<void>(const Exec&)> make;  ///< collective
  std::function<void(void* plan, const Exec&)> step;
};

/// `make(exec)` gives a plan, and `step(plan, exec)` uses it.
template <class Make, class Step>
PlanUse plan_use(std::string name, const Make& make, const Step& step) {
  using Plan = decltype(make(Exec()));
  return {std::move(name), [=](const Exec& exec) { return std::make_shared<Plan>(make(exec)); },
          [=](void* plan, const Exec& exec) { step(*static_cast<Plan*>(plan), exec); }};
}

template <class T>
Kokkos::View<T**, Kokkos::LayoutRight> table_of(const std::vector<T>& values, std::size_t columns) {
  using Host = Kokkos::View<const T**, Kokkos::LayoutRight, Kokkos::HostSpace>;
  Kokkos::View<T**, Kokkos::LayoutRight> table("table", values.size() / columns, columns);
  Kokkos::deep_copy(table, Host(values.data(), table.extent(0), columns));
  return table;
}

struct Spring {
  static constexpr int atoms = 2, parameters = 1;

  KOKKOS_FUNCTION double operator()(const Vec<double>* r, const double* p, Vec<double>* f) const {
    f[0] = -p[0] * r[0];
    return 0.5 * p[0] * dot(r[0], r[0]);
  }
};

inline std::vector<PlanUse> packing_plans() {
  const Kokkos::View<double**> table("table", 3, 4);
  const Kokkos::View<double*> buffer("buffer", 4);
  const std::vector<FieldRegion> first = {{0, {0, 0}, {1, 4}}};
  const std::vector<FieldRegion> last = {{0, {2, 0}, {1, 4}}};
  return {
      plan_use(
          "Packer", [=](const Exec& exec) { return Packer<>(exec, {table}, first); },
          [=](auto& plan, const Exec& exec) {
            plan.pack(exec, {table}, buffer);
            plan.unpack(exec, buffer, {table}, {true});
          }),
      plan_use(
          "LocalCopy", [=](const Exec& exec) { return LocalCopy<>(exec, {table}, first, last); },
          [=](auto& plan, const Exec& exec) { plan.copy(exec, {table}); })};
}

inline std::vector<PlanUse> bonded_plans() {
  BondedTopology topology;
  topology.molecule_types = {{"pair", 2}};
  topology.molecule_types[0].add(Potential::harmonic_bond, {0, 1}, {1, 10}, {1, 20});
  topology.molecules = {{0, 1}};
  const InteractionTypes types = {{{Potential::harmonic_bond, {1, 10}}}};
  const Box box = Box::rectangular(9, 9, 9);
  const auto x = table_of<double>({1, 1, 1, 2, 2, 1}, 3);
  const auto f = table_of<double>(std::vector<double>(6), 3);
  const auto bonds = table_of<int>({0, 1}, 2);
  const auto stiffness = table_of<double>({10}, 1);
  const auto type_ids = to_device<int>({0});
  const auto ids = to_device<int>({0, 1});
  DirectBondedOptions options;
  options.energies_and_virial = true;
  options.lambda = 0.5;
  const auto fused_step = [=](auto& plan, const Exec& exec) {
    plan.add_forces(exec, x, box, f, options);
  };
  return {plan_use(
              "BondedPlan",
              [=](const Exec& exec) {
                BondedPlan<double> plan(exec, topology);
                plan.set_order(exec, ids, 2);
                return plan;
              },
              fused_step),
          plan_use(
              "DomainBondedPlan",
              [=](const Exec& exec) {
                DomainBondedPlan<double> plan(exec, topology);
                plan.bind(exec, {ids, 2, 0});
                plan.check_complete(exec, x, box, {});
                return plan;
              },
              fused_step),
          plan_use(
              "DirectBondedPlan",
              [=](const Exec& exec) { return DirectBondedPlan<double>(exec, types); },
              [=](auto& plan, const Exec& exec) {
                plan.add_forces(exec, {{Potential::harmonic_bond, bonds, type_ids}}, x, box, f,
                                options);
              }),
          plan_use(
              "CustomBondedPlan",
              [=](const Exec& exec) { return CustomBondedPlan<Spring, double>(exec); },
              [=](auto& plan, const Exec& exec) {
                plan.add_forces(exec, {bonds, type_ids, stiffness}, x, box, f, options);
              })};
}

#ifdef SUNDOG_ENABLE_GRID
inline PlanUse grid_plan() {
  GridTaskList list;
  list.orthorhombic = true;
  list.levels = {GridLevel::whole({{{8, 0, 0}, {0, 8, 0}, {0, 0, 8}}}, {20, 20, 20})};
  list.basis_sets = {{1, {{0, 0, 0, 1, {1.0}, {1.0}}}}};
  list.atom_kinds = {0};
  list.positions = {{0.3, 0.1, 7.9}};
  list.block_offsets = {0};
  list.tasks.emplace_back().radius = 4;
  const auto pab = to_device<double>({1});
  const auto hab = to_device<double>({0});
  const Kokkos::View<double***> grid("grid", 20, 20, 20);
  const Kokkos::View<double**> forces("forces", 1, 3);
  return plan_use(
      "GridPlan", [=](const Exec& exec) { return GridPlan<>(exec, list); },
      [=](auto& plan, const Exec& exec) {
        plan.collocate(exec, pab, {grid});
        plan.integrate(exec, {grid}, hab, {pab, forces});
      });
}

inline PlanUse grid_screen() {
  const BasisSet basis = basis_of_sets({spherical_set(0, {1}, {1})});
  const GridSystem system = {{{{8, 0, 0}, {0, 8, 0}, {0, 0, 8}}}, {}, {0, 0}, {basis}, {10}};
  const Kokkos::View<double**> x("x", 2, 3);
  return plan_use(
      "GridScreen", [=](const Exec& exec) { return GridScreen<>(exec, system, x); },
      [=](auto& screen, const Exec& exec) { screen.update(exec, x); });
}
#endif

#ifdef SUNDOG_ENABLE_MPI
inline std::vector<PlanUse> halo_plans() {
  const Context context(MPI_COMM_WORLD);
  const int rank = context.rank();
  const int size = context.size();
  const Kokkos::View<double****> u("u", 1, 6, 6, 6);
  const Block block = RankGrid{{1, 1, size}}.block_of(rank, {{u, fzyx, 1}});
  const Kokkos::View<double***> mesh("mesh", 10, 8, 8);
  const MeshSlabs slabs = {{size, 1}, {8 * size, 8}, {1, 1}};
  Links links;
  links.sends = {{(rank + 1) % size, std::vector<int>{1, 0}}};
  links.receives = {{(rank + size - 1) % size, RowRange{2, 2}}};
  links.row_count = 4;
  const Kokkos::View<double*> rows("rows", 4);

  const ParticleDomain domain = {Box::rectangular(9, 9, 9 * size), {1, 1, size}, 1};
  std::vector<double> positions(std::size_t(3) * 8);
  positions[0] = positions[1] = 4;
  positions[2] = 9 * rank + 0.5;
  const auto x = table_of(positions, 3);
  positions[2] += 9;
  const auto strayed = table_of(positions, 3);

  const auto both_ways = [](auto field) {
    return [=](auto& plan, const Exec& exec) {
      plan.forward(exec, {field});
      plan.reverse(exec, {field});
    };
  };
  return {
      plan_use(
          "BlockHalo", [=](const Exec& exec) { return BlockHalo<>(exec, context, {block}); },
          both_ways(u)),
      plan_use(
          "MeshHalo", [=](const Exec& exec) { return MeshHalo<>(exec, context, slabs, {mesh}); },
          both_ways(mesh)),
      plan_use(
          "LinkHalo", [=](const Exec& exec) { return LinkHalo<>(exec, context, links); },
          both_ways(rows)),
      plan_use(
          "ParticleHalo",
          [=](const Exec& exec) { return ParticleHalo<>(exec, context, domain, x, 1); },
          both_ways(x)),
      plan_use(
          "ParticleMigration", [=](const Exec& exec) { return ParticleMigration<>(exec, context); },
          [=](auto& plan, const Exec& exec) {
            plan.assign(exec, domain, strayed, 1);
            plan.move(exec, {strayed});
          })};
}
#endif

inline std::vector<PlanUse> every_plan() {
  std::vector<PlanUse> uses = packing_plans();
  for (const PlanUse& use : bonded_plans()) uses.push_back(use);
#ifdef SUNDOG_ENABLE_GRID
  uses.push_back(grid_plan());
  uses.push_back(grid_screen());
#endif
#ifdef SUNDOG_ENABLE_MPI
  for (const PlanUse& use : halo_plans()) uses.push_back(use);
#endif
  return uses;
}

}  // namespace Sundog::Test
