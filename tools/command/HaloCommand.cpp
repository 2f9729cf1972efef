#include <command/Commands.hpp>
#include <command/Report.hpp>
#include <harness/Machine.hpp>

#include <cmath>

namespace Sundog::Tools {
namespace {

/// The field, and at worst as much again in buffers and tables for each ghost.
double bytes_per_rank(const HaloProblem& problem) {
  double owned = problem.components;
  double all = problem.components;
  for (const int cells : problem.size) {
    owned *= cells;
    all *= cells + 2.0 * problem.ghosts;
  }
  return sizeof(double) * (all + 2 * (all - owned));
}

/// The mesh, its copy on the host, and buffers that are no larger.
double bytes_per_rank(const MeshProblem& problem) {
  return 3.0 * sizeof(double) * problem.size[0] * problem.size[1] * problem.size[2];
}

/// For the cycle and its peer: twice the rows, with their fields and buffers, and room in messages.
double bytes_per_rank(const ParticleProblem& problem) {
  const double sides = problem.eighth_shell ? 1 : 2;
  const double cells = std::pow(1 + sides * problem.cutoff / problem.cell_edge(), 3);
  return problem.particles * (600 * cells + 400 * (cells - 1));
}

void describe(const ParticleProblem& problem, Report& report) {
  const char* shell = problem.eighth_shell ? "eighth" : "full";
  const char* routing = problem.direct ? "direct" : "staged";
  report.json = {{"pattern", "particle"},
                 {"particles", problem.particles},
                 {"cutoff", problem.cutoff},
                 {"shell", shell},
                 {"routing", routing}};
  report.line("particles", problem.particles, " per rank, in doubles; cutoff ", problem.cutoff,
              " nm, ", shell, " shell, ", routing);
}

void describe(const HaloProblem& problem, Report& report) {
  const char* layout = problem.components_fastest ? "zyxf" : "fzyx";
  report.json = {{"pattern", "block"},
                 {"size", problem.size},
                 {"components", problem.components},
                 {"ghosts", problem.ghosts},
                 {"layout", layout}};
  report.line("field", Impl::format_extents(problem.size), " cells per rank; components ",
              problem.components, ", ghost layers ", problem.ghosts,
              " in 26 directions, doubles in ", layout);
}

void describe(const MeshProblem& problem, Report& report) {
  report.json = {{"pattern", "mesh"}, {"size", problem.size}, {"ghosts", problem.halo}};
  report.line("mesh", Impl::format_extents(problem.size), " doubles in all; halo lines ",
              problem.halo, " on each cut axis");
}

void add_cycle(const HaloMeasurement& measured, Report& report) {
  report.line("in a cubic cell", "a cycle is one repartition and ", CycleSeconds::steps, " steps");
  CycleSeconds::for_parts([&](const char* name, auto part) {
    std::string times = with_unit(*measured.cycle.*part);
    report.json["cycle_seconds"][name] = *measured.cycle.*part;
    if (const auto& peer = measured.hand_written_cycle) {
      times += ", hand-written " + with_unit(*peer.*part);
      report.json["hand_written_seconds"][name] = *peer.*part;
    }
    report.line(("  " + std::string(name)).c_str(), times);
  });
}

template <class Problem>
ExitStatus report_halo(const Runtime& runtime, const Problem& problem, int repeat, bool json) {
  require_memory(bytes_per_rank(problem) * launched_ranks_on_node(), "this halo");
  const HaloMeasurement measured = measure_halo(problem, repeat);
  Report report;
  describe(problem, report);
  report.json.update({{"ranks", runtime.size()},
                      {"rank_grid", measured.ranks},
                      {"transport", measured.transport},
                      {"checked_values", measured.check.checked_values},
                      {"wrong_values", measured.check.wrong_values},
                      {"seconds", {{"exchange", measured.exchange_seconds}}}});
  report.line("ranks", Impl::format_extents(measured.ranks), ", periodic, ", measured.transport);
  report.add_back_end();
  report.line("ghost values", measured.check.checked_values, " checked, ",
              measured.check.wrong_values, " wrong");
  report.line("exchange", with_unit(measured.exchange_seconds));
  if (measured.step_seconds > 0) {
    report.json["seconds"].update(
        {{"step", measured.step_seconds}, {"plan", measured.plan_seconds}});
    report.line("and forces back", with_unit(measured.step_seconds));
    report.line("finding ghosts", with_unit(measured.plan_seconds));
  }
  if (measured.cycle) add_cycle(measured, report);
  const ExitStatus status = report.conclude(measured.check.wrong_values == 0);
  if (runtime.rank() == 0) report.print(json);
  return status;
}

template <class Problem>
ExitStatus run_halo(const Problem& problem, int repeat, bool json) {
  return run_on_ranks(
      [&](const Runtime& runtime) { return report_halo(runtime, problem, repeat, json); });
}

}  // namespace

ExitStatus run_halo_block(const HaloArguments& arguments, bool json) {
  return run_halo(arguments.block, arguments.repeat, json);
}

ExitStatus run_halo_mesh(const HaloArguments& arguments, bool json) {
  return run_halo(arguments.mesh, arguments.repeat, json);
}

ExitStatus run_halo_particle(const HaloArguments& arguments, bool json) {
  return run_halo(arguments.particle, arguments.repeat, json);
}

}  // namespace Sundog::Tools
