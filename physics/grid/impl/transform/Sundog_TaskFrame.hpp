#pragma once

// What the transforms share. They link one task's Cartesian matrix, in powers of r - A and r - B,
// to its polynomial in u = r - P.

#include <impl/tasks/Sundog_Pairs.hpp>
#include <impl/transform/Sundog_FuncTerms.hpp>

#include <cstdint>

namespace Sundog::Impl {

enum class Transform { to_polynomial, to_cartesian, to_derivatives };
inline constexpr int transform_count = 3;

/// A task's derivatives are the force on a, the force on b, and the virial.
inline constexpr int first_virial_derivative = 6;
inline constexpr int derivative_count = first_virial_derivative + 9;

struct TransformArguments {
  Span<const PrimitivePair> tasks;
  int task_count;
  Span<double> cartesian;
  Span<double> derivatives;  // [derivative][task]
  CoefficientTable coefficients;
  std::int64_t spare_offset;  // to as many values again, for the derivatives of high shells

  FuncTerms func;
  bool with_virial;
  unsigned levels;  // a bit for each that takes part

  bool orthorhombic;
  Span<const SphereCutoff> cutoffs;
  Span<const double> axes_tables;
  int axes_table_size;

  SUNDOG_IMPL_INLINE bool has_level(int level) const { return (levels >> level & 1U) != 0; }

  /// The derivatives of a level that is left out are still written, as zeros.
  SUNDOG_IMPL_INLINE bool needs(Transform kind, int task) const {
    return kind == Transform::to_derivatives || has_level(int(tasks[task].level));
  }
};

class TaskFrame {
 protected:
  /// The derivatives that follow from the product's polynomial Q alone: both forces together are
  /// <2 (za + zb) u Q - dQ>, and the virial about P is the same with a factor u.
  struct Translation {
    double on_both[3] = {};
    double virial[9] = {};
  };

  SUNDOG_IMPL_INLINE TaskFrame(const TransformArguments& in, int index, int degree)
      : in_(in),
        index_(index),
        task_(in.tasks[index]),
        coefficients_(in.coefficients.of_degree[degree]) {
    const double share = task_.exponent_b / (task_.exponent_a + task_.exponent_b);
    double distance2 = 0;
    SUNDOG_IMPL_UNROLLED(c, 3) {
      from_a_[c] = share * task_.rab[c];
      from_b_[c] = from_a_[c] - task_.rab[c];
      distance2 += task_.rab[c] * task_.rab[c];
    }
    overlap_ = Math::exp(-task_.exponent_a * share * distance2);
  }

  SUNDOG_IMPL_INLINE double weight() const {
    return task_.atom_a == task_.atom_b ? overlap_ : 2 * overlap_;
  }
  SUNDOG_IMPL_INLINE double& coefficient(int index) const {
    return coefficients_(task_.slot, index);
  }
  SUNDOG_IMPL_INLINE double& cartesian(int row, int column) const {
    return in_
        .cartesian[std::int64_t(task_.cartesian) + std::int64_t(row) * task_.row_stride + column];
  }

  /// For the term q x^i y^j z^k of Q.
  SUNDOG_IMPL_INLINE void add_term(Translation& sums, double q, int i, int j, int k) const {
    SUNDOG_IMPL_UNROLLED(c, 3) {
      sums.on_both[c] += q * translation_moment(i, j, k, c, -1);
    }
    if (!in_.with_virial) return;
    SUNDOG_IMPL_UNROLLED(e, 9) {
      sums.virial[e] += q * translation_moment(i, j, k, e % 3, e / 3);
    }
  }

  /// The whole virial has P - A and P - B times the two forces more.
  SUNDOG_IMPL_INLINE void store_derivatives(const double* on_a, const Translation& sums) const {
    double on_b[3];
    SUNDOG_IMPL_UNROLLED(c, 3) {
      on_b[c] = sums.on_both[c] - on_a[c];
      derivative(c) = weight() * on_a[c];
      derivative(3 + c) = weight() * on_b[c];
    }
    if (!in_.with_virial) return;
    SUNDOG_IMPL_UNROLLED(e, 9) {
      derivative(first_virial_derivative + e) =
          weight() * (sums.virial[e] + from_a_[e / 3] * on_a[e % 3] + from_b_[e / 3] * on_b[e % 3]);
    }
  }

  const TransformArguments& in_;
  int index_;
  PrimitivePair task_;
  Coefficients coefficients_;
  double from_a_[3], from_b_[3];  // P - A and P - B
  double overlap_;

 private:
  /// <-d/du (x^i y^j z^k times the Gaussian)> along `axis`; with a factor u along `raised`, if that
  /// is an axis too.
  SUNDOG_IMPL_INLINE double translation_moment(int i, int j, int k, int axis, int raised) const {
    const int exponent = axis == 0 ? i : axis == 1 ? j : k;
    const int x = i + (raised == 0 ? 1 : 0);
    const int y = j + (raised == 1 ? 1 : 0);
    const int z = k + (raised == 2 ? 1 : 0);
    const double from_gaussian =
        2 * (task_.exponent_a + task_.exponent_b) * coefficient(monomial_changed(x, y, z, axis, 1));
    if (exponent == 0) return from_gaussian;
    return from_gaussian - exponent * coefficient(monomial_changed(x, y, z, axis, -1));
  }

  SUNDOG_IMPL_INLINE double& derivative(int which) const {
    return in_.derivatives[std::int64_t(which) * in_.task_count + index_];
  }
};

}  // namespace Sundog::Impl
