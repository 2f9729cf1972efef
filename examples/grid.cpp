// Collocates the density of one normalised s function, and integrates it against that density.

#include <Sundog_GridPlan.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>

namespace {

const double pi = std::acos(-1.0);

/// CP2K builds such lists; Sundog::read_grid_file reads recorded ones.
Sundog::GridTaskList one_gaussian() {
  Sundog::GridTaskList list;
  list.orthorhombic = true;
  list.levels = {Sundog::GridLevel::whole({{{8, 0, 0}, {0, 8, 0}, {0, 0, 8}}}, {40, 40, 40})};
  const Sundog::GaussianSet s{0, 0, 0, 1, {1.0}, {std::pow(2 / pi, 0.75)}};
  list.basis_sets = {{1, {s}}};
  list.atom_kinds = {0};
  list.positions = {{0.3, 0.1, 7.9}};
  list.block_offsets = {0};
  list.tasks.emplace_back().radius = 4;
  return list;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Kokkos::DefaultExecutionSpace exec;
  const Sundog::GridTaskList list = one_gaussian();
  const Kokkos::View<double*> pab("pab", list.matrix_size());
  const Kokkos::View<double*> hab("hab", list.matrix_size());
  const Kokkos::View<double***> density("density", 40, 40, 40);  // one View for each level
  Kokkos::deep_copy(pab, 1.0);

  Sundog::GridPlan<> plan(exec, list);
  plan.collocate(exec, pab, {density});
  plan.integrate(exec, {density}, hab);

  double sum = 0;
  Kokkos::deep_copy(sum, Kokkos::subview(hab, 0));
  const double integral = sum * std::pow(8.0 / 40, 3);  // Sundog leaves out the volume element
  const double exact = std::pow(pi, -1.5);
  std::cout << "the square of the density integrates to " << integral << "; exactly, " << exact
            << '\n';
  return std::abs(integral - exact) < 1e-12 ? 0 : 1;
}
