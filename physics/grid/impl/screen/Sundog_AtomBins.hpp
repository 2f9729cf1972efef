#pragma once

// Finds the atoms and periodic images within a fixed distance of an atom. Atoms are sorted by bin
// and a bin is found by bisection, so a vacuum costs nothing.

#include <Sundog_GridSystem.hpp>
#include <impl/base/Sundog_Math.hpp>
#include <impl/base/Sundog_Search.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/tasks/Sundog_KeyedItem.hpp>

#include <cstdint>

namespace Sundog::Impl {

struct BinnedAtom {
  double wrapped[3];  // its position, less `cells` of the cell's vectors
  int cells[3];
  int bin[3];
};

/// Atom a, and the image of atom b that lies `translation` of the cell's vectors from b.
struct AtomPair {
  int a, b;
  int translation[3];
  double rab[3];
};

struct AtomBins {
  static constexpr double max_distance_in_cells = 1e8;

  double cell[3][3], inverse[3][3];
  bool periodic[3];
  int counts[3], reach[3];
  double distance;

  AtomBins() = default;

  /// Throws if the distance spans too many cells.
  AtomBins(const GridSystem& system, double longest_distance);

  /// The rows of bins along the first axis that a search visits.
  SUNDOG_IMPL_INLINE int rows() const { return (2 * reach[1] + 1) * (2 * reach[2] + 1); }

  SUNDOG_IMPL_INLINE std::uint64_t key_of(const int* bin) const {
    return (std::uint64_t(wrap(bin[2], counts[2])) * counts[1] + wrap(bin[1], counts[1])) *
               counts[0] +
           wrap(bin[0], counts[0]);
  }

  /// Returns false for a position that is too far away, or not finite.
  SUNDOG_IMPL_INLINE bool place(const double* x, BinnedAtom& atom) const {
    atom = {{x[0], x[1], x[2]}, {}, {}};
    for (int d = 0; d < 3; ++d) {
      const double along = x[0] * inverse[0][d] + x[1] * inverse[1][d] + x[2] * inverse[2][d];
      if (!(Math::fabs(along) <= max_distance_in_cells)) return false;
      atom.cells[d] = int(Math::floor(along));
      atom.bin[d] = smaller(counts[d] - 1, int((along - atom.cells[d]) * counts[d]));
      for (int c = 0; c < 3; ++c) atom.wrapped[c] -= atom.cells[d] * cell[d][c];
    }
    return true;
  }
};

[[noreturn]] void fail_at_atom(int atom, const double* position);

struct NeighbourSearch {
  AtomBins bins;
  Span<const BinnedAtom> atoms;
  Span<const KeyedItem> by_bin;
  int atom_count;

  /// Calls visit(pair) for the neighbours in one row of bins that are not numbered below `a`. The
  /// atom itself is among them. Returns how many atoms it has looked at, which its cost follows.
  template <class Visit>
  SUNDOG_IMPL_INLINE int for_row(int a, int row, const Visit& visit) const {
    const int* home = atoms[a].bin;
    const int side = 2 * bins.reach[1] + 1;
    int bin[3] = {0, home[1] + row % side - bins.reach[1], home[2] + row / side - bins.reach[2]};
    int looked_at = 0;
    for (bin[0] = home[0] - bins.reach[0]; bin[0] <= home[0] + bins.reach[0]; ++bin[0]) {
      const auto key = std::int64_t(bins.key_of(bin));
      const auto key_before = [&](int i) { return std::int64_t(by_bin[i - 1].group); };
      for (int i = last_not_above(key - 1, atom_count + 1, key_before);
           i < atom_count && key_before(i + 1) == key; ++i, ++looked_at) {
        if (by_bin[i].item >= a) try_pair(a, by_bin[i].item, bin, visit);
      }
    }
    return looked_at;
  }

  template <class Visit>
  SUNDOG_IMPL_INLINE void try_pair(int a, int b, const int* bin, const Visit& visit) const {
    AtomPair pair = {a, b, {}, {}};
    for (int d = 0; d < 3; ++d) {
      const int image = (bin[d] - wrap(bin[d], bins.counts[d])) / bins.counts[d];
      pair.translation[d] = image + atoms[a].cells[d] - atoms[b].cells[d];
      if (pair.translation[d] != 0 && !bins.periodic[d]) return;
      for (int c = 0; c < 3; ++c) pair.rab[c] += image * bins.cell[d][c];
    }
    double distance2 = 0;
    for (int c = 0; c < 3; ++c) {
      pair.rab[c] += atoms[b].wrapped[c] - atoms[a].wrapped[c];
      distance2 += pair.rab[c] * pair.rab[c];
    }
    if (distance2 <= bins.distance * bins.distance) visit(pair);
  }
};

}  // namespace Sundog::Impl
