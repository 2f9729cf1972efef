#include <command/Commands.hpp>
#include <command/Report.hpp>
#include <support/Machine.hpp>

#include <iostream>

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

Report report_of(const HaloProblem& problem, const HaloMeasurement& measured, int rank_count) {
  const char* layout = problem.components_fastest ? "zyxf" : "fzyx";
  Report report;
  report.json = {{"pattern", "block"},
                 {"ranks", rank_count},
                 {"rank_grid", measured.ranks},
                 {"transport", measured.transport},
                 {"size", problem.size},
                 {"components", problem.components},
                 {"ghosts", problem.ghosts},
                 {"layout", layout},
                 {"checked_values", measured.check.checked_values},
                 {"wrong_values", measured.check.wrong_values},
                 {"seconds", {{"exchange", measured.exchange_seconds}}}};
  report.line("field", Impl::format_extents(problem.size), " cells per rank; components ",
              problem.components, ", ghost layers ", problem.ghosts, ", doubles in ", layout);
  report.line("ranks", Impl::format_extents(measured.ranks), ", periodic, 26 directions, ",
              measured.transport);
  report.add_back_end();
  report.line("ghost values", measured.check.checked_values, " checked, ",
              measured.check.wrong_values, " wrong");
  report.line("exchange", with_unit(measured.exchange_seconds));
  return report;
}

}  // namespace

ExitStatus run_halo_block(const HaloArguments& arguments, bool json) {
  const Runtime runtime(Runtime::Mpi::with);
  HaloMeasurement measured;
  try {
    require_memory(bytes_per_rank(arguments.problem) * runtime.ranks_on_node(), "this field");
    measured = measure_halo(arguments.problem, arguments.repeat);
  } catch (const Error& error) {
    // All ranks throw together. Rank 0 speaks before MPI ends, as the launcher may then stop it.
    if (runtime.rank() == 0) std::cerr << "sundog: " << error.what() << std::endl;
    return bad_input;
  }
  Report report = report_of(arguments.problem, measured, runtime.size());
  const ExitStatus status = report.conclude(measured.check.wrong_values == 0);
  if (runtime.rank() == 0) report.print(json);
  return status;
}

}  // namespace Sundog::Tools
