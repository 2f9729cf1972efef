#pragma once

// One task's Cartesian matrix, in powers of r - A and r - B, and its polynomial in u = r - P.

#include <impl/Sundog_Pairs.hpp>

#include <cstddef>
#include <cstdint>

namespace Sundog::Impl {

enum class Transform { to_polynomial, to_cartesian, to_derivatives };
inline constexpr int transform_count = 3;

/// A task's derivatives are the force on a, the force on b, and the virial.
inline constexpr int first_virial_derivative = 6;
inline constexpr int derivative_count = first_virial_derivative + 9;

struct TransformArguments {
  const PrimitivePair* tasks;
  int task_count;
  double* cartesian;
  double* derivatives;  // [derivative][task]
  CoefficientTable coefficients;

  bool orthorhombic;
  const SphereCutoff* cutoffs;
  const double* axes_tables;
};

SUNDOG_IMPL_INLINE constexpr int higher_l_of(int shells) {
  int l = 0;
  while (shell_pair(l + 1, 0) <= shells) ++l;
  return l;
}

template <int Shells>
class TaskTransform {
  static constexpr int l_a = higher_l_of(Shells);
  static constexpr int l_b = Shells - shell_pair(l_a, 0);
  static constexpr int degree = l_a + l_b;
  static constexpr int rows = monomials_up_to(l_a);
  static constexpr int columns = monomials_up_to(l_b);
  static constexpr int terms = monomials_up_to(degree);

 public:
  SUNDOG_IMPL_INLINE TaskTransform(const TransformArguments& in, int index)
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

  /// `add(target, value)` must be atomic if other tasks of the primitive pair run at the same time.
  template <Transform Kind, class Add>
  SUNDOG_IMPL_INLINE void run(const Add& add) const {
    if constexpr (Kind == Transform::to_polynomial) write_polynomial();
    if constexpr (Kind == Transform::to_cartesian) add_to_cartesian(add);
    if constexpr (Kind == Transform::to_derivatives) write_derivatives();
  }

 private:
  SUNDOG_IMPL_INLINE double weight() const {
    return task_.atom_a == task_.atom_b ? overlap_ : 2 * overlap_;
  }
  SUNDOG_IMPL_INLINE double& coefficient(int index) const {
    return coefficients_(task_.slot, index);
  }
  SUNDOG_IMPL_INLINE double* cartesian_row(int row) const {
    return in_.cartesian + task_.cartesian + std::int64_t(row) * task_.row_stride;
  }

  /// Adds the product about P to `product`. On the way, visit(x, y, z, part) sees the polynomial of
  /// a that multiplies each monomial of b, both about P.
  template <class Visit>
  SUNDOG_IMPL_INLINE void expand(double* product, const Visit& visit) const {
    double matrix[rows][columns];
    for (int row = 0; row < rows; ++row) {
      double line[columns];
      SUNDOG_IMPL_UNROLLED(column, columns) {
        line[column] = cartesian_row(row)[column];
      }
      shift_polynomial<l_b>(line, from_b_);
      SUNDOG_IMPL_UNROLLED(column, columns) {
        matrix[row][column] = line[column];
      }
    }
    SUNDOG_IMPL_FOR_MONOMIALS(x, y, z, l_b) {
      double part[rows];
      SUNDOG_IMPL_UNROLLED(row, rows) {
        part[row] = matrix[row][monomial(x, y, z)];
      }
      shift_polynomial<l_a>(part, from_a_);
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, l_a) {
        product[monomial(i + x, j + y, k + z)] += part[monomial(i, j, k)];
      }
      visit(x, y, z, part);
    }
  }

  SUNDOG_IMPL_INLINE void write_polynomial() const {
    double product[terms] = {};
    expand(product, [](int, int, int, const double*) {});
    SUNDOG_IMPL_UNROLLED(n, terms) {
      coefficient(n) = weight() * product[n];
    }
  }

