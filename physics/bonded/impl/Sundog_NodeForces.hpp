#pragma once

// The forces of one node, for both shapes of the kernel. `row.section<Length>(first)` gives an
// array of parameters, and `row.flag(bit)` a flag.

#include <impl/Sundog_BondedGeometry.hpp>
#include <impl/Sundog_Records.hpp>

namespace Sundog::Impl {

template <class T>
struct NodeSums {
  T at[common_sum_count] = {};

  SUNDOG_IMPL_INLINE T& operator[](Term term) { return at[sum_of(term)]; }
};

template <class Real, class T, class Row, bool WithSums, bool WithCharges>
class NodeForces {
  using G = Geometry<Real, T>;

 public:
  SUNDOG_IMPL_INLINE NodeForces(const KernelBox<Real>& box, const Row& row,
                                Vec<T> (&forces)[Node::atoms], NodeSums<T>& sums)
      : box_(box), row_(row), f_(forces), sums_(sums) {}

  /// Sets the forces and adds to the sums.
  SUNDOG_IMPL_INLINE void evaluate(const Vec<T> (&x)[Node::atoms], const T (&charges)[Node::atoms],
                                   bool with_urey_bradley) {
    const auto bonds = row_.template section<Node::bonds_length>(Node::bonds);
    SUNDOG_IMPL_UNROLLED(p, 4) {
      set_bond(p, G::nearest_image(x[1 + p] - x[0], box_), &bonds[2 * p]);
    }
    for_angles(Node::angles, [&](int p, int q, const T* values) { add_angle(p, q, values); });
    SUNDOG_IMPL_UNROLLED(l, 3) {
      far_[l] = G::nearest_image(x[Node::first_l + l] - x[1], box_);
    }
    add_dihedrals();
    SUNDOG_IMPL_UNROLLED(l, 3) {
      far_[l] += arm_[0];
    }
    if constexpr (WithSums) {
      SUNDOG_IMPL_UNROLLED(p, 4) {
        add_virial(sums_.at, arm_[p], f_[1 + p]);
      }
      SUNDOG_IMPL_UNROLLED(l, 3) {
        add_virial(sums_.at, far_[l], f_[Node::first_l + l]);
      }
    }

    // These take their own nearest image, so they add their own virial.
    if (with_urey_bradley) {
      for_angles(Node::urey_bradleys,
                 [&](int p, int q, const T* values) { add_urey_bradley(p, q, values); });
    }
    const auto pairs = row_.template section<Node::pairs_length>(Node::pairs);
    SUNDOG_IMPL_UNROLLED(place, 9) {
      const T product = charges[Node::first_i + place / 3] * charges[Node::first_l + place % 3];
      add_pair(place / 3, place % 3, &pairs[3 * place], WithCharges ? product : G::constant(1));
    }

    f_[0] = Real(-1) * f_[1];
    SUNDOG_IMPL_UNROLLED(a, Node::atoms - 2) {
      f_[0] -= f_[2 + a];
    }
  }

 private:
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_angles(int section, const Visit& visit) const {
    const auto values = row_.template section<Node::angles_length>(section);
    SUNDOG_IMPL_UNROLLED(q, 4) {
      SUNDOG_IMPL_UNROLLED(p, 3) {
        if (p < q) visit(p, q, &values[2 * Node::angle_of(p, q)]);
      }
    }
  }

  SUNDOG_IMPL_INLINE void set_bond(int p, const Vec<T>& arm, const T* values) {
    arm_[p] = arm;
    inverse_length_[p] = G::inverse_length(arm);
    unit_[p] = inverse_length_[p] * arm;
    const T stretch = dot(arm, arm) * inverse_length_[p] - values[0];
    const T slope = values[1] * stretch;
    f_[1 + p] = -slope * unit_[p];
    if constexpr (WithSums) sums_[Term::bond] += Real(0.5) * slope * stretch;
  }

  SUNDOG_IMPL_INLINE void add_angle(int p, int q, const T* values) {
    const T cosine = dot(unit_[p], unit_[q]);
    const Vec<T> towards_q = unit_[q] - cosine * unit_[p];
    const Vec<T> towards_p = unit_[p] - cosine * unit_[q];
    const T sine2 = dot(towards_q, towards_q);
    const T inverse_sine = G::inverse_root(sine2, G::least_sine2);
    T theta = G::angle_from(sine2 * inverse_sine, cosine);
    if constexpr (WithSums) theta = inverse_length_[p] > 0 ? theta : T{};
    const T bend = theta - values[0];
    const T slope = values[1] * bend;
    f_[1 + p] += (slope * inverse_sine * inverse_length_[p]) * towards_q;
    f_[1 + q] += (slope * inverse_sine * inverse_length_[q]) * towards_p;
    if constexpr (WithSums) {
      const auto is_urey_bradley = row_.flag(Node::is_urey_bradley + Node::angle_of(p, q));
      sums_[Term::angle] += is_urey_bradley ? T{} : Real(0.5) * slope * bend;
      sums_[Term::urey_bradley] += is_urey_bradley ? Real(0.5) * slope * bend : T{};
    }
  }

