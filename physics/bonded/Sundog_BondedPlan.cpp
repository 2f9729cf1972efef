#include <Sundog_BondedPlan.hpp>
#include <impl/fused/Sundog_AtomOrder.hpp>
#include <impl/fused/Sundog_ShiftForces.hpp>
#include <impl/fused/Sundog_TileEngine.hpp>

#include <utility>
#include <vector>

namespace Sundog {

template <class Real, class Exec>
struct BondedPlan<Real, Exec>::Engine : Impl::TileEngine<Real, Exec> {
  BondedPlanOptions options;
  std::vector<int> colour_ends;
  Impl::AtomOrder<Exec> order;
  // The atoms of distance restraints lie behind the tiles'.
  std::int64_t first_pair_atom = 0, pair_atoms = 0;
  Impl::ShiftForces<Real, Exec> shift_forces;
};

template <class Real, class Exec>
BondedPlan<Real, Exec>::BondedPlan(const Exec& exec, const BondedTopology& topology,
                                   const BondedPlanOptions& options)
    : BondedPlanBase<Real, Exec>("Sundog::BondedPlan", new Engine) {
  const Impl::CallName call("Sundog::BondedPlan");
  engine().options = options;
  rebuild(exec, topology);
}

template <class Real, class Exec>
typename BondedPlan<Real, Exec>::Engine& BondedPlan<Real, Exec>::engine() const {
  return this->template impl_engine<Engine>();
}

template <class Real, class Exec>
void BondedPlan<Real, Exec>::rebuild(const Exec& exec, const BondedTopology& topology) {
  const Impl::PublicCall call("Sundog::BondedPlan::rebuild");
  Engine& self = engine();
  topology.validate();
  Impl::KernelTopology source(topology);
  const Impl::Records records = Impl::build_records(source.topology, self.cluster_use, source.rows);
  Impl::BondedTiles tiles = Impl::build_tiles(records, self.tile_sizes());
  tiles.atoms.insert(tiles.atoms.end(), source.pair_atoms.begin(), source.pair_atoms.end());
  const auto listed = self.options.shift_forces
                          ? Impl::list_interactions(source.topology, source.rows)
                          : Impl::ListedInteractions();
  self.rebuild(exec, source, records, [&] {
    self.shift_forces.assign(exec, listed);
    self.order.assign(exec, tiles.atoms, int(topology.atom_count()));
    self.tiles.counts.assign(exec, tiles.counts);
    self.tiles.slot_ends.assign(exec, tiles.slot_ends);
    self.tiles.cluster_atoms.assign(exec, tiles.cluster_atoms);
    self.tiles.cluster_slots.assign(exec, tiles.cluster_slots);
    self.tiles.cluster_tags.assign(exec, tiles.cluster_tags);
    self.tiles.singles.assign(exec, tiles.singles);
    self.fit_to_tiles(exec);
    self.pair_atoms = std::int64_t(source.pair_atoms.size());
    self.first_pair_atom = std::int64_t(tiles.atoms.size()) - self.pair_atoms;
    self.colour_ends = tiles.colour_ends;
  });
}

template <class Real, class Exec>
void BondedPlan<Real, Exec>::set_order(const Exec& exec, const Field& rows,
                                       std::int64_t row_count) {
  const Impl::PublicCall call("Sundog::BondedPlan::set_order");
  engine().require_built();
  engine().order.set(exec, rows, row_count);
}

template <class Real, class Exec>
void BondedPlan<Real, Exec>::add_forces(const Exec& exec, const Field& positions, const Box& box,
                                        const Field& forces, const BondedOptions& options) {
  const Impl::PublicCall call("Sundog::BondedPlan::add_forces");
  Engine& self = engine();
  SUNDOG_IMPL_REQUIRE(
      self.options.shift_forces || !options.shift_forces,
      "shift forces need a plan that was made with BondedPlanOptions::shift_forces");
  auto arguments = self.begin_call(exec, positions, box, forces, options, self.order.row_count());
  arguments.atoms = self.order.tile_rows();
  arguments.call.pair_rows = arguments.atoms.subspan(self.first_pair_atom, self.pair_atoms);
  int first = 0;
  for (const int end : self.colour_ends)
    self.launch(exec, arguments, std::exchange(first, end), end);
  if (options.shift_forces) self.shift_forces.add(exec, arguments.call, self.order.row_of_atom());
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(BondedPlan)

}  // namespace Sundog
