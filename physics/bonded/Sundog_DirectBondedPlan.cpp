#include <Sundog_DirectBondedPlan.hpp>
#include <impl/direct/Sundog_DirectEngine.hpp>

namespace Sundog {

template <class Real, class Exec>
DirectBondedPlan<Real, Exec>::DirectBondedPlan(const char* name, const Exec& exec,
                                               const InteractionTypes& types)
    : BondedPlanBase<Real, Exec>(name, new Impl::DirectEngine<Real, Exec>) {
  const Impl::CallName call(name);
  rebuild(exec, types);
}

template <class Real, class Exec>
void DirectBondedPlan<Real, Exec>::rebuild(const Exec& exec, const InteractionTypes& types) {
  const Impl::PublicCall call("Sundog::DirectBondedPlan::rebuild");
  this->template impl_engine<Impl::DirectEngine<Real, Exec>>().rebuild(exec, types);
}

template <class Real, class Exec>
void DirectBondedPlan<Real, Exec>::add_forces(const Exec& exec,
                                              std::initializer_list<DirectList> lists,
                                              const Field& positions, const Box& box,
                                              const Field& forces,
                                              const DirectBondedOptions& options) {
  const Impl::PublicCall call("Sundog::DirectBondedPlan::add_forces");
  auto& engine = this->template impl_engine<Impl::DirectEngine<Real, Exec>>();
  engine.add_forces(exec, engine.checked_lists(std::data(lists), lists.size()), positions, box,
                    forces, options, false);
}

template <class Real, class Exec>
void DirectBondedPlan<Real, Exec>::add_forces(const Exec& exec,
                                              const std::vector<DirectList>& lists,
                                              const Field& positions, const Box& box,
                                              const Field& forces,
                                              const DirectBondedOptions& options) {
  const Impl::PublicCall call("Sundog::DirectBondedPlan::add_forces");
  auto& engine = this->template impl_engine<Impl::DirectEngine<Real, Exec>>();
  engine.add_forces(exec, engine.checked_lists(std::data(lists), lists.size()), positions, box,
                    forces, options, false);
}

template <class Real, class Exec>
void DirectBondedPlan<Real, Exec>::bind(const Exec& exec, const std::vector<DirectList>& lists,
                                        std::int64_t rows) {
  const Impl::PublicCall call("Sundog::DirectBondedPlan::bind");
  auto& engine = this->template impl_engine<Impl::DirectEngine<Real, Exec>>();
  engine.bind(exec, engine.checked_lists(lists.data(), lists.size()), rows);
}

template <class Real, class Exec>
void DirectBondedPlan<Real, Exec>::add_forces(const Exec& exec, const Field& positions,
                                              const Box& box, const Field& forces,
                                              const DirectBondedOptions& options) {
  const Impl::PublicCall call("Sundog::DirectBondedPlan::add_forces");
  auto& engine = this->template impl_engine<Impl::DirectEngine<Real, Exec>>();
  engine.add_forces(exec, engine.bound().lists(), positions, box, forces, options, true);
}

SUNDOG_IMPL_INSTANTIATE_WITH_REALS(DirectBondedPlan)

}  // namespace Sundog