  /// Each outer atom needs one normal. A dihedral is then two dot products and a polynomial.
  SUNDOG_IMPL_INLINE void add_dihedrals() {
    const Vec<T> axis = unit_[0];
    Vec<T> n[3];
    T inverse_n[3];
    T torque_on_l[3] = {};
    SUNDOG_IMPL_UNROLLED(l, 3) {
      const Vec<T> normal = cross(far_[l], axis);
      inverse_n[l] = G::inverse_normal(normal);
      n[l] = inverse_n[l] * normal;
    }
    SUNDOG_IMPL_UNROLLED(i, 3) {
      const auto values = row_.template section<Node::dihedrals_length>(Node::dihedrals +
                                                                        i * Node::dihedrals_length);
      const Vec<T> normal = cross(arm_[1 + i], axis);
      const T inverse_m = G::inverse_normal(normal);
      const Vec<T> m = inverse_m * normal;
      const Vec<T> scaled_arm = inverse_m * arm_[1 + i];
      T torque = {};
      SUNDOG_IMPL_UNROLLED(l, 3) {
        const T cosine = dot(m, n[l]);
        const T slope = -dot(scaled_arm, n[l]) * slope_by_cosine(&values[6 * l], cosine);
        torque += slope;
        torque_on_l[l] += slope;
        if constexpr (WithSums) {
          add_dihedral_energy(3 * i + l, &values[6 * l],
                              inverse_m * inverse_n[l] > 0 ? cosine : G::constant(1));
        }
      }
      if (WithSums && i == 0) {
        const T* constants = &values[0] + Node::constant_energies;
        sums_[Term::proper_dihedral] += constants[0];
        sums_[Term::ryckaert_bellemans] += constants[1];
      }
      const Vec<T> force = (-torque * inverse_m) * m;
      f_[Node::first_i + i] += force;
      f_[1] -= (dot(arm_[1 + i], axis) * inverse_length_[0]) * force;
    }
    SUNDOG_IMPL_UNROLLED(l, 3) {
      f_[Node::first_l + l] = (torque_on_l[l] * inverse_n[l]) * n[l];
      f_[1] -= (dot(far_[l], axis) * inverse_length_[0] + 1) * f_[Node::first_l + l];
    }
  }

  SUNDOG_IMPL_INLINE static T slope_by_cosine(const T* values, T cosine) {
    T slope = values[5];
    SUNDOG_IMPL_UNROLLED(step, 5) {
      slope = slope * cosine + values[4 - step];
    }
    return slope;
  }

  SUNDOG_IMPL_INLINE void add_dihedral_energy(int place, const T* values, T cosine) {
    T energy = values[5] * Real(1.0 / 6) * cosine;
    SUNDOG_IMPL_UNROLLED(step, 5) {
      energy = (energy + values[4 - step] * Real(1.0 / (5 - step))) * cosine;
    }
    const auto is_ryckaert = row_.flag(Node::is_ryckaert + place);
    sums_[Term::proper_dihedral] += is_ryckaert ? T{} : energy;
    sums_[Term::ryckaert_bellemans] += is_ryckaert ? energy : T{};
  }

  /// A force of `factor` times d on the first atom, d being its place seen from the second.
  SUNDOG_IMPL_INLINE void add_central(int first, int second, const Vec<T>& d, T factor) {
    f_[first] += factor * d;
    f_[second] -= factor * d;
    if constexpr (WithSums) add_virial(sums_.at, d, factor * d);
  }

  SUNDOG_IMPL_INLINE void add_urey_bradley(int p, int q, const T* values) {
    const Vec<T> d = G::nearest_image(arm_[p] - arm_[q], box_);
    const T inverse = G::inverse_length(d);
    const T stretch = dot(d, d) * inverse - values[0];
    const T slope = values[1] * stretch;
    add_central(1 + p, 1 + q, d, -slope * inverse);
    if constexpr (WithSums) {
      sums_[Term::urey_bradley] += inverse > 0 ? Real(0.5) * slope * stretch : T{};
    }
  }

  SUNDOG_IMPL_INLINE void add_pair(int i, int l, const T* values, T charges) {
    const Vec<T> d = G::nearest_image(arm_[1 + i] - far_[l], box_);
    const T inverse = G::inverse_length(d);
    const T inverse2 = inverse * inverse;
    const T inverse6 = inverse2 * inverse2 * inverse2;
    const T dispersion = values[0];
    const T repulsion = values[1] * inverse6;
    const T coulomb = values[2] * charges * inverse;
    add_central(Node::first_i + i, Node::first_l + l, d,
                ((repulsion - dispersion) * inverse6 + coulomb) * inverse2);
    if constexpr (WithSums) {
      sums_[Term::lennard_jones_14] +=
          (repulsion * Real(1.0 / 12) - dispersion * Real(1.0 / 6)) * inverse6;
      sums_[Term::coulomb_14] += coulomb;
    }
  }

  const KernelBox<Real>& box_;
  const Row& row_;
  Vec<T> (&f_)[Node::atoms];
  NodeSums<T>& sums_;

  Vec<T> arm_[4], unit_[4];  // from j to atom 1 + p
  T inverse_length_[4];
  Vec<T> far_[3];  // to each l: from k during the dihedrals, and from j after them
};

}  // namespace Sundog::Impl
