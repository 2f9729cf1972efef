#include <impl/boxes/Sundog_BoxChunking.hpp>
#include <impl/boxes/Sundog_BoxPacking.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Impl {
namespace {

/// The adjoint of the average and of the piecewise-constant transfer. The first team of a field
/// does all of its transfers in turn, since they add to the same values.
template <class Exec>
struct AdjointKernel {
  using Index = LevelTransfer::Index;

  LevelLaunch launch;

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    int next = team.league_rank();
    const int array = launch.transfers[next].array;
    if (next > 0 && launch.transfers[next - 1].array == array) return;
    for (; next < launch.count && launch.transfers[next].array == array; ++next) {
      const LevelTransfer box = launch.transfers[next];
      int coarse[4] = {0, 0, 0, box.extents[3]};
      for (int a = 0; a < 3; ++a)
        coarse[a] = box.restricts ? box.extents[a] : (box.first_child[a] + box.extents[a] + 1) / 2;
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, LevelTransfer::size_of(coarse)),
                           [&](int value) { add(box, LevelTransfer::index_of(value, coarse)); });
      team.team_barrier();
    }
  }

  KOKKOS_FUNCTION void add(const LevelTransfer& box, const Index& coarse) const {
    const int children[4] = {box.children[0], box.children[1], box.children[2], 1};
    const int count = LevelTransfer::size_of(children);
    for (int child = 0; child < count; ++child) {
      Index fine = LevelTransfer::index_of(child, children);
      bool is_within = true;
      for (int a = 0; a < 3; ++a) {
        fine.at[a] += 2 * coarse.at[a] - box.first_child[a];
        is_within = is_within && fine.at[a] >= 0 && fine.at[a] < box.extents[a];
      }
      fine.at[3] = coarse.at[3];
      if (!box.restricts && !is_within) continue;
      char* const owned = box.in_field(launch.arrays, box.restricts ? fine : coarse);
      const double value = box.load(box.packed(launch.arrays, box.restricts ? coarse : fine));
      box.store(owned, box.load(owned) + (box.restricts ? value / count : value));
    }
  }
};

}  // namespace

template <class Exec>
BoxPacking<Exec>::BoxPacking()
    : restriction(launcher_of<Exec>("Sundog::halo::restrict", AverageRestriction())),
      prolongation(launcher_of<Exec>("Sundog::halo::prolong", ConstantProlongation())) {}

template <class Exec>
void BoxPacking<Exec>::assign(const Exec& exec, BoxLinks links) {
  links_ = std::move(links);
  programs_.forget();
  overlap_.forget();
  fields_.forget();
  if (!links_.has_levels) return;
  std::int64_t most = 0;
  for (const auto& pulse : links_.pulses) {
    std::int64_t bytes = 0;
    for (const BoxLink& link : pulse[owner_side]) {
      const BoxForm& form = links_.forms[link.form];
      bytes += form.levels.kind != LevelChange::none ? packed_bytes(form.packed) : 0;
    }
    most = std::max(most, bytes);
  }
  transferred_.resize_with_room(exec, most);
}

template <class Exec>
void BoxPacking<Exec>::load(const Exec& exec, const Transit& transit, const Request& request,
                            Loaded& loaded) const {
  const CallFields taken(links_, request.only_fields);
  require_like(request.fields, taken.planned);
  require_usable<Exec>(request.fields, Access::write, request.flow != Flow::forward);
  SUNDOG_IMPL_REQUIRE(request.flow != Flow::reverse_overwrite || !links_.has_levels,
                      "`overwrite` is for plans whose blocks are all on one level");
  const bool has_teams = transit.is_fused || !runs_on_host<Exec>;
  const int workers =
      runs_on_host<Exec> ? exec.concurrency() : exec.concurrency() / chunk_lanes / 8;
  BoxChunking chunking(links_, transit, request, taken, workers, loaded.chunks.restart(has_teams),
                       loaded.transfers.restart());
  loaded.program.assign(
      exec, transit, request.flow, [&](Phase & phase, int pulse, Side side) -> auto& {
        return chunking.describe(phase, pulse, side);
      });
  loaded.chunks.upload(exec);
  loaded.transfers.upload(exec);
}

template <class Exec>
const Program<Exec>& BoxPacking<Exec>::prepare(const Exec& exec, const Transit& transit,
                                               const Request& request) {
  const FieldsHash hash(request.fields, false);
  std::uint64_t selection = 0;
  for (const int number : request.only_fields) selection = mixed(selection, number);
  const std::uint64_t key = mixed(mixed(hash.layouts, selection), int(request.flow));
  loaded_ = &programs_.find(key, request.is_captured, [&](Loaded& made) {
    load(exec, transit, request, made);
    made.program.hash_of_fields = selection;
  });
  const auto regions = [&] {
    return used_regions(links_, {links_, request.only_fields}, request.flow);
  };
  overlap_.require_none(mixed(key, hash.addresses), request.fields, regions);
  fields_.bind(exec, transit.buffer, request.fields, hash, request.is_captured,
               transferred_.data());
  return loaded_->program;
}

template <class Exec>
void BoxPacking<Exec>::run(const Exec& exec, const Phase& phase) const {
  loaded_->chunks.run(exec, label_of(phase), phase.chunks, fields_.arrays());
}

template <class Exec>
void BoxPacking<Exec>::add_tables(FusedLaunch& launch) const {
  launch.chunks = loaded_->chunks.lists();
  launch.arrays = fields_.arrays();
}

template <class Exec>
void BoxPacking<Exec>::transfer_between_levels(const Exec& exec, const Phase& phase) const {
  const LevelLaunch launch = {
      loaded_->transfers.on_device().subspan(phase.first_transfer, phase.transfer_count),
      phase.transfer_count, fields_.arrays()};
  if (!phase.packs)
    return launch.run("Sundog::halo::add_between_levels", exec, AdjointKernel<Exec>{launch});
  (loaded_->transfers.on_host()[phase.first_transfer].restricts ? restriction : prolongation)(
      exec, launch);
}

SUNDOG_IMPL_INSTANTIATE(BoxPacking)

}  // namespace Sundog::Impl
