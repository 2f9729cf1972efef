#include <harness/ParticleCode.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>

namespace Sundog::Tools {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::View<int*>;
using Values = Kokkos::View<double*, Impl::PinnedSpace>;

/// Lists the rows whose coordinate is within a range, or those where it is not.
struct Select {
  using value_type = int;

  Atoms::Vectors x;
  int axis;
  double low, high;
  bool within;
  Rows rows;

  KOKKOS_FUNCTION void operator()(int i, int& count, bool is_final) const {
    if ((x(i, axis) >= low && x(i, axis) < high) != within) return;
    if (is_final) rows(count) = i;
    ++count;
  }
};

/// Copies listed rows, or those from `first_source` on. Either end may be a message.
struct Copy {
  enum Fields { positions = 3, with_ids = 4, with_velocities = 7 };
  static constexpr int message = -1;

  Atoms atoms;
  Fields fields;
  Values values;
  Rows sources = {}, targets = {};
  int first_source = message, first_target = message;
  double shift[3] = {};

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    const std::int64_t from = sources.size() > 0 ? sources(k) : first_source;
    const std::int64_t to = targets.size() > 0 ? targets(k)
                            : first_target < 0 ? message
                                               : first_target + k;
    const auto copy = [&](int place, const auto& at, double step) {
      const double value = (from == message ? values(k * fields + place) : double(at(from))) + step;
      if (to == message) values(k * fields + place) = value;
      if (to != message) at(to) = std::decay_t<decltype(at(to))>(value);
    };
    for (int c = 0; c < 3; ++c) {
      copy(
          c, [&](std::int64_t i) -> double& { return atoms.x(i, c); }, shift[c]);
      if (fields == with_velocities)
        copy(
            4 + c, [&](std::int64_t i) -> double& { return atoms.v(i, c); }, 0);
    }
    if (fields != positions)
      copy(
          3, [&](std::int64_t i) -> std::int64_t& { return atoms.ids(i); }, 0);
  }
};

struct Wrap {
  Atoms::Vectors x;
  double periods[3];

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (int c = 0; c < 3; ++c) {
      if (x(i, c) < 0) x(i, c) += periods[c];
      if (x(i, c) >= periods[c]) x(i, c) -= periods[c];
    }
  }
};

/// Packs the forces of some ghosts, or adds them, from the message if there is one.
struct ReturnForces {
  Atoms::Vectors f;
  Rows rows;
  int first;
  Values values;

  KOKKOS_FUNCTION void operator()(std::int64_t k) const {
    for (int c = 0; c < 3; ++c) {
      if (rows.size() == 0) values(3 * k + c) = f(first + k, c);
      if (rows.size() > 0) f(rows(k), c) += values.size() > 0 ? values(3 * k + c) : f(first + k, c);
    }
  }
};

class PlainKokkos final : public ParticleCode {
 public:
  PlainKokkos(const CubicCell& cell, Atoms& atoms)
      : cell_(cell),
        atoms_(atoms),
        out_("out", Copy::with_velocities * atoms.ids.size()),
        in_("in", out_.size()),
        gaps_("gaps", atoms.ids.size()),
        fillers_("fillers", atoms.ids.size()) {
    for (Swap& swap : swaps_) swap.rows = Rows("rows", atoms.ids.size());
  }

  // An arrival for the other neighbour is dropped, as if it left again.
  void migrate() override {
    run(atoms_.home, Wrap{atoms_.x, {cell_.period(0), cell_.period(1), cell_.period(2)}});
    for (int axis = 0; axis < 3; ++axis) {
      if (cell_.ranks[axis] == 1) continue;
      const int sent = drop_leavers(axis, true);
      for (int side = 0; side < std::min(2, cell_.ranks[axis] - 1); ++side) {
        const int to = cell_.neighbour(axis, 2 * side - 1);
        const int from = cell_.neighbour(axis, 1 - 2 * side);
        const int got = trade_count(sent, to, from);
        trade(sent * Copy::with_velocities, to, got * Copy::with_velocities, from);
        run(got, Copy{atoms_, Copy::with_velocities, in_, {}, {}, Copy::message, atoms_.home});
        atoms_.home += got;
      }
      if (cell_.ranks[axis] > 2) drop_leavers(axis, false);
    }
  }

