#pragma once

#include <impl/transform/Sundog_TaskFrame.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// The transforms for any func, and for shells up to MaxL that are known only at run time.
///
/// An operator acts on each axis apart, so every Cartesian primitive stays a product of three
/// polynomials in one variable, its lines. Sums are taken over z, then y, then x.
template <int MaxL>
class GeneralTransform : TaskFrame {
  static constexpr int line_length = MaxL + ShellOperator::most_steps + 1;
  static constexpr int product_length = 2 * line_length - 1;

  /// A GPU reserves a thread's arrays for every thread that it can hold, so high shells build their
  /// polynomial in the table instead.
  static constexpr bool builds_locally = MaxL <= max_fixed_l;
  static constexpr int local_terms =
      builds_locally ? monomials_up_to(2 * MaxL + max_extra_degree) : 1;

 public:
  SUNDOG_IMPL_INLINE GeneralTransform(const TransformArguments& in, int index, int shells)
      : TaskFrame(in, index, higher_l_of(shells) + shells - shell_pair(higher_l_of(shells), 0)),
        l_a_(higher_l_of(shells)),
        l_b_(shells - shell_pair(l_a_, 0)),
        degree_(l_a_ + l_b_ + in.func.extra_degree) {}

  /// As for TaskTransform.
  template <Transform Kind, class Add>
  SUNDOG_IMPL_INLINE void run(const Add& add) {
    if constexpr (Kind == Transform::to_cartesian) {
      for (int t = 0; t < in_.func.count; ++t) {
        const double scale = overlap_ * choose_term(t);
        for_integrals([&](double& element, double integral) { add(element, scale * integral); });
      }
    } else {
      double local[local_terms];
      const std::int64_t offset = Kind == Transform::to_derivatives ? in_.spare_offset : 0;
      const Polynomial product =
          builds_locally ? Polynomial{local, 1}
                         : Polynomial{&coefficient(0) + offset, coefficients_.values.stride(1)};
      const int terms = monomials_up_to(degree_);
      for (int n = 0; n < terms; ++n) product[n] = 0;
      for (int t = 0; t < in_.func.count; ++t) add_product(choose_term(t), product);
      if constexpr (Kind == Transform::to_derivatives) {
        write_derivatives(product);
      } else {
        for (int n = 0; n < terms; ++n) coefficient(n) = weight() * product[n];
      }
    }
  }

 private:
  struct Polynomial {
    double* data;
    std::int64_t stride;

    SUNDOG_IMPL_INLINE double& operator[](int n) const { return data[n * stride]; }
  };

  /// One shell along one axis: for each power of its distance, the polynomial in u that the
  /// operator leaves in front of the shell's Gaussian.
  struct Lines {
    double of_power[MaxL + 1][line_length];
    int steps;

    SUNDOG_IMPL_INLINE int length(int power) const { return power + steps + 1; }

    SUNDOG_IMPL_INLINE void set(int l, int derivatives, int powers, double shift, double exponent) {
      steps = derivatives + powers;
      for (int power = 0; power <= l; ++power) {
        double* line = of_power[power];
        line[0] = 1;
        for (int step = 0; step < power + steps; ++step) {
          const bool differentiates = step >= power && step < power + derivatives;
          extend(line, step + 1, shift, differentiates ? -2 * exponent : 1, differentiates ? 1 : 0);
        }
      }
    }

    /// Replaces c by factor (u + shift) c + slope_factor c'.
    SUNDOG_IMPL_INLINE static void extend(double* c, int length, double shift, double factor,
                                          double slope_factor) {
      double below = 0;
      for (int n = 0; n < length; ++n) {
        const double here = c[n];
        c[n] = factor * (below + shift * here) +
               (n + 1 < length ? slope_factor * (n + 1) * c[n + 1] : 0);
        below = here;
      }
      c[length] = factor * below;
    }
  };

  /// The product of the lines of a and b along one axis, for one choice of their powers.
  struct Product {
    int a, b;
    int length;
    double line[product_length];
  };

  /// A polynomial in y and z, or its moments, at [power of y][power of z].
  using InPlane = double[product_length][product_length];

  /// The powers of z that a shell has, once those of x and y are chosen.
  struct Powers {
    int lowest, highest;
  };

  /// Returns its scale. With `force_axis`, a is differentiated once more.
  SUNDOG_IMPL_INLINE double choose_term(int t, int force_axis = -1) {
    const FuncTerms::Term& term = in_.func.terms[t];
    const bool swapped = task_.swapped != 0;
    const ShellOperator a = swapped ? term.b : term.a;
    const ShellOperator b = swapped ? term.a : term.b;
    for (int d = 0; d < 3; ++d) {
      a_[d].set(l_a_, a.derivatives[d] + (d == force_axis ? 1 : 0), a.powers[d], from_a_[d],
                task_.exponent_a);
      b_[d].set(l_b_, b.derivatives[d], b.powers[d], from_b_[d], task_.exponent_b);
    }
    const double exponent_a = swapped ? task_.exponent_b : task_.exponent_a;
    return in_.func.scales_with_exponent_a ? term.scale * exponent_a : term.scale;
  }

  SUNDOG_IMPL_INLINE static void add_convolution(const double* a, int a_length, const double* b,
                                                 int b_length, double* sum) {
    for (int i = 0; i < a_length; ++i) {
      for (int j = 0; j < b_length; ++j) sum[i + j] += a[i] * b[j];
    }
  }

