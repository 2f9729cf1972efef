// A blob drifts and spreads across a periodic square, and the blocks under it are refined as it
// goes. Where levels meet, the finer block owns the fluxes, so the total stays the same to
// round-off. The run is made on all ranks and again on one, and must give the same bits.

#include "Forest.hpp"

#include <Sundog_BlockHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <cmath>
#include <cstdint>
#include <cstring>
#include <iostream>
#include <utility>
#include <vector>

namespace Refinement {

using Exec = Kokkos::DefaultExecutionSpace;
using Values = Kokkos::View<double***, Kokkos::LayoutRight>;  // (block, y, x)
using Cells = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>>;

constexpr int steps = 240, steps_per_regrid = 8;
constexpr double speed_x = 0.3, speed_y = 0.2, diffusivity = 0.02;  // in fine cells and steps

/// A plane through the coarse value, whose children have that value for their mean.
struct LinearProlongation {
  KOKKOS_FUNCTION double operator()(const Sundog::LevelStencil& coarse) const {
    const double slope_x = (coarse(1, 0, 0) - coarse(-1, 0, 0)) / 4;
    const double slope_y = (coarse(0, 1, 0) - coarse(0, -1, 0)) / 4;
    return coarse(0, 0, 0) + (coarse.child[0] - 0.5) * slope_x + (coarse.child[1] - 0.5) * slope_y;
  }
};

struct Result {
  double first_total, last_total;
  std::uint64_t sum_of_bits;
  int changes;
};

class Advection {
 public:
  explicit Advection(MPI_Comm comm) : comm_(comm), context_(comm), halo_(exec_, context_, {}) {
    halo_.set_prolongation(LinearProlongation());
  }

