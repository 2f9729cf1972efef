#include <impl/base/Sundog_Search.hpp>
#include <impl/particles/Sundog_GhostSearch.hpp>
#include <impl/particles/Sundog_PositionTable.hpp>

#include <algorithm>
#include <functional>

namespace Sundog::Impl {
namespace {

struct OriginKernel {
  Span<const ZoneOrigin> zones;
  int zone_count, first_row;
  UnmanagedView<ParticleOrigin*> origins;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int row = first_row + int(index);
    const ZoneOrigin& zone =
        zones[last_not_above(row, zone_count, [&](int z) { return zones[z].origin.index; })];
    ParticleOrigin origin = zone.origin;
    origin.index = zone.indices != nullptr ? zone.indices[row - origin.index] : row;
    origins[row] = origin;
  }
};

}  // namespace

/// Returns whether the lists fit their room.
template <class Exec>
bool GhostSearch<Exec>::measure(const Exec& exec, const ParticleDomain& domain,
                                const Field& positions, std::int64_t home_count, int rank_count) {
  const Cells cells(domain, rank_, rank_count, rounding_of(assumes_floats_));
  const auto table = PositionTable::of<Exec>(positions, home_count, Access::read);
  demand_.precede(exec);
  next_links_.reset();
  if (!links_ || !(links_->pattern() == cells.pattern()))
    next_links_.emplace(cells, rank_, routing_);
  ZoneLinks& links = next_links_ ? *next_links_ : *links_;
  masks_.set_picks(exec, links.picks());
  masks_.measure(exec, cells.ghost_tests(), table, int(home_count), NoMoreTests());
  if (masks_.count(0) > 0) {
    const int stray = masks_.first_row(exec, CellTests::outside);
    fail("particle ", stray, " at ", table.text_of(exec, stray),
         " is outside its rank's cell; hand it to its owner with a ParticleMigration, "
         "or widen the domain's slack");
  }
  return links.set_counts(int(home_count), [&](int pick) { return masks_.count(pick); });
}

/// Collective. Returns whether the channels can stay. Ranks may keep their positions in different
/// types, but must agree on the cells, which depend on the coarsest. They go by the last rebuild's,
/// and measure again if that was wrong.
template <class Exec>
bool GhostSearch<Exec>::agree(const Exec& exec, Exchange<Exec>& exchange,
                              const ParticleDomain& domain, const Field& positions,
                              std::int64_t home_count) {
  enum { most_domain, minus_least_domain, has_floats, lacks_room };
  const std::int64_t fingerprint = fingerprint_of(domain);
  typename Exchange<Exec>::Votes votes = {fingerprint, -fingerprint,
                                          holds_floats(positions) ? 1 : 0};
  const auto step = [&] {
    votes[lacks_room] =
        measure(exec, domain, positions, home_count, exchange.comm().size()) ? 0 : 1;
  };
  for (;;) {
    const auto [largest, needs_schedule, attempt] = exchange.agree(exec, std::ref(step), votes);
    SUNDOG_IMPL_REQUIRE(largest[most_domain] == -largest[minus_least_domain],
                        "the ranks give different domains");
    if (std::exchange(assumes_floats_, largest[has_floats] != 0) != (largest[has_floats] != 0))
      continue;
    exchange.comm().throw_if_failed(attempt);
    return !needs_schedule && largest[lacks_room] == 0;
  }
}

template <class Exec>
void GhostSearch<Exec>::rebuild(const Exec& exec, Exchange<Exec>& exchange,
                                const ParticleDomain& domain, const Field& positions,
                                std::int64_t home_count) {
  const bool keeps_channels = agree(exec, exchange, domain, positions, home_count);
  (next_links_ ? next_links_ : links_)->trade_counts(exchange.comm());
  if (!keeps_channels) {
    Schedule schedule;
    exchange.comm().together([&] {
      if (!next_links_) next_links_ = links_;
      schedule = next_links_->make_room(exchange.bytes_per_row());
    });
    links_.swap(next_links_);
    home_count_ = row_count_ = 0;  // should the rest fail
    zones_.clear();
    exchange.assign_schedule(exec, std::move(schedule), [&] {
      lists_.resize(exec, links_->list_size());
      masks_.set_picks(exec, links_->picks());
    });
  }
  const auto make_links = [&]() -> const RowLinks& {
    masks_.list(exec, lists_.data());
    const RowLinks& links = links_->links(lists_.data());
    home_count_ = home_count;
    row_count_ = links.row_count;
    zones_ = links_->ghost_zones();
    return links;
  };
  exchange.assign_rows(exec, std::ref(make_links));
  exchange.forward_own(exec, ValuesIn<int, Exec>(lists_.data(), lists_.size()),
                       links_->list_pulse());
  exchange.comm().errors().reporting(
      [&] { demand_.renew(exec, [&](const Exec& on) { make_origins(on); }); });
}

template <class Exec>
void GhostSearch<Exec>::make_origins(const Exec& exec) {
  std::vector<ZoneOrigin>& all = zone_origins_.restart();
  all.push_back({{rank_, 0, {}, {}}, nullptr});
  for (std::size_t z = 0; z < zones_.size(); ++z) {
    const auto& [offset, owner, image, rows] = zones_[z];
    all.push_back({{owner,
                    int(rows.first),
                    {image[0], image[1], image[2]},
                    {offset[0], offset[1], offset[2]}},
                   lists_.data() + links_->indices_at()[z]});
  }
  zone_origins_.upload(exec);
  const std::int64_t kept = std::min(std::exchange(home_origins_, 0), home_count_);
  const std::int64_t first = origins_.resize_with_room(exec, row_count_) ? 0 : kept;
  for_range("Sundog::GhostSearch::origins", exec, row_count_ - first,
            OriginKernel{zone_origins_.on_device(), int(all.size()), int(first), origins_.view()});
  home_origins_ = home_count_;
}

template <class Exec>
void GhostSearch<Exec>::start_origins(const Exec& exec, std::int64_t home_count,
                                      std::int64_t row_count) {
  demand_.precede(exec);
  links_.reset();
  zones_.clear();
  home_count_ = home_count;
  row_count_ = row_count;
  make_origins(exec);
  demand_.mark_as_made();
}

template <class Exec>
const Buffer<ParticleOrigin, Exec>& GhostSearch<Exec>::origins() {
  demand_.require([&](const Exec& exec) { make_origins(exec); });
  return origins_;
}

template <class Exec>
Field GhostSearch<Exec>::origin_columns(std::size_t first_byte, int count) {
  using Columns = Kokkos::View<int**, Kokkos::LayoutStride, typename Exec::memory_space,
                               Kokkos::MemoryUnmanaged>;
  int* first = origins().size() > 0
                   ? reinterpret_cast<int*>(origins_.data()) + first_byte / sizeof(int)
                   : nullptr;
  return Columns(
      first, Kokkos::LayoutStride(origins_.size(), sizeof(ParticleOrigin) / sizeof(int), count, 1));
}

SUNDOG_IMPL_INSTANTIATE(GhostSearch)

}  // namespace Sundog::Impl
