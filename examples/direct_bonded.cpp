// Bonded forces from lists that the application owns, and may change in every step.

#include <Sundog_DirectBondedPlan.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>

namespace {

using Positions = Kokkos::View<double* [3]>;
using Bonds = Kokkos::View<int* [3]>;

/// Atoms 1.5 apart on a line. A bond's row has its two atoms, and then its type.
void make_chain(const Positions& x, const Bonds& bonds) {
  Kokkos::parallel_for(
      "chain", bonds.extent(0), KOKKOS_LAMBDA(int i) {
        x(i + 1, 0) = 1.5 * (i + 1);
        bonds(i, 0) = i;
        bonds(i, 1) = i + 1;
        bonds(i, 2) = i % 2;
      });
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Positions x("x", 101);
  const Positions f("f", 101);
  const Bonds bonds("bonds", 100);
  make_chain(x, bonds);

  using Sundog::Potential;
  Sundog::InteractionTypes types;
  types.tables = {{Potential::harmonic_bond, {1.0, 8, 1.5, 20}}};  // b0 and k of two types
  Sundog::DirectBondedPlan<double> plan(exec, types);

  const auto bond_types = Kokkos::subview(bonds, Kokkos::ALL, 2);
  Sundog::DirectBondedOptions options;
  options.energies_and_virial = true;
  plan.add_forces(exec, {{Potential::harmonic_bond, bonds, bond_types}}, x, {}, f, options);
  const double energy = plan.results(exec).energy(Sundog::Term::bond);

  // The same, with lists that last.
  plan.bind(exec, {{Potential::harmonic_bond, bonds, bond_types}}, x.extent(0));
  plan.add_forces(exec, x, Sundog::Box(), f, options);
  const double again = plan.results(exec).energy(Sundog::Term::bond);

  std::cout << "the 50 stretched bonds have an energy of " << energy << '\n';
  return std::abs(energy - 50) < 1e-10 && again == energy ? 0 : 1;
}