  Result run() {
    // Every root starts fine, and those that the blob does not need are coarsened at once.
    forest_.is_refined.assign(root_count, 1);
    build([](const Leaf& leaf, int y, int x) {
      return std::exp(-(std::pow(leaf.x + x - 40.0, 2) + std::pow(leaf.y + y - 90.0, 2)) / 60);
    });
    Result result = {total(), 0, 0, 0};
    for (int s = 0; s < steps; ++s) {
      if (s % steps_per_regrid == 0) result.changes += regrid();
      step();
    }
    result.last_total = total();
    for_cells([&](const Leaf& leaf, double value) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, &value, sizeof bits);
      result.sum_of_bits += bits * (2 * leaf.id() + 1);
    });
    MPI_Allreduce(MPI_IN_PLACE, &result.sum_of_bits, 1, MPI_UINT64_T, MPI_SUM, comm_);
    return result;
  }

  void step() {
    const int count = int(leaves_.size());
    const Values u = u_;
    const Values flux_x = flux_x_;
    const Values flux_y = flux_y_;
    const auto cell = cell_;
    halo_.forward(exec_, values_, {{}, {0}});
    Kokkos::parallel_for(
        "fluxes", Cells(exec_, {0, 0, 0}, {count, n, n + 1}),
        KOKKOS_LAMBDA(int b, int along, int face) {
          const double spread = diffusivity / cell(b);
          flux_x(b, along, face) =
              (speed_x + spread) * u(b, along + 1, face) - spread * u(b, along + 1, face + 1);
          flux_y(b, face, along) =
              (speed_y + spread) * u(b, face, along + 1) - spread * u(b, face + 1, along + 1);
        });
    halo_.forward(exec_, fluxes_, {{}, {1, 2}});
    Kokkos::parallel_for(
        "update", Cells(exec_, {0, 0, 0}, {count, n, n}), KOKKOS_LAMBDA(int b, int y, int x) {
          u(b, y + 1, x + 1) -=
              (flux_x(b, y, x + 1) - flux_x(b, y, x) + flux_y(b, y + 1, x) - flux_y(b, y, x)) /
              cell(b);
        });
  }

 private:
  /// Makes this rank's blocks, with value(leaf, y, x) in their cells, and plans their halo.
  template <class Value>
  void build(const Value& value) {
    leaves_.clear();
    for (int root = context_.rank(); root < root_count; root += context_.size()) {
      for (const Leaf& leaf : forest_.leaves_at(root % roots_along, root / roots_along))
        leaves_.push_back(leaf);
    }
    u_ = Values("u", leaves_.size(), n + 2, n + 2);
    flux_x_ = Values("flux x", leaves_.size(), n, n + 1);
    flux_y_ = Values("flux y", leaves_.size(), n + 1, n);
    cell_ = Kokkos::View<double*>("cell widths", leaves_.size());
    const auto u = Kokkos::create_mirror_view(u_);
    const auto cell = Kokkos::create_mirror_view(cell_);
    std::vector<Sundog::Block> blocks;
    values_.clear();
    fluxes_.clear();
    for (int b = 0; b < int(leaves_.size()); ++b) {
      for (int i = 0; i < n * n; ++i) u(b, i / n + 1, i % n + 1) = value(leaves_[b], i / n, i % n);
      cell(b) = double(leaves_[b].width) / n;
      blocks.push_back(block_of(b));
    }
    Kokkos::deep_copy(u_, u);
    Kokkos::deep_copy(cell_, cell);
    halo_.rebuild(exec_, blocks);
  }

  Sundog::Block block_of(int b) {
    const auto own = [&](const Values& all) {
      return Kokkos::subview(all, b, Kokkos::ALL, Kokkos::ALL);
    };
    values_.emplace_back(own(u_));
    fluxes_.insert(fluxes_.end(), {own(flux_x_), own(flux_y_)});

    constexpr Sundog::SpaceAxes yx = {1, 0};
    Sundog::Block block = {leaves_[b].id(),
                           forest_.neighbours_of(leaves_[b], context_.size()),
                           {{own(u_), yx, 1}, {own(flux_x_), yx, 0}, {own(flux_y_), yx, 0}}};
    block.fields[1].staggered = {true, false};
    block.fields[2].staggered = {false, true};
    return block;
  }

  /// Refines the roots that hold much of the blob, and coarsens the others. Returns how many
  /// change.
  int regrid() {
    std::vector<int> wanted(root_count);
    for_cells([&](const Leaf& leaf, double value) { wanted[leaf.root] |= value > 0.01 ? 1 : 0; });
    MPI_Allreduce(MPI_IN_PLACE, wanted.data(), root_count, MPI_INT, MPI_MAX, comm_);

    const auto old = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u_);
    std::vector<int> first_block(root_count);
    for (int b = int(leaves_.size()) - 1; b >= 0; --b) first_block[leaves_[b].root] = b;
    const std::vector<int> was_refined = std::exchange(forest_.is_refined, wanted);
    const auto in_fine_cell = [&](int root, int y, int x) {
      return was_refined[root] != 0
                 ? old(first_block[root] + y / n * 2 + x / n, y % n + 1, x % n + 1)
                 : old(first_block[root], y / 2 + 1, x / 2 + 1);
    };
    build([&](const Leaf& leaf, int y, int x) {
      const auto fine = [&](int row, int column) { return in_fine_cell(leaf.root, row, column); };
      if (leaf.width == n) return fine(leaf.child / 2 * n + y, leaf.child % 2 * n + x);
      return ((fine(2 * y, 2 * x) + fine(2 * y, 2 * x + 1)) +
              (fine(2 * y + 1, 2 * x) + fine(2 * y + 1, 2 * x + 1))) /
             4;
    });
    int changes = 0;
    for (int root = 0; root < root_count; ++root)
      changes += wanted[root] != was_refined[root] ? 1 : 0;
    return changes;
  }

  template <class Visit>
  void for_cells(const Visit& visit) const {
    const auto u = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u_);
    for (int b = 0; b < int(leaves_.size()); ++b) {
      for (int i = 0; i < n * n; ++i) visit(leaves_[b], u(b, i / n + 1, i % n + 1));
    }
  }

  double total() const {
    long double own = 0;
    for_cells(
        [&](const Leaf& leaf, double value) { own += value * leaf.width * leaf.width / (n * n); });
    auto sum = double(own);
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, comm_);
    return sum;
  }

  Exec exec_;
  MPI_Comm comm_;
  Sundog::Context context_;
  Sundog::BlockHalo<> halo_;
  Forest forest_;
  std::vector<Leaf> leaves_;
  Values u_, flux_x_, flux_y_;
  Kokkos::View<double*> cell_;
  std::vector<Sundog::Field> values_, fluxes_;
};

}  // namespace Refinement

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const Refinement::Result all = Refinement::Advection(MPI_COMM_WORLD).run();
  const Refinement::Result alone = Refinement::Advection(MPI_COMM_SELF).run();
  const double drift = std::abs(all.last_total / all.first_total - 1);
  const bool are_alike = all.sum_of_bits == alone.sum_of_bits;
  std::cout << all.changes << " roots changed level; the total drifted by " << drift
            << "; one rank gives " << (are_alike ? "the same" : "other") << " bits\n";
  Kokkos::finalize();
  MPI_Finalize();
  return drift < 1e-14 && are_alike && all.changes > Refinement::root_count ? 0 : 1;
}