  /// Visits every choice of powers up to these.
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_products(int axis, int most_a, int most_b, const Visit& visit) const {
    Product p;
    for (p.a = 0; p.a <= most_a; ++p.a) {
      for (p.b = 0; p.b <= most_b; ++p.b) {
        p.length = a_[axis].length(p.a) + b_[axis].length(p.b) - 1;
        for (int n = 0; n < p.length; ++n) p.line[n] = 0;
        add_convolution(a_[axis].of_power[p.a], a_[axis].length(p.a), b_[axis].of_power[p.b],
                        b_[axis].length(p.b), p.line);
        visit(p);
      }
    }
  }

  /// Calls visit(y, the powers of z in a, those in b, the length of their product).
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_columns(const Product& x, const Visit& visit) const {
    for_products(1, l_a_ - x.a, l_b_ - x.b, [&](const Product& y) {
      const Powers a = {larger(0, int(task_.l_min_a) - x.a - y.a), l_a_ - x.a - y.a};
      const Powers b = {larger(0, int(task_.l_min_b) - x.b - y.b), l_b_ - x.b - y.b};
      visit(y, a, b, a_[2].length(a.highest) + b_[2].length(b.highest) - 1);
    });
  }

  /// Calls visit(power of y, power of z) for all that can occur beside `x`.
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_entries(const Product& x, const Visit& visit) const {
    const int degree =
        l_a_ - x.a + l_b_ - x.b + a_[1].steps + b_[1].steps + a_[2].steps + b_[2].steps;
    for (int j = 0; j <= degree; ++j) {
      for (int k = 0; j + k <= degree; ++k) visit(j, k);
    }
  }

  /// Calls visit(monomial, its factor from x) for the monomials with these powers of y and z.
  template <class Visit>
  SUNDOG_IMPL_INLINE static void for_monomials(const Product& x, int j, int k, const Visit& visit) {
    for (int i = 0, index = monomial(0, j, k); i < x.length; ++i) {
      visit(index, x.line[i]);
      index += (i + j + k + 1) * (i + j + k + 2) / 2;
    }
  }

  SUNDOG_IMPL_INLINE double& element(const Product& x, const Product& y, int z_a, int z_b) const {
    return cartesian(monomial(x.a, y.a, z_a) - monomials_up_to(int(task_.l_min_a) - 1),
                     monomial(x.b, y.b, z_b) - monomials_up_to(int(task_.l_min_b) - 1));
  }

  SUNDOG_IMPL_INLINE void add_product(double scale, const Polynomial& product) const {
    for_products(0, l_a_, l_b_, [&](const Product& x) {
      InPlane plane;
      for_entries(x, [&](int j, int k) { plane[j][k] = 0; });
      for_columns(x, [&](const Product& y, Powers a, Powers b, int length) {
        double along_z[product_length] = {};
        for (int z_a = a.lowest; z_a <= a.highest; ++z_a) {
          double of_b[line_length] = {};
          for (int z_b = b.lowest; z_b <= b.highest; ++z_b) {
            const double weight = scale * element(x, y, z_a, z_b);
            add_convolution(&weight, 1, b_[2].of_power[z_b], b_[2].length(z_b), of_b);
          }
          add_convolution(a_[2].of_power[z_a], a_[2].length(z_a), of_b, b_[2].length(b.highest),
                          along_z);
        }
        for (int j = 0; j < y.length; ++j)
          add_convolution(&y.line[j], 1, along_z, length, plane[j]);
      });
      for_entries(x, [&](int j, int k) {
        for_monomials(x, j, k,
                      [&](int index, double factor) { product[index] += factor * plane[j][k]; });
      });
    });
  }

  /// The adjoint: calls visit(element of the Cartesian matrix, the integral of its two primitives).
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_integrals(const Visit& visit) const {
    const auto inner = [](const Lines& lines, int power, const double* values) {
      double sum = 0;
      for (int n = 0; n < lines.length(power); ++n) sum += lines.of_power[power][n] * values[n];
      return sum;
    };
    for_products(0, l_a_, l_b_, [&](const Product& x) {
      InPlane plane;
      for_entries(x, [&](int j, int k) {
        double sum = 0;
        for_monomials(x, j, k,
                      [&](int index, double factor) { sum += factor * coefficient(index); });
        plane[j][k] = sum;
      });
      for_columns(x, [&](const Product& y, Powers a, Powers b, int length) {
        double along_z[product_length] = {};
        for (int j = 0; j < y.length; ++j)
          add_convolution(&y.line[j], 1, plane[j], length, along_z);
        for (int z_a = a.lowest; z_a <= a.highest; ++z_a) {
          double of_b[line_length];
          for (int n = 0; n < b_[2].length(b.highest); ++n)
            of_b[n] = inner(a_[2], z_a, along_z + n);
          for (int z_b = b.lowest; z_b <= b.highest; ++z_b)
            visit(element(x, y, z_a, z_b), inner(b_[2], z_b, of_b));
        }
      });
    });
  }

  SUNDOG_IMPL_INLINE void write_derivatives(const Polynomial& product) {
    double on_a[3] = {};
    SUNDOG_IMPL_NO_UNROLL
    for (int choice = 0; choice < 3 * in_.func.count; ++choice) {
      const double scale = choose_term(choice / 3, choice % 3);
      double sum = 0;
      for_integrals([&](double weight, double integral) { sum += weight * integral; });
      on_a[choice % 3] -= scale * sum;
    }
    Translation translation;
    for (int i = 0; i <= degree_; ++i) {
      for (int j = 0; i + j <= degree_; ++j) {
        for (int k = 0; i + j + k <= degree_; ++k)
          add_term(translation, product[monomial(i, j, k)], i, j, k);
      }
    }
    store_derivatives(on_a, translation);
  }

  int l_a_, l_b_, degree_;
  Lines a_[3], b_[3];
};

/// For a range of tasks, on the calling thread.
void transform_generally_on_host(const TransformArguments& in, Transform kind, int shells,
                                 int first, int end);

}  // namespace Sundog::Impl
