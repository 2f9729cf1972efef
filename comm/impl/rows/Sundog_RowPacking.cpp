#include <impl/exchange/Sundog_HaloChecks.hpp>
#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/rows/Sundog_RowKernel_gpu.hpp>
#include <impl/rows/Sundog_RowPacking.hpp>
#include <impl/rows/Sundog_RowParts.hpp>

#include <algorithm>
#include <limits>

namespace Sundog::Impl {
namespace {

/// Two ranges that follow each other in the fields and in one message are copied as one.
bool continues(const RowSegment& earlier, const RowSegment& later) {
  return earlier.here.list == nullptr && later.here.list == nullptr &&
         earlier.here.first + earlier.count == later.here.first &&
         earlier.message_rows != RowSegment::local && earlier.message_rows == later.message_rows;
}

}  // namespace

template <class Exec>
void RowPacking<Exec>::add_group(const Transit& transit, int pulse, Side side, const RowLink*& next,
                                 std::vector<RowSegment>& segments) {
  const Channels& channels = transit.schedule.channels(pulse, side);
  Group& group = groups_[pulse][side];
  group.work = {RowWork::pack, int(segments.size())};
  group.first_entry = entry_count_;
  group.rows_by_channel.assign(channels.size(), 0);
  for (const RowLink* end = links_.links.data() + links_.links.size();
       next != end && next->pulse == pulse; ++next) {
    if (next->side != side || next->count == 0) continue;
    const auto [a, b, c] = next->image;
    RowSegment segment = {next->here,  next->there,
                          next->count, RowSegment::local,
                          0,           0,
                          0,           0,
                          0,           {{std::int8_t(a), std::int8_t(b), std::int8_t(c)}}};
    if (next->peer != no_peer) {  // the channel stands in for the rows until they are all known
      segment.message_rows = channel_to(next->peer, channels);
      std::int64_t& rows = group.rows_by_channel[segment.message_rows];
      segment.there = {nullptr, int(rows)};
      rows += segment.count;
    }
    const bool joins = side == ghost_side && int(segments.size()) > group.work.first_segment &&
                       continues(segments.back(), segment);
    joins ? void(segments.back().count += segment.count) : segments.push_back(segment);
  }

  group.work.segment_count = int(segments.size()) - group.work.first_segment;
  const auto own = segments.begin() + group.work.first_segment;
  for (auto segment = own; segment != segments.end(); ++segment) {
    SUNDOG_IMPL_REQUIRE(segment->count < std::numeric_limits<int>::max() - rows_per_team -
                                             group.first_entry - group.work.rows,
                        "a rank sends and receives 2^31 rows or more");
    segment->first_team = group.work.teams_per_part;
    segment->first_entry = group.first_entry + group.work.rows;
    group.work.teams_per_part += divide_up(segment->count, rows_per_team);
    group.work.rows += segment->count;
    if (segment->message_rows == RowSegment::local) continue;
    segment->outgoing = channels[segment->message_rows].outgoing_message(transit.buffer);
    segment->incoming = channels[segment->message_rows].here.message;
    segment->message_rows = int(group.rows_by_channel[segment->message_rows]);
  }
  if (side == owner_side) entry_count_ += group.work.rows;
  for (auto segment = own; segment != segments.end(); ++segment)
    segment->end_of_pulse = entry_count_;
}

template <class Exec>
void RowPacking<Exec>::assign(const Exec& exec, const Transit& transit, const RowLinks& links) {
  links_ = links;
  entry_count_ = 0;
  has_chains_ = {};
  programs_.forget();
  overlap_.forget();
  fields_.forget();
  groups_.resize(transit.schedule.pulse_count());
  std::vector<RowSegment>& segments = segments_.restart();
  for (const Side side : {owner_side, ghost_side}) {
    const RowLink* next = links_.links.data();
    for (int pulse = 0; pulse < int(groups_.size()); ++pulse)
      add_group(transit, pulse, side, next, segments);
  }
  segments_.upload(exec);
}

template <class Exec>
void RowPacking<Exec>::require_chains(const Exec& exec, const Schedule& schedule, bool is_whole) {
  const PulseRange pulses = is_whole ? schedule.whole : schedule.stages();
  if (has_chains_ == std::array<bool, 2>{}) chains_.reserve(exec, entry_count_, links_.row_count);
  bool& has_chains = has_chains_[pulses == schedule.stages() ? 0 : 1];
  if (has_chains || pulses.first == pulses.end) return;
  const Group& first = groups_[pulses.first][owner_side];
  const Group& last = groups_[pulses.end - 1][owner_side];
  chains_.build(exec, segments_.on_device(),
                {first.work.first_segment,
                 last.work.first_segment + last.work.segment_count - first.work.first_segment,
                 first.first_entry, last.first_entry + last.work.rows - first.first_entry},
                links_);
  has_chains = true;
}

template <class Exec>
void RowPacking<Exec>::check(const Request& request, std::uint64_t key) {
  SUNDOG_IMPL_REQUIRE(
      request.only_fields.empty(),
      "only_fields is for boxes; a plan of rows exchanges whichever fields it gets");
  require_rows(request.fields, links_.row_count, bytes_per_row_);
  require_shifts(request.fields, links_.has_images);
  require_usable<Exec>(request.fields, Access::write, request.flow != Flow::forward);
  overlap_.require_none(key, request.fields,
                        [&] { return rows_of(request.fields, links_.row_count); });
}

template <class Exec>
void RowPacking<Exec>::load(const Exec& exec, const Transit& transit, const Request& request,
                            Loaded& loaded) {
  const Flow flow = request.flow;
  const int part_count = int(loaded.parts.on_host().size());
  const RowWork::Kind sums = flow == Flow::reverse_add ? RowWork::add : RowWork::replace;
  loaded.program.assign(
      exec, transit, flow, [&](Phase & phase, int pulse, Side side) -> auto& {
        const Group& group = groups_[pulse][side];
        SUNDOG_IMPL_REQUIRE(
            std::int64_t(group.work.teams_per_part) * part_count < TaskCounters::given_up,
            "the fields are too wide for this many rows; pass fewer in each call");
        phase.rows = group.work;
        phase.rows.part_count = part_count;
        phase.rows.kind = phase.packs             ? RowWork::pack
                          : flow == Flow::forward ? RowWork::unpack
                                                  : sums;
        return group.rows_by_channel;
      });

  const bool adds_in_turn = runs_on_host<Exec> && !transit.is_fused && flow == Flow::reverse_add &&
                            (links_.have_rising_rows || exec.concurrency() == 1);
  loaded.has_chains = flow != Flow::forward && !adds_in_turn;
  if (loaded.has_chains)
    require_chains(exec, transit.schedule, request.pulses == transit.schedule.whole);
}

template <class Exec>
const Program<Exec>& RowPacking<Exec>::prepare(const Exec& exec, const Transit& transit,
                                               const Request& request) {
  const Fields fields = request.fields;
  const FieldsHash hash(fields, true);
  if (!request.is_internal) check(request, mixed(hash.layouts, hash.addresses));
  const bool is_whole = request.pulses == transit.schedule.whole;
  const std::uint64_t key = mixed(hash.layouts, 2 * int(request.flow) + (is_whole ? 1 : 0));
  const Loaded& loaded = programs_.find(key, request.is_captured, [&](Loaded& made) {
    if (std::exchange(made.key, std::nullopt) != key) {  // the parts outlast a rebuild
      made.program.unit_bytes =
          split_rows(shapes_of(fields), request.flow == Flow::forward, made.parts.restart());
      made.program.hash_of_fields = hash_of_rows(fields);
      made.parts.upload(exec);
    }
    made.key = key;
    load(exec, transit, request, made);
  });

  fields_.bind(exec, transit.buffer, fields, hash, request.is_captured);
  tables_.segments = segments_.on_device();
  tables_.parts = loaded.parts.on_device();
  tables_.entries = loaded.has_chains ? chains_.entries() : Span<const RowEntry>();
  ShiftVectors* shift = tables_.shifts;
  for (std::size_t f = 0; f < fields.size(); ++f) {
    if (!fields[f].impl_shape().is_shifted) continue;
    for (int axis = 0; axis < 3; ++axis)
      std::copy_n(fields[f].impl_shift()[axis].begin(), 3, shift->values[axis]);
    shift++->on_device = runs_on_host<Exec> ? nullptr : fields[f].impl_shift_on_device();
  }
  return loaded.program;
}

template <class Exec>
void RowPacking<Exec>::run(const Exec& exec, const Phase& phase) const {
  const RowWork& work = phase.rows;
  if (work.team_count() == 0) return;
  if constexpr (runs_on_host<Exec>) {
    const int threads = threads_for(exec, 3 * std::int64_t(work.rows) * work.part_count);
    for_shares(label_of(phase), exec, threads, [&](const Share& share) {
      run_rows_on_host(tables_, work, fields_.arrays(), share, links_.row_count);
    });
  } else {
    Kokkos::parallel_for(label_of(phase), RowKernel<Exec>::Team::policy(exec, work.team_count()),
                         RowKernel<Exec>{tables_, work, fields_.arrays()});
  }
}

template <class Exec>
void RowPacking<Exec>::add_tables(FusedLaunch& launch) const {
  launch.rows = tables_;
  launch.arrays = fields_.arrays();
}

SUNDOG_IMPL_INSTANTIATE(RowPacking)

}  // namespace Sundog::Impl
