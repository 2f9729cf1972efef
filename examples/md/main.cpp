// Molecular dynamics on the bonded terms of a GROMACS system. Simulation.hpp is the tutorial; this
// file reads the input and shows the progress.
//
//   mpirun -n 4 example_md topol.top conf.gro 10000 md.dcd
//   vmd conf.gro md.dcd

#include "Simulation.hpp"
#include "StartingAtoms.hpp"
#include "Trajectory.hpp"

#include <Sundog_BondedReference.hpp>
#include <Sundog_GromacsFiles.hpp>

#include <charconv>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr int steps_per_frame = 100;

struct Arguments {
  std::string top, gro;
  int steps = 1000;
  std::string trajectory = {};
};

Arguments parse(const std::vector<std::string>& words) {
  if (words.size() < 2 || words.size() > 4)
    throw std::invalid_argument("usage: example_md TOP GRO [STEPS [TRAJECTORY.dcd]]");
  Arguments arguments = {words[0], words[1]};
  if (words.size() > 2) {
    const char* end = words[2].data() + words[2].size();
    const auto [stop, fault] = std::from_chars(words[2].data(), end, arguments.steps);
    if (stop != end || fault != std::errc() || arguments.steps < 0)
      throw std::invalid_argument("'" + words[2] + "' is not a number of steps");
  }
  if (words.size() > 3) {
    arguments.trajectory = words[3];
    if (std::filesystem::path(words[3]).extension() != ".dcd")
      throw std::invalid_argument("the trajectory '" + words[3] + "' must end in .dcd");
  }
  return arguments;
}

/// A rank keeps nothing of the files but the molecule types and its own atoms.
Md::Simulation start(const Sundog::Context& context, const Arguments& arguments, Sundog::Box& box,
                     int& atom_count) {
  // There are no constraints here, so water needs its bonds.
  const Sundog::BondedTopology topology = Sundog::read_top(arguments.top, {{}, {"FLEXIBLE"}});
  const Sundog::Frame frame = Sundog::read_coordinates(arguments.gro);
  box = frame.box;
  atom_count = int(frame.positions.size());
  if (atom_count != topology.atom_count()) {
    throw std::invalid_argument(arguments.gro + " has " + std::to_string(atom_count) +
                                " atoms, but " + arguments.top + " has " +
                                std::to_string(topology.atom_count()));
  }
  const auto positions = Sundog::with_sites_placed(topology, frame.positions, box);
  return {context, topology, box, Md::starting_atoms(context, topology, positions)};
}

void run(const Arguments& arguments) {
  const Sundog::Context context(MPI_COMM_WORLD);
  Sundog::Box box;
  int atom_count = 0;
  Md::Simulation simulation = start(context, arguments, box, atom_count);
  std::optional<Md::Trajectory> trajectory;
  if (!arguments.trajectory.empty())
    trajectory.emplace(context, arguments.trajectory, box, atom_count, steps_per_frame);

  const bool speaks = context.rank() == 0;
  if (speaks) {
    const auto [x, y, z] = simulation.domain().ranks;
    std::printf("%d atoms on %d x %d x %d ranks; energies in kJ/mol\n", atom_count, x, y, z);
    std::printf("%9s%9s%17s%17s%17s%18s\n", "step", "ps", "potential", "kinetic", "total",
                "atoms of rank 0");
  }
  for (int step = 0;; ++step, simulation.step()) {
    const bool is_frame = step % steps_per_frame == 0;
    if (is_frame && trajectory) trajectory->add_frame(simulation.download());
    if (!is_frame && step < arguments.steps) continue;
    const Md::Energies energies = simulation.energies();
    if (speaks) {
      std::printf("%9d%9.3f%17.6f%17.6f%17.6f%18d\n", step, step * Md::Simulation::time_step,
                  energies.potential, energies.kinetic, energies.total(),
                  int(simulation.home_count()));
      std::fflush(stdout);
    }
    if (step == arguments.steps) break;
  }
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  try {
    run(parse({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "example_md: %s\n", error.what());
    MPI_Abort(MPI_COMM_WORLD, 2);  // the other ranks may be waiting for this one
  }
  Kokkos::finalize();
  MPI_Finalize();
}
