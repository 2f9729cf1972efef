#include <command/Commands.hpp>
#include <command/Report.hpp>
#include <harness/BondedCheck.hpp>
#include <harness/GromacsVirial.hpp>
#include <harness/Machine.hpp>

#include <cinttypes>
#include <filesystem>
#include <optional>

namespace Sundog::Tools {
namespace {

void refuse_to_overwrite_input(const BondedArguments& arguments) {
  const std::string name = std::filesystem::path(arguments.forces).filename().string();
  const auto ending = std::filesystem::path(arguments.forces).extension();
  SUNDOG_IMPL_REQUIRE(ending != ".itp" && ending != ".top", "--forces ", arguments.forces,
                      " is named like a topology, and might overwrite an input file");
  SUNDOG_IMPL_REQUIRE(name != "edissoc.dat" && (ending != ".xvg" || name.rfind("table_", 0) != 0),
                      "--forces ", arguments.forces,
                      " is named like a table, and might overwrite an input file");
  std::vector<std::string> inputs = arguments.top_options.table_files;
  inputs.insert(inputs.end(),
                {arguments.top, arguments.gro, arguments.mdp, arguments.restraints.state_a,
                 arguments.restraints.state_b, arguments.expect, arguments.expect_forces});
  for (const std::string& input : inputs) {
    std::error_code not_there;
    SUNDOG_IMPL_REQUIRE(!std::filesystem::equivalent(arguments.forces, input, not_there),
                        "--forces ", arguments.forces, " would overwrite an input file");
  }
}

void add_matrix(const char* label, const Matrix3& matrix, Report& report) {
  for (const Vector3& row : matrix)
    report.line(&row == matrix.data() ? label : "",
                printed("%16.4f%16.4f%16.4f", row[0], row[1], row[2]));
  report.text += '\n';
}

/// Returns the results with the virial that GROMACS would print, and shows that if it differs.
BondedReference add_gromacs_virial(const BondedSystem& system, BondedReference results,
                                   Report& report) {
  const BondedResults error = {{}, error_of_gromacs_virial(system)};
  if (error.virial == Matrix3{}) return results;
  add_virial_of(error, results);
  report.line("in GROMACS",
              "the virial is wrong, as an angle restraint crosses a face of the box:");
  add_matrix("", results.virial, report);
  report.json["gromacs_virial"] = results.virial;
  return results;
}

void add_results(const BondedTopology& topology, const BondedResults& results, Report& report) {
  report.text += printed("\n%-16s%12s%22s\n", "term", "count", "energy (kJ/mol)");
  report.json["terms"] = Json::object();
  for (int t = 0; t < term_count; ++t) {
    const long long count = topology.interaction_count(Term(t));
    if (count == 0) continue;
    report.json["terms"][name_of(Term(t))] = {{"count", count}, {"energy", results.energies[t]}};
    report.line(name_of(Term(t)), printed("%12lld%22.6f", count, results.energies[t]));
  }
  report.line("total", printed("%12s%22.6f", "", results.total_energy()));
  if (results.dvdl != 0) report.line("dV/dlambda", printed("%12s%22.6f", "", results.dvdl));
  report.text += '\n';
  add_matrix("virial (kJ/mol)", results.virial, report);
  report.json["potential"] = results.total_energy();
  report.json["virial"] = results.virial;
  report.json["dvdl"] = results.dvdl;
}

void add_shares(const std::vector<RankShare>& shares, Report& report) {
  std::string table =
      printed("%-16s%12s%12s%16s\n", "rank", "home atoms", "ghosts", "interactions");
  for (std::size_t rank = 0; rank < shares.size(); ++rank) {
    const auto [home, ghosts, interactions] = shares[rank];
    report.json["ranks"].push_back(
        {{"home_atoms", home}, {"ghost_atoms", ghosts}, {"interactions", interactions}});
    table += printed("%-16zu%12" PRId64 "%12" PRId64 "%16" PRId64 "\n", rank, home, ghosts,
                     interactions);
  }
  if (shares.size() > 1) report.text += table + '\n';
}

void add_times(const BondedMeasurement& measured, Report& report) {
  report.json["seconds"] = {{"plan", measured.plan_seconds},
                            {"forces", measured.forces_seconds},
                            {"forces_energy_virial", measured.forces_energy_virial_seconds}};
  report.line("time", "forces ", with_unit(measured.forces_seconds), ", with energies and virial ",
              with_unit(measured.forces_energy_virial_seconds), ", plan ",
              with_unit(measured.plan_seconds));
}

/// Returns whether all that was given as expected is met.
bool add_checks(const BondedArguments& arguments, const BondedSystem& system,
                const BondedReference& got, const BondedReference& as_gromacs,
                const std::optional<ExpectedBonded>& expected,
                const std::optional<std::vector<Vector3>>& expected_forces, Report& report) {
  const double tolerance = bonded_tolerance(arguments.precision);
  const SelfCheck own = check_against_reference(system, arguments.precision, got);
  Json& errors = report.json["errors"];
  const auto add_errors = [&](const char* key, const char* label, const char* what,
                              const BondedErrors& e) {
    errors[key] = {{"forces", e.forces}, {"energies", e.energies}, {"virial", e.virial}};
    report.line(
        label, what,
        printed(": forces %.1e, energies %.1e, virial %.1e", e.forces, e.energies, e.virial));
  };
  add_errors("reference", "error", "against the plain reference", own.errors);
  if (arguments.precision == Precision::float32)
    add_errors("with_rounding", "", "with positions' rounding to float",
               errors_of(got, reference_of(system)));
  bool passed = own.passed;
  // Files are held to the tolerance itself, except for results that are mostly rounding.
  const LeastSizes least = expected || expected_forces
                               ? sizes_of_rounding(system, arguments.precision, 10 * tolerance)
                               : LeastSizes();
  if (expected) {
    const BondedErrors found = errors_of(as_gromacs, *expected, least);
    const bool counts_agree = expected->counts == counts_of(system.topology);
    errors["expected"] = {
        {"energies", found.energies}, {"virial", found.virial}, {"counts_agree", counts_agree}};
    if (!expected->has_virial) errors["expected"].erase("virial");
    report.line("", "against ", arguments.expect, printed(": energies %.1e", found.energies),
                expected->has_virial ? printed(", virial %.1e", found.virial) : "",
                counts_agree ? "" : "; the counts differ");
    passed = passed && counts_agree && found.within(tolerance);
  }
  if (expected_forces) {
    const double error = rms_error(got.forces, *expected_forces, least.forces);
    errors["expected"]["forces"] = error;
    report.line("", "against ", arguments.expect_forces, printed(": forces %.1e", error));
    passed = passed && error <= tolerance;
  }
  report.json["tolerance"] = tolerance;
  report.line("tolerance", printed("%.0e", tolerance));
  return passed;
}

struct BondedInput {
  BondedSystem system;
  std::optional<ExpectedBonded> expected;
  std::optional<std::vector<Vector3>> expected_forces;
};

/// What the command line gives counts before the .mdp file.
TopOptions top_options_of(const BondedArguments& arguments) {
  const TopOptions& given = arguments.top_options;
  TopOptions options = arguments.mdp.empty() ? TopOptions() : read_mdp(arguments.mdp);
  options.include_folders.insert(options.include_folders.begin(), given.include_folders.begin(),
                                 given.include_folders.end());
  options.defines.insert(options.defines.end(), given.defines.begin(), given.defines.end());
  options.table_files = given.table_files;
  if (arguments.lambda) {
    options.lambda = *arguments.lambda;
    options.lambdas = {};
  }
  return options;
}

BondedInput read_input(const BondedArguments& arguments) {
  refuse_to_overwrite_input(arguments);
  BondedInput input;
  input.system = replicate(
      read_system(arguments.top, arguments.gro, top_options_of(arguments), arguments.restraints),
      arguments.replicate);
  if (!arguments.expect.empty()) input.expected = read_expected(arguments.expect);
  if (!arguments.expect_forces.empty())
    input.expected_forces = read_forces(arguments.expect_forces, input.system.positions.size());
  return input;
}

ExitStatus report_bonded(const BondedArguments& arguments, BondedInput& input,
                         const BondedMeasurement& measured, bool json) {
  auto& [system, expected, expected_forces] = input;
  if (expected && !expected->has_dvdl) expected->dvdl = measured.results.dvdl;
  if (!arguments.forces.empty()) write_forces(arguments.forces, measured.results.forces);

  const char* precision = arguments.precision == Precision::float32 ? "float" : "double";
  const char* path = arguments.path == BondedPath::direct ? "direct" : "fused";
  Report report;
  report.json = {{"top", arguments.top},
                 {"gro", arguments.gro},
                 {"atoms", system.positions.size()},
                 {"precision", precision},
                 {"path", path},
                 {"lambda", system.options.lambda},
                 {"virtual_sites", system.topology.virtual_site_count()}};
  if (!arguments.mdp.empty()) report.json["mdp"] = arguments.mdp;
  report.line("system", system.positions.size(), " atoms, ", system.topology.interaction_count(),
              " interactions, in ", precision, " on the ", path, " path");
  if (system.topology.virtual_site_count() > 0)
    report.line("virtual sites", system.topology.virtual_site_count(), ", placed and spread");
  report.line(
      "settings",
      arguments.mdp.empty()
          ? "no --mdp, so no bond was taken as a constraint, and distance restraints are off"
          : arguments.mdp);
  report.add_back_end();
  add_results(system.topology, measured.results, report);
  const BondedReference as_gromacs = add_gromacs_virial(system, measured.results, report);
  add_shares(measured.shares, report);
  add_times(measured, report);
  if (expected && !expected->has_virial) expected->virial = as_gromacs.virial;
  const ExitStatus status = report.conclude(add_checks(
      arguments, system, measured.results, as_gromacs, expected, expected_forces, report));
  report.print(json);
  return status;
}

}  // namespace

ExitStatus run_bonded(const BondedArguments& arguments, bool json) {
  const auto run_alone = [&](BondedInput& input) {
    return report_bonded(
        arguments, input,
        measure_bonded(input.system, arguments.precision, arguments.path, arguments.repeat), json);
  };
  const std::optional<int> ranks = launched_rank_count();
  if (ranks == 1) {
    BondedInput input = read_input(arguments);
    const Runtime runtime(Runtime::Mpi::without);
    return run_alone(input);
  }
  return run_on_ranks([&](const Runtime& runtime) {
    if (ranks.value_or(runtime.size()) == 1) {
      BondedInput input = read_input(arguments);
      return run_alone(input);
    }
    SUNDOG_IMPL_REQUIRE(arguments.path == BondedPath::fused, "--path direct runs on one rank only");
    BondedInput input;
    runtime.together([&] { input = read_input(arguments); });
    const BondedMeasurement measured =
        measure_bonded_on_ranks(input.system, arguments.precision, arguments.repeat);
    return runtime.rank() == 0 ? report_bonded(arguments, input, measured, json) : fine;
  });
}

}  // namespace Sundog::Tools
