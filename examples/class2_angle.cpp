// A potential of the application's own: the class2 angle of COMPASS and PCFF, with its bond-bond
// and bond-angle cross terms. The program checks its forces against the slope of its energy.

#include <Sundog_CustomBondedPlan.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <exception>
#include <iostream>

namespace {

using Vec = Sundog::Vec<double>;

struct Class2Angle {
  static constexpr int atoms = 3;
  enum { theta0, k2, k3, k4, bond_bond, r1, r2, bond_angle1, bond_angle2, parameters };

  // r[0] and r[2] are the outer atoms, as seen from the middle one.
  KOKKOS_FUNCTION double operator()(const Vec* r, const double* p, Vec* f) const {
    const double length1 = sqrt(dot(r[0], r[0]));
    const double length2 = sqrt(dot(r[2], r[2]));
    const Vec u1 = (1 / length1) * r[0];
    const Vec u2 = (1 / length2) * r[2];
    const double cosine = dot(u1, u2);
    const double sine = sqrt(dot(cross(u1, u2), cross(u1, u2)));

    const double bend = atan2(sine, cosine) - p[theta0];
    const double stretch1 = length1 - p[r1];
    const double stretch2 = length2 - p[r2];
    const double coupling = p[bond_angle1] * stretch1 + p[bond_angle2] * stretch2;

    const double by_angle = bend * (2 * p[k2] + bend * (3 * p[k3] + 4 * bend * p[k4])) + coupling;
    const double torque = sine > 0 ? by_angle / sine : 0;
    const double by_length1 = p[bond_bond] * stretch2 + p[bond_angle1] * bend;
    const double by_length2 = p[bond_bond] * stretch1 + p[bond_angle2] * bend;
    f[0] = (torque / length1) * (u2 - cosine * u1) - by_length1 * u1;
    f[2] = (torque / length2) * (u1 - cosine * u2) - by_length2 * u2;
    return bend * bend * (p[k2] + bend * (p[k3] + bend * p[k4])) +
           p[bond_bond] * stretch1 * stretch2 + coupling * bend;
  }
};

template <class T, int Rows, int Columns>
auto to_device(const T (&values)[Rows][Columns]) {
  const Kokkos::View<const T**, Kokkos::LayoutRight, Kokkos::HostSpace> on_host(values[0], Rows,
                                                                                Columns);
  Kokkos::View<T**, Kokkos::LayoutRight> view("table", Rows, Columns);
  Kokkos::deep_copy(view, on_host);
  return view;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  // Two angles along a chain of four atoms. The last column is the type, as in LAMMPS.
  const auto angles = to_device<int>({{0, 1, 2, 0}, {1, 2, 3, 0}});
  const auto parameters = to_device<double>({{1.97, 39.5, -7.4, -9.6, 3.4, 1.53, 1.53, 8.0, 8.0}});
  const Sundog::CustomList list{angles, Kokkos::subview(angles, Kokkos::ALL, 3), parameters};
  Sundog::CustomBondedPlan<Class2Angle, double> plan(exec);

  const Kokkos::View<double* [3]> f("f", 4);
  const auto energy_with = [&](double nudge) {
    const auto x = to_device<double>({{0, 0, 0}, {1.5, nudge, 0}, {2, 1.5, 0}, {3.4, 1.7, 0.6}});
    Sundog::DirectBondedOptions options;
    options.energies_and_virial = true;
    Kokkos::deep_copy(f, 0.0);
    plan.add_forces(exec, list, x, Sundog::Box(), f, options);
    return plan.results(exec).energy(Sundog::Term::custom);
  };

  const double slope = (energy_with(1e-6) - energy_with(-1e-6)) / 2e-6;
  const double energy = energy_with(0);
  double force = 0;
  Kokkos::deep_copy(force, Kokkos::subview(f, 1, 1));
  std::cout << "energy " << energy << ", force " << force << ", slope of the energy " << slope
            << '\n';
  return std::abs(force / slope + 1) < 1e-6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
