// A spring pulls on a virtual site, a quarter of the way between two atoms. They share its force.

#include <Sundog_BondedPlan.hpp>
#include <Sundog_VirtualSitePlan.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  Sundog::MoleculeType molecule{"two atoms, a site and an anchor", 4};
  molecule.virtual_sites = {{2, Sundog::SiteConstruction::two, {0, 1}, {0.25}}};
  molecule.add(Sundog::Potential::harmonic_link, {2, 3}, {0, 4});
  const Sundog::BondedTopology topology = {{molecule}, {{0, 1}}};
  const Sundog::Box box = Sundog::Box::rectangular(20, 20, 20);

  const Kokkos::View<double* [3]> x("x", 4);
  const Kokkos::View<double* [3]> f("f", 4);
  const auto on_host = Kokkos::create_mirror(x);
  on_host(1, 0) = 4;
  on_host(3, 0) = 1;
  on_host(3, 1) = 2;
  Kokkos::deep_copy(x, on_host);

  Sundog::VirtualSitePlan<double> sites(exec, topology);
  Sundog::BondedPlan<double> bonded(exec, topology);

  Sundog::BondedOptions options;
  options.sites_are_placed = true;
  sites.place(exec, x, box);
  bonded.add_forces(exec, x, box, f, options);
  sites.spread(exec, x, box, f);

  Kokkos::deep_copy(on_host, f);
  std::cout << "the atoms feel " << on_host(0, 1) << " and " << on_host(1, 1) << '\n';
  return std::abs(on_host(0, 1) - 6) + std::abs(on_host(1, 1) - 2) < 1e-12 ? 0 : 1;
}
