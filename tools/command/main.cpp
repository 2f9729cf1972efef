#include <Sundog_Config.hpp>
#include <command/Commands.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <CLI/CLI.hpp>

#include <exception>
#include <functional>
#include <iostream>
#include <new>
#include <string>

namespace Sundog::Tools {
namespace {

/// The command line, and what it asks for.
class CommandLine {
 public:
  CommandLine() {
    app_.require_subcommand(1);
    app_.fallthrough();
    app_.add_flag("--json", json_, "Print one JSON object instead of a table");
    app_.footer("Exit status: 0 fine, 1 results differ from what was expected, 2 bad input.");
    app_.add_subcommand("info", "Show the back end, versions and transports")->callback([&] {
      action_ = [&] { return run_info(json_); };
    });
    add_halo();
    add_bonded();
    add_grid();
  }

  int run(int argc, char** argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? fine : bad_input;
    }
    return action_();
  }

 private:
  static void add_repeat(CLI::App& command, int& repeat) {
    command.add_option("--repeat", repeat, "Report the least of this many warm runs")
        ->check(CLI::Range(1, 1'000'000))
        ->capture_default_str();
    command.footer("With --json, prints one JSON object instead of a table.");
  }

  static CLI::Option* add_triple(CLI::App& command, const char* name, std::array<int, 3>& values,
                                 const char* help) {
    return command.add_option(name, values, help)
        ->check(CLI::Range(1, 100'000))
        ->option_text("X Y Z");
  }

  void add_halo() {
    CLI::App& halo =
        *app_.add_subcommand("halo", "Check and time a halo exchange, under mpirun or alone");
    halo.require_subcommand(1);
    add_block(halo);
    add_mesh(halo);
    add_particle(halo);
  }

  /// An option with two values, of which the second sets the flag.
  static void add_choice(CLI::App& command, const char* name, const std::string& usual,
                         const std::string& other, bool& is_other, const std::string& help) {
    command
        .add_option_function<std::string>(
            name, [&is_other, other](const std::string& value) { is_other = value == other; },
            help + " (default " + usual + ')')
        ->check(CLI::IsMember({usual, other}));
  }

  void add_particle(CLI::App& halo) {
    CLI::App& particle = *halo.add_subcommand(
        "particle", "The ghosts of particles in a tilted box, as dense as the atoms in water");
    ParticleProblem& problem = halo_.particle;
    particle.add_option("--particles", problem.particles, "Home particles of each rank")
        ->check(CLI::Range(1, 1'000'000'000))
        ->capture_default_str();
    particle.add_option("--cutoff", problem.cutoff, "In nm")
        ->check(CLI::Range(0.0, 1000.0))
        ->capture_default_str();
    add_triple(particle, "--ranks", problem.ranks,
               "The grid of ranks (default: even, with most along z)");
    add_choice(particle, "--shell", "full", "eighth", problem.eighth_shell,
               "Ghosts from all sides, or from the upper ones");
    add_choice(particle, "--routing", "staged", "direct", problem.direct,
               "Axis by axis, or straight from the owners");
    add_repeat(particle, halo_.repeat);
    particle.callback([&] { action_ = [&] { return run_halo_particle(halo_, json_); }; });
  }

  void add_block(CLI::App& halo) {
    CLI::App& block =
        *halo.add_subcommand("block", "The ghost layers of a periodic field of doubles");
    HaloProblem& problem = halo_.block;
    add_triple(block, "--size", problem.size, "Owned cells of each rank (default 64 64 64)");
    add_triple(block, "--ranks", problem.ranks,
               "The grid of ranks (default: even, with most along z)");
    block.add_option("--components", problem.components, "Values in each cell")
        ->check(CLI::Range(1, 100'000))
        ->capture_default_str();
    block.add_option("--ghosts", problem.ghosts, "Ghost layers on each side")
        ->check(CLI::Range(0, 100'000))
        ->capture_default_str();
    add_choice(block, "--layout", "fzyx", "zyxf", problem.components_fastest,
               "The order of the indices, slowest first");
    add_repeat(block, halo_.repeat);
    block.callback([&] { action_ = [&] { return run_halo_block(halo_, json_); }; });
  }

  void add_mesh(CLI::App& halo) {
    CLI::App& mesh =
        *halo.add_subcommand("mesh", "The halo of a PME mesh that is cut along x and y");
    add_triple(mesh, "--size", halo_.mesh.size, "Points of the whole mesh (default 64 64 64)");
    mesh.add_option("--ranks", halo_.mesh.ranks,
                    "The grid of ranks (default: even, with most along x)")
        ->check(CLI::Range(1, 100'000))
        ->option_text("X Y");
    mesh.add_option("--ghosts", halo_.mesh.halo, "Halo lines on each side of a slab")
        ->check(CLI::Range(0, 100'000))
        ->capture_default_str();
    add_repeat(mesh, halo_.repeat);
    mesh.callback([&] { action_ = [&] { return run_halo_mesh(halo_, json_); }; });
  }

  void add_bonded() {
    CLI::App& bonded = *app_.add_subcommand(
        "bonded", "Check and time the bonded forces of a GROMACS system, under mpirun or alone");
    bonded.add_option("TOP", bonded_.top, "The topology (.top)")->required();
    bonded.add_option("COORDINATES", bonded_.gro, "The positions and the box (.gro, .pdb or .g96)")
        ->required();
    bonded.add_option("--mdp", bonded_.mdp, "The run's settings, such as its constraints")
        ->option_text("FILE");
    bonded
        .add_option("--table", bonded_.top_options.table_files,
                    "A table of other name than table_b0.xvg, such as bond_b0.xvg")
        ->allow_extra_args(false)
        ->option_text("FILE");
    bonded.add_option("-I", bonded_.top_options.include_folders, "A folder to search for includes")
        ->allow_extra_args(false)
        ->option_text("DIR");
    bonded.add_option("-D", bonded_.top_options.defines, "Define a macro, such as FLEXIBLE")
        ->allow_extra_args(false)
        ->option_text("NAME[=TEXT]");
    bonded
        .add_option_function<std::string>(
            "--precision",
            [&](const std::string& name) {
              bonded_.precision = name == "float" ? Precision::float32 : Precision::float64;
            },
            "Of positions, forces and arithmetic (default double)")
        ->check(CLI::IsMember({"float", "double"}));
    add_triple(bonded, "--replicate", bonded_.replicate,
               "Copies of the box along each of its vectors");
    bonded.add_option("--forces", bonded_.forces, "Write an 'fx fy fz' line for each atom")
        ->option_text("FILE");
    bonded.add_option("--expect", bonded_.expect, "Compare counts, energies and virial with these")
        ->option_text("FILE");
    bonded.add_option("--expect-forces", bonded_.expect_forces, "Compare the forces with these")
        ->option_text("FILE");
    bonded.add_option("--lambda", bonded_.lambda, "Between the states A (0) and B (1)")
        ->option_text("L");
    bonded
        .add_option("--restraints", bonded_.restraints.state_a,
                    "The positions that atoms are restrained to")
        ->option_text("FILE");
    bonded.add_option("--restraints-b", bonded_.restraints.state_b, "The same in state B")
        ->option_text("FILE");
    bonded
        .add_option_function<std::string>(
            "--path",
            [&](const std::string& name) {
              bonded_.path = name == "direct" ? BondedPath::direct : BondedPath::fused;
            },
            "Planned ahead, or straight from lists (default fused)")
        ->check(CLI::IsMember({"fused", "direct"}));
    add_repeat(bonded, bonded_.repeat);
    bonded.callback([&] { action_ = [&] { return run_bonded(bonded_, json_); }; });
  }

  void add_grid() {
    CLI::App& grid =
        *app_.add_subcommand("grid", "Check and time collocate and integrate on a CP2K task list");
    grid.add_option("FILE", grid_.file, "A .gridwl recording or a .task file")->required();
    grid.add_option("--calls", grid_.calls,
                    "Make only these of the file's calls, such as c100,i,ifv")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->option_text("NAMES");
    add_repeat(grid, grid_.repeat);
#ifdef SUNDOG_ENABLE_GRID
    grid.callback([&] { action_ = [&] { return run_grid(grid_, json_); }; });
#else
    grid.callback([] {
      Impl::fail("the grid needs Kokkos Kernels, and this build has SUNDOG_ENABLE_GRID=OFF");
    });
#endif
  }

  CLI::App app_{"Checks and times Sundog's three jobs on your files and your machine.", "sundog"};
  bool json_ = false;
  HaloArguments halo_;
  BondedArguments bonded_;
  GridArguments grid_;
  std::function<ExitStatus()> action_;
};

}  // namespace
}  // namespace Sundog::Tools

int main(int argc, char** argv) {
  try {
    return Sundog::Tools::CommandLine().run(argc, argv);
  } catch (const std::bad_alloc&) {
    std::cerr << "sundog: the input needs more memory than there is\n";
  } catch (const std::exception& error) {
    std::cerr << "sundog: " << Sundog::Impl::cause_of(error) << '\n';
  }
  return Sundog::Tools::bad_input;
}
