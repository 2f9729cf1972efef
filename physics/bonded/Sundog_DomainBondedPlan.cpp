#include <Sundog_DomainBondedPlan.hpp>
#include <impl/domain/Sundog_DomainBinder.hpp>
#include <impl/fused/Sundog_TileEngine.hpp>

#include <optional>
#include <utility>

namespace Sundog {

template <class Real, class Exec>
struct DomainBondedPlan<Real, Exec>::Engine : Impl::TileEngine<Real, Exec> {
  Impl::DomainBinder<Exec> binder;
  std::optional<Impl::TileArguments<Real>> started;

  void require_finished() const override {
    SUNDOG_IMPL_REQUIRE(!started, "called between start_forces and finish_forces");
  }

  Impl::TileArguments<Real> begin_on_bound_atoms(const Exec& exec, const Field& positions,
                                                 const Box& box, const Field& forces,
                                                 const BondedOptions& options) {
    require_finished();
    this->require_built();
    SUNDOG_IMPL_REQUIRE(binder.is_bound(), "the plan is not bound to any atoms");
    SUNDOG_IMPL_REQUIRE(!options.shift_forces, "this plan has no shift forces; ask for the virial");
    binder.require_complete(exec);
    auto arguments = this->begin_call(exec, positions, box, forces, options, binder.row_count());
    arguments.call.pair_rows = binder.pair_rows();
    return arguments;
  }
};

template <class Real, class Exec>
DomainBondedPlan<Real, Exec>::DomainBondedPlan(const Exec& exec, const BondedTopology& topology)
    : BondedPlanBase<Real, Exec>("Sundog::DomainBondedPlan", new Engine) {
  const Impl::CallName call("Sundog::DomainBondedPlan");
  rebuild(exec, topology);
}

template <class Real, class Exec>
typename DomainBondedPlan<Real, Exec>::Engine& DomainBondedPlan<Real, Exec>::engine() const {
  return this->template impl_engine<Engine>();
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::rebuild(const Exec& exec, const BondedTopology& topology) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::rebuild");
  Engine& self = engine();
  self.require_finished();
  topology.impl_validate(Impl::max_domain_atoms, Impl::max_domain_interactions);
  Impl::KernelTopology source(topology);
  const Impl::Fragments fragments =
      Impl::build_fragments(source.topology, source.pair_atoms, self.cluster_use, source.rows);
  self.rebuild(exec, source, fragments, [&] { self.binder.assign(exec, fragments); });
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::bind(const Exec& exec, const DomainAtoms& atoms) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::bind");
  Engine& self = engine();
  self.require_finished();
  self.require_built();
  // The GPU kernel adds all forces atomically.
  const bool marks_contended = !self.gpu_kernel && exec.concurrency() > 1;
  self.binder.bind(exec, atoms, self.tile_sizes(), marks_contended, self.tiles);
  self.fit_to_tiles(exec);
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::check_complete(const Exec& exec, const Field& positions,
                                                  const Box& box, const RankGroup& ranks) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::check_complete");
  engine().binder.check_complete(exec, positions, box, ranks);
}

template <class Real, class Exec>
std::int64_t DomainBondedPlan<Real, Exec>::interaction_count() const {
  return engine().binder.interaction_count();
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::add_forces(const Exec& exec, const Field& positions,
                                              const Box& box, const Field& forces,
                                              const BondedOptions& options) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::add_forces");
  Engine& self = engine();
  self.launch(exec, self.begin_on_bound_atoms(exec, positions, box, forces, options), 0,
              self.tiles.size());
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::start_forces(const Exec& exec, const Field& positions,
                                                const Box& box, const Field& forces,
                                                const BondedOptions& options) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::start_forces");
  Engine& self = engine();
  self.started = self.begin_on_bound_atoms(exec, positions, box, forces, options);
  self.launch(exec, *self.started, 0, self.binder.home_only_tiles());
}

template <class Real, class Exec>
void DomainBondedPlan<Real, Exec>::finish_forces(const Exec& exec) {
  const Impl::PublicCall call("Sundog::DomainBondedPlan::finish_forces");
  Engine& self = engine();
  SUNDOG_IMPL_REQUIRE(self.started, "there was no start_forces");
  self.launch(exec, *std::exchange(self.started, std::nullopt), self.binder.home_only_tiles(),
              self.tiles.size());
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(DomainBondedPlan)

}  // namespace Sundog