  void find_ghosts() override {
    atoms_.rows = atoms_.home;
    for (int s = 0, known = 0; s < 6; ++s) {
      const int axis = s / 2;
      const int side = s % 2 * 2 - 1;
      if (side < 0) known = atoms_.rows;
      Swap& swap = swaps_[s];
      swap.to = cell_.neighbour(axis, side);
      swap.from = cell_.neighbour(axis, -side);
      swap.shift = cell_.shift(axis, side);
      const double low = cell_.low(axis) + (side < 0 ? 0 : cell_.edge - cell_.cutoff);
      swap.sent = select(0, known, {atoms_.x, axis, low, low + cell_.cutoff, true, swap.rows});
      swap.got = swap.to == cell_.rank ? swap.sent : trade_count(swap.sent, swap.to, swap.from);
      swap.first = atoms_.rows;
      atoms_.rows += swap.got;
      forward(s, Copy::with_ids);
    }
  }

  void send_positions() override {
    for (int s = 0; s < 6; ++s) forward(s, Copy::positions);
  }

  void return_forces() override {
    for (auto swap = swaps_.rbegin(); swap != swaps_.rend(); ++swap) {
      const bool is_local = swap->to == cell_.rank;
      if (!is_local) run(swap->got, ReturnForces{atoms_.f, {}, swap->first, out_});
      if (!is_local) trade(3 * swap->got, swap->from, 3 * swap->sent, swap->to);
      run(swap->sent, ReturnForces{atoms_.f, swap->rows, swap->first, is_local ? Values() : in_});
    }
  }

 private:
  struct Swap {
    int to = 0, from = 0, first = 0, sent = 0, got = 0;
    double shift = 0;
    Rows rows;
  };

  template <class Kernel>
  void run(int count, const Kernel& kernel) const {
    Impl::for_range("plain Kokkos", exec_, count, kernel);
  }

  int select(int first, int end, const Select& kernel) const {
    return Impl::total_of_scan<int>("plain Kokkos", exec_, first, end, kernel);
  }

  static int trade_count(int sent, int to, int from) {
    int got = 0;
    MPI_Sendrecv(&sent, 1, MPI_INT, to, 0, &got, 1, MPI_INT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    return got;
  }

  void trade(int sent, int to, int got, int from) const {
    exec_.fence();
    MPI_Sendrecv(out_.data(), sent, MPI_DOUBLE, to, 0, in_.data(), got, MPI_DOUBLE, from, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }

  /// Returns their number.
  int drop_leavers(int axis, bool packs) {
    const double low = cell_.low(axis);
    const int count = select(0, atoms_.home, {atoms_.x, axis, low, low + cell_.edge, false, gaps_});
    if (packs) run(count, Copy{atoms_, Copy::with_velocities, out_, gaps_});
    const int filled = select(atoms_.home - count, atoms_.home,
                              {atoms_.x, axis, low, low + cell_.edge, true, fillers_});
    run(filled, Copy{atoms_, Copy::with_velocities, {}, fillers_, gaps_});
    atoms_.home -= count;
    return count;
  }

  void forward(int s, Copy::Fields fields) const {
    const Swap& swap = swaps_[s];
    const bool is_local = swap.to == cell_.rank;
    Copy pack = {atoms_, fields, out_, swap.rows, {}, 0, is_local ? swap.first : Copy::message};
    pack.shift[s / 2] = swap.shift;
    run(swap.sent, pack);
    if (is_local) return;
    trade(swap.sent * fields, swap.to, swap.got * fields, swap.from);
    run(swap.got, Copy{atoms_, fields, in_, {}, {}, Copy::message, swap.first});
  }

  Exec exec_;
  CubicCell cell_;
  Atoms& atoms_;
  Values out_, in_;
  Rows gaps_, fillers_;
  std::array<Swap, 6> swaps_;
};

}  // namespace

std::unique_ptr<ParticleCode> plain_kokkos(const CubicCell& cell, Atoms& atoms) {
  return std::make_unique<PlainKokkos>(cell, atoms);
}

}  // namespace Sundog::Tools
