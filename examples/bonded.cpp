// The bonded forces and energies of a GROMACS system. Run it in inputs/peptide.

#include <Sundog_BondedPlan.hpp>
#include <Sundog_GromacsFiles.hpp>

#include <Kokkos_Core.hpp>

#include <cmath>
#include <iostream>
#include <vector>

namespace {

Kokkos::View<float* [3]> to_device(const std::vector<Sundog::Vector3>& positions) {
  Kokkos::View<float* [3]> x("x", positions.size());
  const auto mirror = Kokkos::create_mirror_view(x);
  for (std::size_t atom = 0; atom < positions.size(); ++atom) {
    for (int c = 0; c < 3; ++c) mirror(atom, c) = float(positions[atom][c]);
  }
  Kokkos::deep_copy(x, mirror);
  return x;
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);

  const Kokkos::DefaultExecutionSpace exec;
  const Sundog::GroFrame frame = Sundog::read_gro("conf.gro");
  const Kokkos::View<float* [3]> x = to_device(frame.positions);
  const Kokkos::View<float* [3]> f("f", x.extent(0));

  Sundog::BondedPlan<float> bonded(exec, Sundog::read_top("topol.top"));
  Sundog::BondedOptions options;
  options.energies_and_virial = true;
  bonded.add_forces(exec, x, frame.box, f, options);
  const double angles = bonded.results(exec).energy(Sundog::Term::angle);

  const double from_gromacs = 393.4585;
  std::cout << "angles: " << angles << " kJ/mol; GROMACS gives " << from_gromacs << '\n';
  return std::abs(angles / from_gromacs - 1) < 3e-4 ? 0 : 1;
}
