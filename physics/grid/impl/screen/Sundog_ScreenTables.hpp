#pragma once

#include <Sundog_GridSystem.hpp>
#include <impl/screen/Sundog_AtomBins.hpp>

#include <vector>

namespace Sundog::Impl {

/// No term that it adds to a function exceeds size * max(r, 1)^l * exp(-exponent r^2).
struct PrimitiveBound {
  int set, index, l;
  double exponent, log_size;
};

/// A Gaussian has no reach beyond this many of its widths.
inline constexpr double most_widths = 100;

/// Where the product of two primitives falls below the threshold for good; zero if it never rises
/// above it.
SUNDOG_IMPL_INLINE double radius_of(const PrimitiveBound& a, const PrimitiveBound& b,
                                    double distance, double log_threshold) {
  const double exponent = a.exponent + b.exponent;
  const double from_a = distance * b.exponent / exponent;
  const double excess = a.log_size + b.log_size - a.exponent * from_a * distance - log_threshold;
  const auto log_growth = [](int l, double r) { return l > 0 && r > 1 ? l * Math::log(r) : 0; };
  // This falls towards the outermost solution from any start beyond it.
  double radius = most_widths / Math::sqrt(exponent);
  for (int round = 0; round < 4 && radius > 0; ++round) {
    const double growth =
        log_growth(a.l, radius + from_a) + log_growth(b.l, radius + distance - from_a);
    radius = Math::sqrt(larger(0.0, excess + growth) / exponent);
  }
  return radius;
}

struct ScreenKind {
  int first_primitive, end_primitive;
  int function_count;
};

/// Turns pairs of atoms into tasks.
struct ProductScreen {
  Span<const int> atom_kinds;
  Span<const ScreenKind> kinds;
  Span<const PrimitiveBound> primitives;
  double least_exponent, log_threshold;
  double highest_exponents[GridTaskList::max_levels];  // that each level resolves
  int level_count;

  SUNDOG_IMPL_INLINE const ScreenKind& kind_of(int atom) const { return kinds[atom_kinds[atom]]; }

  /// Calls visit(task) for each product that matters.
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_tasks(const AtomPair& pair, int block, const Visit& visit) const {
    const double* r = pair.rab;
    const double distance2 = r[0] * r[0] + r[1] * r[1] + r[2] * r[2];
    const double distance = Math::sqrt(distance2);
    // Most products fail this bound on their polynomials, which costs them no logarithm.
    const double log_farthest = Math::log(1 + distance + most_widths / Math::sqrt(least_exponent));
    for (int p = kind_of(pair.a).first_primitive; p < kind_of(pair.a).end_primitive; ++p) {
      for (int q = kind_of(pair.b).first_primitive; q < kind_of(pair.b).end_primitive; ++q) {
        const PrimitiveBound& a = primitives[p];
        const PrimitiveBound& b = primitives[q];
        const double exponent = a.exponent + b.exponent;
        const double room = a.log_size + b.log_size + (a.l + b.l) * log_farthest - log_threshold;
        if (a.exponent * b.exponent * distance2 > room * exponent) continue;
        const double radius = radius_of(a, b, distance, log_threshold);
        if (radius == 0) continue;
        int level = 0;
        while (level + 1 < level_count && exponent <= highest_exponents[level + 1]) ++level;
        visit(GridTask{level,
                       block,
                       pair.a,
                       pair.b,
                       a.set,
                       b.set,
                       a.index,
                       b.index,
                       radius,
                       {r[0], r[1], r[2]}});
      }
    }
  }

  SUNDOG_IMPL_INLINE std::int64_t block_size(const AtomPair& pair) const {
    return std::int64_t(kind_of(pair.a).function_count) * kind_of(pair.b).function_count;
  }
};

/// What screening needs of a system, apart from its positions.
struct ScreenTables {
  GridTaskList list;  // without positions, blocks and tasks
  std::vector<ScreenKind> kinds;
  std::vector<PrimitiveBound> primitives;
  AtomBins bins = {};
  ProductScreen products = {};  // without its arrays
  bool has_block_for_each_image = false;

  ScreenTables() = default;

  /// Throws if a number is out of range.
  explicit ScreenTables(const GridSystem& system);
};

}  // namespace Sundog::Impl
