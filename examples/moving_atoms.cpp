// Follows two atoms as they part, with nothing for each task on the host.

#include <Sundog_GridScreen.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Kokkos::DefaultExecutionSpace exec;
  Sundog::GridSystem system;
  system.cell = {{{10, 0, 0}, {0, 10, 0}, {0, 0, 10}}};
  system.basis_sets = {Sundog::basis_of_sets({Sundog::spherical_set(0, {1.0}, {1.0})})};
  system.atom_kinds = {0, 0};
  system.level_points = {{48, 48, 48}};
  const Kokkos::View<double* [3]> x("x", 2);
  const Kokkos::View<double***> potential("potential", 48, 48, 48);
  const Kokkos::View<double*> hab("hab", 3);
  Kokkos::deep_copy(potential, std::pow(10.0 / 48, 3));  // so that hab is the overlap matrix

  Sundog::GridScreen<> screen(exec, system, x);
  Sundog::GridPlan<> plan(exec, {});
  for (const double distance : {0.5, 1.0, 2.0}) {
    Kokkos::deep_copy(Kokkos::subview(x, 1, 0), distance);
    screen.update(exec, x);
    plan.rebuild(exec, screen.list(), screen.views());
    plan.integrate(exec, {potential}, hab);

    double overlap = 0;
    Kokkos::deep_copy(overlap, Kokkos::subview(hab, 1));
    std::cout << "at a distance of " << distance << " the overlap is " << overlap << '\n';
    if (std::abs(overlap - std::exp(-distance * distance / 2)) > 1e-8) return 1;
  }
}