  template <class Add>
  SUNDOG_IMPL_INLINE void add_to_cartesian(const Add& add) const {
    double moments[terms];
    SUNDOG_IMPL_UNROLLED(n, terms) {
      moments[n] = overlap_ * coefficient(n);
    }
    double matrix[rows][columns];
    SUNDOG_IMPL_FOR_MONOMIALS(x, y, z, l_b) {
      double part[rows];
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, l_a) {
        part[monomial(i, j, k)] = moments[monomial(i + x, j + y, k + z)];
      }
      shift_moments<l_a>(part, from_a_);
      SUNDOG_IMPL_UNROLLED(row, rows) {
        matrix[row][monomial(x, y, z)] = part[row];
      }
    }
    for (int row = 0; row < rows; ++row) {
      double line[columns];
      SUNDOG_IMPL_UNROLLED(column, columns) {
        line[column] = matrix[row][column];
      }
      shift_moments<l_b>(line, from_b_);
      SUNDOG_IMPL_UNROLLED(column, columns) {
        add(cartesian_row(row)[column], line[column]);
      }
    }
  }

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

  /// Unrolled at a high degree, the moments would be held all at once, in kilobytes of stack.
  template <class Visit>
  SUNDOG_IMPL_INLINE static void for_terms(const Visit& visit) {
    if constexpr (degree <= 3) {
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, degree) {
        visit(i, j, k);
      }
    } else {
      SUNDOG_IMPL_NO_UNROLL
      for (int i = 0; i <= degree; ++i) {
        SUNDOG_IMPL_NO_UNROLL
        for (int j = 0; i + j <= degree; ++j) {
          SUNDOG_IMPL_NO_UNROLL
          for (int k = 0; i + j + k <= degree; ++k) visit(i, j, k);
        }
      }
    }
  }

  // With Q the product's polynomial, and Qa the same with a's part differentiated,
  //   force on a = <2 za (r - A) Q - Qa>,   both forces together = <2 (za + zb) u Q - dQ>.
  // The virial is the second with a factor u, plus (P - A) and (P - B) times the two forces.
  SUNDOG_IMPL_INLINE void write_derivatives() const {
    double product[terms] = {};
    double on_a[3] = {};
    expand(product, [&](int x, int y, int z, const double* part) {
      SUNDOG_IMPL_FOR_MONOMIALS(i, j, k, l_a - 1) {
        const double moment = coefficient(monomial(i + x, j + y, k + z));
        on_a[0] -= (i + 1) * part[monomial(i + 1, j, k)] * moment;
        on_a[1] -= (j + 1) * part[monomial(i, j + 1, k)] * moment;
        on_a[2] -= (k + 1) * part[monomial(i, j, k + 1)] * moment;
      }
    });

    double energy = 0;
    double dipole[3] = {};
    double on_both[3] = {};
    double virial[9] = {};
    for_terms([&](int i, int j, int k) {
      const double q = product[monomial(i, j, k)];
      energy += q * coefficient(monomial(i, j, k));
      SUNDOG_IMPL_UNROLLED(c, 3) {
        dipole[c] += q * coefficient(monomial_changed(i, j, k, c, 1));
        on_both[c] += q * translation_moment(i, j, k, c, -1);
      }
      if (in_.coefficients.extra_degree < 2) return;
      SUNDOG_IMPL_UNROLLED(e, 9) {
        virial[e] += q * translation_moment(i, j, k, e % 3, e / 3);
      }
    });

    double on_b[3];
    SUNDOG_IMPL_UNROLLED(c, 3) {
      on_a[c] += 2 * task_.exponent_a * (dipole[c] + from_a_[c] * energy);
      on_b[c] = on_both[c] - on_a[c];
      derivative(c) = weight() * on_a[c];
      derivative(3 + c) = weight() * on_b[c];
    }
    if (in_.coefficients.extra_degree < 2) return;
    SUNDOG_IMPL_UNROLLED(e, 9) {
      derivative(first_virial_derivative + e) =
          weight() * (virial[e] + from_a_[e / 3] * on_a[e % 3] + from_b_[e / 3] * on_b[e % 3]);
    }
  }

  SUNDOG_IMPL_INLINE double& derivative(int which) const {
    return in_.derivatives[std::int64_t(which) * in_.task_count + index_];
  }

  const TransformArguments& in_;
  int index_;
  PrimitivePair task_;
  Coefficients coefficients_;
  double from_a_[3], from_b_[3];  // P - A and P - B
  double overlap_;
};

/// In place: a Cartesian polynomial into grid steps (collocate), or moments in grid steps into
/// Cartesian ones (integrate).
SUNDOG_IMPL_INLINE void change_axes(const TransformArguments& in, GridOperation operation,
                                    int slot) {
  const int own_degree = in.coefficients.degree_of(slot);
  const Coefficients coefficients = in.coefficients.of_degree[own_degree];
  const double* block = in.axes_tables + std::int64_t(in.cutoffs[slot].level) * axes_table_size + 1;
  for (int degree = 1; degree <= own_degree + in.coefficients.extra_degree; ++degree) {
    const int first = monomials_up_to(degree - 1);
    const int count = (degree + 1) * (degree + 2) / 2;
    if (in.orthorhombic) {
      for (int i = 0; i < count; ++i) coefficients(slot, first + i) *= block[i * (count + 1)];
    } else {
      const int out_stride = operation == GridOperation::integrate ? count : 1;
      const int in_stride = operation == GridOperation::integrate ? 1 : count;
      double before[(max_moment_degree + 1) * (max_moment_degree + 2) / 2];
      for (int j = 0; j < count; ++j) before[j] = coefficients(slot, first + j);
      for (int i = 0; i < count; ++i) {
        double sum = 0;
        for (int j = 0; j < count; ++j) sum += block[i * out_stride + j * in_stride] * before[j];
        coefficients(slot, first + i) = sum;
      }
    }
    block += std::ptrdiff_t(count) * count;
  }
}

// The same for ranges of tasks and slots, on the calling thread, compiled for its vector unit.
void transform_on_host(const TransformArguments& in, Transform kind, int shells, int first,
                       int end);
void change_axes_on_host(const TransformArguments& in, GridOperation operation, int first, int end);

}  // namespace Sundog::Impl
