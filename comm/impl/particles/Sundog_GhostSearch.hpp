#pragma once

#include <Sundog_ParticleHalo.hpp>
#include <impl/exchange/Sundog_Exchange.hpp>
#include <impl/particles/Sundog_OnDemand.hpp>
#include <impl/particles/Sundog_RowMasks.hpp>
#include <impl/particles/Sundog_ZoneLinks.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog::Impl {

/// What the origins of some rows share. The index is their first row.
struct ZoneOrigin {
  ParticleOrigin origin;
  const int* indices;  // or else each row is its own
};

/// Finds the ghosts of a domain, and keeps the origins of all rows.
template <class Exec>
class GhostSearch {
 public:
  GhostSearch(const Communicator& comm, ParticleRouting routing)
      : rank_(comm.rank()), routing_(routing), masks_(comm.settings.fuses_on_host) {}

  /// Collective. While the lists fit their room, it takes one reduction and allocates nothing.
  void rebuild(const Exec& exec, Exchange<Exec>& exchange, const ParticleDomain& domain,
               const Field& positions, std::int64_t home_count);

  /// For a plan that has taken the caller's own lists: gives each row itself for its origin.
  void start_origins(const Exec& exec, std::int64_t home_count, std::int64_t row_count);

  std::int64_t home_count() const { return home_count_; }
  std::int64_t row_count() const { return row_count_; }
  const std::vector<GhostZone>& zones() const { return zones_; }

  const Buffer<ParticleOrigin, Exec>& origins();

  /// Some of the integers of all origins, as a field.
  Field origin_columns(std::size_t first_byte, int count);

 private:
  bool measure(const Exec& exec, const ParticleDomain& domain, const Field& positions,
               std::int64_t home_count, int rank_count);
  bool agree(const Exec& exec, Exchange<Exec>& exchange, const ParticleDomain& domain,
             const Field& positions, std::int64_t home_count);
  void make_origins(const Exec& exec);

  int rank_;
  ParticleRouting routing_;
  bool assumes_floats_ = false;  // on some rank
  RowMasks<Exec> masks_;
  std::optional<ZoneLinks> links_, next_links_;  // the latter if the pattern changes
  Buffer<int, Exec> lists_{"Sundog::GhostSearch::lists"};

  std::int64_t home_count_ = 0, row_count_ = 0;
  std::vector<GhostZone> zones_;
  OnDemand<Exec> demand_;
  MirroredTable<ZoneOrigin, Exec> zone_origins_{"Sundog::GhostSearch::zones"};
  Buffer<ParticleOrigin, Exec> origins_{"Sundog::GhostSearch::origins"};
  std::int64_t home_origins_ = 0;  // those rows have theirs already
};

}  // namespace Sundog::Impl
