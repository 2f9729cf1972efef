#include <Sundog_DirectBondedPlan.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <lammps/Forces.hpp>

#include <cstdlib>
#include <vector>

namespace Sundog::Lammps {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;

template <class DataType>
using Array =
    Kokkos::View<DataType, Kokkos::LayoutRight, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

}  // namespace

struct Forces::Plan {
  Exec exec;
  Potential potential;
  DirectBondedPlan<double, Exec> direct;
  std::vector<double> atom_virials;  // in GROMACS's convention

  explicit Plan(const TypeTable& types) : potential(types.potential), direct(exec, {{types}}) {}

  bool has_too_long_bond() {
    try {
      direct.check(exec);
      return false;
    } catch (const Error&) {
      if (potential != Potential::kremer_grest_bond) throw;
      return true;
    }
  }
};

Forces::Forces(const TypeTable& types, int threads) {
  if (!Kokkos::is_initialized()) {
    Impl::initialize_kokkos_quietly(threads);
    std::atexit([] { Kokkos::finalize(); });
  }
  plan_ = std::make_unique<Plan>(types);
}

Forces::~Forces() = default;

bool Forces::add(const List& list, const Atoms& atoms, const Tallies& tallies) {
  auto& [exec, potential, direct, atom_virials] = *plan_;
  const int width = atoms_per_interaction(potential);
  const Array<const int**> rows(list.rows, list.count, width + 1);

  DirectBondedOptions options;
  options.energies_and_virial = tallies.energy != nullptr || tallies.virial != nullptr;
  options.owned_atoms = atoms.owned_rows;
  if (atoms.charges != nullptr) options.charges = Array<const double*>(atoms.charges, atoms.rows);
  if (tallies.atom_energies != nullptr)
    options.atom_energies = Array<double*>(tallies.atom_energies, atoms.owned_rows);
  atom_virials.assign(tallies.atom_virials != nullptr ? 6 * std::size_t(atoms.owned_rows) : 0, 0);
  if (!atom_virials.empty())
    options.atom_virials = Array<double* [6]>(atom_virials.data(), atoms.owned_rows);

  // The lists name the nearest images, so there is no box.
  direct.add_forces(exec, {{potential, rows, Kokkos::subview(rows, Kokkos::ALL, width)}},
                    Array<const double* [3]>(atoms.positions, atoms.rows), Box(),
                    Array<double* [3]>(atoms.forces, atoms.owned_rows), options);
  const bool is_too_long = plan_->has_too_long_bond();

  for (std::size_t at = 0; at < atom_virials.size(); ++at)
    tallies.atom_virials[at] -= 2 * atom_virials[at];
  if (!options.energies_and_virial) return is_too_long;
  const BondedResults results = direct.results(exec);
  if (tallies.energy != nullptr) *tallies.energy += results.energy(term_of(potential));
  if (tallies.coulomb_energy != nullptr)
    *tallies.coulomb_energy += results.energy(Term::coulomb_14);
  constexpr int entries[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
  for (int e = 0; tallies.virial != nullptr && e < 6; ++e)
    tallies.virial[e] -= 2 * results.virial[entries[e][0]][entries[e][1]];
  return is_too_long;
}

}  // namespace Sundog::Lammps
