#pragma once

#include <impl/domain/Sundog_BindKernels.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>

namespace Sundog::Impl {

/// Where a fragment lies.
struct FragmentSeat {
  int tile;  // among those of its batch
  bool is_last;
  TileLoad before;
};

/// Fragments are packed in batches, one after the other within each. Every batch has two runs of
/// tiles: for its fragments without ghosts, and after all of those for the others.
struct Batches {
  static constexpr int least_size = 128, greatest_size = 2048;

  UnmanagedView<int*> tiles;  // of each run: their number, and then the first
  int home_count;

  KOKKOS_FUNCTION int size_for(int copies) const {
    constexpr std::int64_t atoms_per_batch = 4096;  // its last tile is partly empty
    return int(smaller<std::int64_t>(
        larger<std::int64_t>(atoms_per_batch * copies / larger(1, home_count), least_size),
        greatest_size));
  }

  KOKKOS_FUNCTION int& tiles_of(int batch, bool has_ghosts) const {
    return tiles[batch + (has_ghosts ? tiles.size() / 2 : 0)];
  }
};

/// A team for each batch. All lanes fetch and store, and one packs each run, from scratch.
template <class Exec>
struct SeatFragmentsKernel {
  static constexpr int width = 128;

  struct Totals {
    std::int64_t interactions, unproven;
    std::uint32_t balance;
  };

  struct Scratch {
    static constexpr int no_run = 2, is_last = 1 << 15;

    TileLoad loads[Batches::greatest_size];  // a fragment's own, and then of those before it
    std::uint16_t tiles[Batches::greatest_size];
    std::uint8_t runs[Batches::greatest_size];
    Totals totals[width];
  };
  using Team = LaneTeam<Exec, width, Scratch, 4>;

  CopyList list;
  UnmanagedView<const FragmentChoice*> choices;
  UnmanagedView<FragmentSeat*> seats;
  Batches batches;
  TileLoad capacity;

  KOKKOS_FUNCTION void operator()(const typename Team::Member& member) const {
    const Team team(member);
    Scratch& scratch = team.scratch();
    const int size = batches.size_for(list.count());
    const std::int64_t first = std::int64_t(team.index()) * size;
    const int count =
        int(smaller<std::int64_t>(size, larger<std::int64_t>(0, list.count() - first)));
    team.step([&](int lane) { fetch(scratch, first, count, lane); });
    team.step([&](int lane) {
      constexpr int apart = width / 4;  // so that they do not wait for each other
      if (lane == 0 || lane == apart) pack(scratch, team.index(), count, lane == apart);
      if (lane == 2 * apart && count > 0) add_totals(scratch);
    });
    team.last_step([&](int lane) {
      for (int c = lane; c < count; c += width) {
        seats[first + c] = {scratch.tiles[c] & (Scratch::is_last - 1),
                            (scratch.tiles[c] & Scratch::is_last) != 0, scratch.loads[c]};
      }
    });
  }

  KOKKOS_FUNCTION void fetch(Scratch& scratch, std::int64_t first, int count, int lane) const {
    Totals totals = {};
    for (int c = lane; c < count; c += width) {
      const FragmentChoice& choice = choices[first + c];
      scratch.loads[c] = choice.load;
      scratch.tiles[c] = 0;
      scratch.runs[c] = choice.records == 0 ? Scratch::no_run : int(choice.has_ghosts);
      totals.interactions += choice.interactions;
      totals.balance += choice.balance;
      if (choice.unproven != 0)
        totals.unproven = (first + c) * Fragment::max_records + choice.unproven;
    }
    scratch.totals[lane] = totals;
  }

  KOKKOS_FUNCTION void pack(Scratch& scratch, int batch, int count, bool has_ghosts) const {
    std::uint16_t tile = 0;
    int last = -1;
    TileLoad load = {};
    const auto seat = [&](int c, TileLoad own) {
      if ((load + own).exceeds(capacity)) {
        scratch.tiles[last] = tile++ | Scratch::is_last;
        load = {};
      }
      scratch.tiles[last = c] = tile;
      scratch.loads[c] = load;
      load = load + own;
    };
    constexpr int ahead = 8;  // loads that a GPU waits for together
    for (int first = 0; first < count; first += ahead) {
      TileLoad loads[ahead];
      bool is_own[ahead];
      SUNDOG_IMPL_UNROLLED(k, ahead) {
        const int c = smaller(first + k, count - 1);
        is_own[k] = c == first + k && scratch.runs[c] == int(has_ghosts);
        loads[k] = is_own[k] ? scratch.loads[c] : TileLoad{};
      }
      SUNDOG_IMPL_UNROLLED(k, ahead) {
        if (is_own[k]) seat(first + k, loads[k]);
      }
    }
    if (last >= 0) scratch.tiles[last] = tile++ | Scratch::is_last;
    batches.tiles_of(batch, has_ghosts) = tile;
  }

  KOKKOS_FUNCTION void add_totals(const Scratch& scratch) const {
    Totals all = {};
    for (const Totals& own : scratch.totals)
      all = {all.interactions + own.interactions, larger(all.unproven, own.unproven),
             all.balance + own.balance};
    Kokkos::atomic_add(&list.status->interactions, all.interactions);
    Kokkos::atomic_add(&list.status->balance, std::int64_t(all.balance));
    if (all.unproven != 0) Kokkos::atomic_fetch_max(&list.status->unproven, all.unproven);
  }
};

/// A scan that turns each run's number of tiles into its first.
struct NumberTilesKernel {
  using value_type = int;

  UnmanagedView<int*> tiles;
  BindStatus* status;

  KOKKOS_FUNCTION void operator()(int run, int& sum, bool is_final) const {
    const int first = sum;
    sum += tiles[run];
    if (!is_final) return;
    tiles[run] = first;
    if (run == int(tiles.size() / 2)) status->home_only_tiles = first;
    if (run + 1 == int(tiles.size())) status->tiles = sum;
  }
};

}  // namespace Sundog::Impl
