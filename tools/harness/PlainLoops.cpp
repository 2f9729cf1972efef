#include <harness/ParticleCode.hpp>

#include <mpi.h>

#include <algorithm>
#include <array>
#include <vector>

namespace Sundog::Tools {
namespace {

class PlainLoops final : public ParticleCode {
 public:
  PlainLoops(const CubicCell& cell, Atoms& atoms)
      : cell_(cell), atoms_(atoms), out_(atom_values * atoms.ids.size()), in_(out_.size()) {}

  void migrate() override {
    double* const x = atoms_.x.data();
    const double periods[3] = {cell_.period(0), cell_.period(1), cell_.period(2)};
    for (int i = 0; i < atoms_.home; ++i) {
      for (int c = 0; c < 3; ++c) {
        if (x[3 * i + c] < 0) x[3 * i + c] += periods[c];
        if (x[3 * i + c] >= periods[c]) x[3 * i + c] -= periods[c];
      }
    }
    for (int axis = 0; axis < 3; ++axis) {
      const int sent = take_leavers(axis);
      for (int side = 0; side < std::min(2, cell_.ranks[axis] - 1); ++side) {
        keep_own(axis, swap_counted(cell_.neighbour(axis, 2 * side - 1),
                                    cell_.neighbour(axis, 1 - 2 * side), sent));
      }
    }
  }

  void find_ghosts() override {
    atoms_.rows = atoms_.home;
    for (int axis = 0; axis < 3; ++axis) {
      const int known = atoms_.rows;
      for (const int side : {-1, 1})
        make_swap(axis, side, known, swaps_[2 * axis + (side + 1) / 2]);
    }
  }

  void send_positions() override {
    double* const x = atoms_.x.data();
    for (const Swap& swap : swaps_) {
      double* out = swap.to == cell_.rank ? &x[3 * swap.first] : out_.data();
      for (const int i : swap.rows) {
        for (int c = 0; c < 3; ++c) *out++ = x[3 * i + c] + swap.shift[c];
      }
      if (swap.to != cell_.rank)
        trade(out_.data(), 3 * int(swap.rows.size()), swap.to, &x[3 * swap.first], 3 * swap.count,
              swap.from);
    }
  }

  void return_forces() override {
    double* const f = atoms_.f.data();
    for (auto swap = swaps_.rbegin(); swap != swaps_.rend(); ++swap) {
      const double* in = &f[3 * swap->first];
      if (swap->to != cell_.rank) {
        trade(in, 3 * swap->count, swap->from, in_.data(), 3 * int(swap->rows.size()), swap->to);
        in = in_.data();
      }
      for (const int i : swap->rows) {
        for (int c = 0; c < 3; ++c) f[3 * i + c] += *in++;
      }
    }
  }

 private:
  static constexpr int atom_values = 7, ghost_values = 4;

  struct Swap {
    int to = 0, from = 0, first = 0, count = 0;
    std::array<double, 3> shift = {};
    std::vector<int> rows;
  };

  static void trade(const double* out, int sent, int to, double* in, int got, int from) {
    MPI_Sendrecv(out, sent, MPI_DOUBLE, to, 0, in, got, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }

  int swap_counted(int to, int from, int sent) {
    int got = 0;
    MPI_Sendrecv(&sent, 1, MPI_INT, to, 0, &got, 1, MPI_INT, from, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    trade(out_.data(), sent, to, in_.data(), got, from);
    return got;
  }

  /// Returns the number of values that it has packed.
  int take_leavers(int axis) {
    double* const x = atoms_.x.data();
    std::int64_t* const ids = atoms_.ids.data();
    const double low = cell_.low(axis);
    const double high = low + cell_.edge;
    int sent = 0;
    for (int i = 0; i < atoms_.home;) {
      if (x[3 * i + axis] >= low && x[3 * i + axis] < high) {
        ++i;
        continue;
      }
      const int last = --atoms_.home;
      for (double* field : {x, atoms_.v.data()}) {
        for (int c = 0; c < 3; ++c)
          out_[sent++] = std::exchange(field[3 * i + c], field[3 * last + c]);
      }
      out_[sent++] = double(std::exchange(ids[i], ids[last]));
    }
    return sent;
  }

  void keep_own(int axis, int values) {
    for (const double* atom = in_.data(); atom < in_.data() + values; atom += atom_values) {
      if (atom[axis] < cell_.low(axis) || atom[axis] >= cell_.low(axis) + cell_.edge) continue;
      std::copy_n(atom, 3, &atoms_.x.data()[3 * atoms_.home]);
      std::copy_n(atom + 3, 3, &atoms_.v.data()[3 * atoms_.home]);
      atoms_.ids.data()[atoms_.home++] = std::int64_t(atom[6]);
    }
  }

  void make_swap(int axis, int side, int known, Swap& swap) {
    double* const x = atoms_.x.data();
    std::int64_t* const ids = atoms_.ids.data();
    swap.to = cell_.neighbour(axis, side);
    swap.from = cell_.neighbour(axis, -side);
    swap.shift[axis] = cell_.shift(axis, side);
    const double bound =
        side * (cell_.low(axis) + (side < 0 ? cell_.cutoff : cell_.edge - cell_.cutoff));
    swap.rows.clear();
    for (int i = 0; i < known; ++i) {
      if (side * x[3 * i + axis] >= bound) swap.rows.push_back(i);
    }
    int sent = 0;
    for (const int i : swap.rows) {
      for (int c = 0; c < 3; ++c) out_[sent++] = x[3 * i + c] + swap.shift[c];
      out_[sent++] = double(ids[i]);
    }
    const bool is_local = swap.to == cell_.rank;
    swap.first = atoms_.rows;
    swap.count = (is_local ? sent : swap_counted(swap.to, swap.from, sent)) / ghost_values;
    const double* ghost = is_local ? out_.data() : in_.data();
    for (int k = 0; k < swap.count; ++k, ghost += ghost_values) {
      std::copy_n(ghost, 3, &x[3 * atoms_.rows]);
      ids[atoms_.rows++] = std::int64_t(ghost[3]);
    }
  }

  CubicCell cell_;
  Atoms& atoms_;
  std::vector<double> out_, in_;
  std::array<Swap, 6> swaps_;
};

}  // namespace

std::unique_ptr<ParticleCode> plain_loops(const CubicCell& cell, Atoms& atoms) {
  return std::make_unique<PlainLoops>(cell, atoms);
}

}  // namespace Sundog::Tools
