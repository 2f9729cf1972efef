#include <Sundog_ParticleHalo.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/context/Sundog_Communicator.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/particles/Sundog_GhostSearch.hpp>
#include <impl/particles/Sundog_PositionTable.hpp>
#include <impl/particles/Sundog_PulseLinks.hpp>

#include <algorithm>
#include <cstddef>

namespace Sundog {
namespace {

/// A rebuild from the caller's own lists sends the ghosts' origins through the plan itself.
ParticleHaloOptions with_room_for_origins(ParticleHaloOptions options) {
  if (options.bytes_per_row > 0)
    options.bytes_per_row = std::max<std::int64_t>(options.bytes_per_row, sizeof(ParticleOrigin));
  return options;
}

}  // namespace

template <class Exec>
ParticleHalo<Exec>::ParticleHalo(const Exec& /*exec*/, const Context& context,
                                 const ParticleHaloOptions& options)
    : Halo<Exec>("Sundog::ParticleHalo", context, with_room_for_origins(options)),
      routing_(options.routing),
      search_("Sundog::ParticleHalo",
              new Impl::GhostSearch<Exec>(*context.impl_communicator(), routing_)) {
  const Impl::CallName call("Sundog::ParticleHalo");
  SUNDOG_IMPL_REQUIRE(context.impl_communicator()->is_alike(int(routing_)),
                      "the ranks ask for different routings");
}

template <class Exec>
ParticleHalo<Exec>::ParticleHalo(const Exec& exec, const Context& context,
                                 const ParticleDomain& domain, const Field& positions,
                                 std::int64_t home_count, const ParticleHaloOptions& options)
    : ParticleHalo(exec, context, options) {
  const Impl::CallName call("Sundog::ParticleHalo");
  rebuild(exec, domain, positions, home_count);
}

template <class Exec>
ParticleHalo<Exec>::ParticleHalo(const Exec& exec, const Context& context,
                                 const std::vector<ParticlePulse>& pulses, std::int64_t home_count,
                                 const ParticleHaloOptions& options)
    : ParticleHalo(exec, context, options) {
  const Impl::CallName call("Sundog::ParticleHalo");
  rebuild(exec, pulses, home_count);
}

template <class Exec>
void ParticleHalo<Exec>::rebuild(const Exec& exec, const ParticleDomain& domain,
                                 const Field& positions, std::int64_t home_count) {
  const Impl::PublicCall call("Sundog::ParticleHalo::rebuild");
  search_->rebuild(exec, this->exchange(), domain, positions, home_count);
}

template <class Exec>
void ParticleHalo<Exec>::rebuild(const Exec& exec, const std::vector<ParticlePulse>& pulses,
                                 std::int64_t home_count) {
  const Impl::PublicCall call("Sundog::ParticleHalo::rebuild");
  const Impl::Communicator& comm = *this->context().impl_communicator();
  comm.together([&] { Impl::require_home_count(home_count); });
  const Links links = Impl::links_of_pulses(this->context(), pulses, home_count);
  this->set_links(exec, links);
  comm.together([&] { search_->start_origins(exec, home_count, links.row_count); });
  constexpr Matrix3 counts_periods = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  this->forward(
      exec, {search_->origin_columns(offsetof(ParticleOrigin, owner), 2),
             shifted(search_->origin_columns(offsetof(ParticleOrigin, image), 3), counts_periods)});
  std::vector<ParticleOrigin> origins;
  comm.together([&] {
    this->wait();
    if (routing_ == ParticleRouting::direct) origins = search_->origins().to_host(exec);
  });
  if (routing_ == ParticleRouting::direct)
    this->set_links(exec, Impl::links_from_owners(this->context(), origins, home_count));
}

template <class Exec>
typename ParticleHalo<Exec>::Origins ParticleHalo<Exec>::origins() const {
  const Impl::CallName call("Sundog::ParticleHalo::origins");
  const auto& origins = search_->origins();
  return Origins(origins.data(), origins.size());
}

template <class Exec>
Field ParticleHalo<Exec>::cell_offsets() const {
  const Impl::CallName call("Sundog::ParticleHalo::cell_offsets");
  return search_->origin_columns(offsetof(ParticleOrigin, offset), 3);
}

template <class Exec>
std::int64_t ParticleHalo<Exec>::home_count() const {
  return search_->home_count();
}

template <class Exec>
std::int64_t ParticleHalo<Exec>::row_count() const {
  return search_->row_count();
}

template <class Exec>
const std::vector<GhostZone>& ParticleHalo<Exec>::zones() const {
  return search_->zones();
}

SUNDOG_IMPL_INSTANTIATE(ParticleHalo)

}  // namespace Sundog
