#include <harness/BondedCheck.hpp>
#include <impl/base/Sundog_Text.hpp>
#include <impl/model/Sundog_Interactions.hpp>

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <random>

namespace Sundog::Tools {
namespace {

double ratio(double difference, double size) { return difference == 0 ? 0 : difference / size; }

std::vector<Vector3> rows_of(const Matrix3& matrix) { return {matrix.begin(), matrix.end()}; }

double norm_of_difference(const std::vector<Vector3>& got, const std::vector<Vector3>& expected) {
  double square = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    for (int c = 0; c < 3; ++c) square += std::pow(got.at(i)[c] - expected[i][c], 2);
  }
  return std::sqrt(square);
}

double norm_of(const std::vector<Vector3>& values) {
  return norm_of_difference(std::vector<Vector3>(values.size()), values);
}

EnergiesAndDvdl energies_of(const BondedResults& results) {
  EnergiesAndDvdl all = {};
  *std::copy(results.energies.begin(), results.energies.end(), all.begin()) = results.dvdl;
  return all;
}

EnergiesAndDvdl sizes_of_energies(const BondedResults& results) {
  double largest = 0;
  for (const double energy : results.energies) largest = std::max(largest, std::abs(energy));
  EnergiesAndDvdl sizes = energies_of(results);
  for (double& size : sizes) size = std::max(std::abs(size), 0.01 * largest);
  return sizes;
}

/// Of a series of cosines; zero for the other potentials.
double amplitude_of(const Impl::Interaction& term) {
  if (Impl::is_periodic(term.potential)) return std::abs(term.parameters[1]);
  if (term.potential != Potential::ryckaert_bellemans &&
      term.potential != Potential::fourier_dihedral)
    return 0;
  double sum = 0;
  for (int p = 0; p < parameters_per_interaction(term.potential); ++p)
    sum += std::abs(term.parameters[p]);
  return sum;
}

template <class Change>
void for_each_coordinate(BondedSystem& system, const Change& change) {
  for (auto* points : {&system.positions, &system.options.restraint_positions,
                       &system.options.restraint_positions_b}) {
    for (Vector3& x : *points) std::for_each(x.begin(), x.end(), change);
  }
}

/// Calls visit(words, where) for each line that is neither blank nor a # comment.
template <class Visit>
Impl::SourceLine for_each_line(const std::string& path, const Visit& visit) {
  Impl::LineReader reader(path);
  Impl::Words words;
  while (const auto line = reader.next()) {
    Impl::split_into_words(line->substr(0, line->find('#')), words);
    if (!words.empty()) visit(words, reader.where());
  }
  return {path, reader.where().number};
}

Vector3 read_vector(const Impl::Words& words, std::size_t first, const Impl::SourceLine& where) {
  if (words.size() != first + 3)
    where.fail("expected three numbers, but found ", words.size() - first);
  return {where.real(words[first], "x"), where.real(words[first + 1], "y"),
          where.real(words[first + 2], "z")};
}

void read_term(const Impl::Words& words, const Impl::SourceLine& where, ExpectedBonded& expected) {
  if (words.size() != 4) where.fail("expected 'term NAME COUNT ENERGY'");
  for (int term = 0; term < term_count; ++term) {
    if (words[1] != name_of(Term(term))) continue;
    const auto count = where.integer(words[2], "the count", 0, BondedTopology::max_interactions);
    if (count > 0) expected.counts[name_of(Term(term))] = count;
    expected.energies[term] = where.real(words[3], "the energy");
    return;
  }
  where.fail("the term ", Impl::quote(words[1]), " is not supported");
}

}  // namespace

double rms_error(const std::vector<Vector3>& got, const std::vector<Vector3>& expected,
                 double least_size) {
  return ratio(norm_of_difference(got, expected), std::max(norm_of(expected), least_size));
}

BondedErrors errors_of(const BondedReference& got, const BondedReference& expected,
                       const LeastSizes& least) {
  BondedErrors errors{rms_error(got.forces, expected.forces, least.forces),
                      rms_error(rows_of(got.virial), rows_of(expected.virial), least.virial), 0};
  const auto values = energies_of(got);
  const auto right = energies_of(expected);
  const auto sizes = sizes_of_energies(expected);
  for (std::size_t t = 0; t < values.size(); ++t) {
    const double error =
        ratio(std::abs(values[t] - right[t]), std::max(sizes[t], least.energies[t]));
    if (std::isnan(error) || error > errors.energies) errors.energies = error;
  }
  return errors;
}

SelfCheck check_against_reference(BondedSystem system, Precision precision,
                                  const BondedReference& got) {
  if (precision == Precision::float32)
    for_each_coordinate(system, [](double& x) { x = rounded_to_float(x); });
  const auto reference = reference_of(system);
  const double tolerance = bonded_tolerance(precision);
  SelfCheck check = {errors_of(got, reference)};
  if (!check.errors.within(tolerance))
    check.errors = errors_of(got, reference, sizes_of_rounding(system, precision, 0));
  check.passed = check.errors.within(tolerance);
  return check;
}

LeastSizes sizes_of_rounding(const BondedSystem& system, Precision precision, double least_share) {
  const double epsilon = precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                         : std::numeric_limits<double>::epsilon();
  const BondedReference reference = reference_of(system);
  const double typical =
      norm_of(system.positions) / std::sqrt(3.0 * double(system.positions.size()));
  LeastSizes noise;
  // At its minimum a series of cosines cancels, and leaves rounding that no position explains.
  Impl::for_each_interaction(
      system.topology, [&](const Impl::Interaction& term, int /*first_atom*/) {
        noise.energies[int(term_of(term.potential))] += 32 * epsilon * amplitude_of(term);
      });
  std::minstd_rand random(1);
  std::uniform_real_distribution<double> ulps(-8, 8);
  constexpr int draws = 3;  // one may leave an energy nearly as it was
  for (int draw = 0; draw < draws; ++draw) {
    BondedSystem shaken = system;
    for_each_coordinate(
        shaken, [&](double& x) { x += ulps(random) * epsilon * std::max(typical, std::abs(x)); });
    const BondedReference other = reference_of(shaken);
    noise.forces += norm_of_difference(other.forces, reference.forces) / draws;
    noise.virial += norm_of_difference(rows_of(other.virial), rows_of(reference.virial)) / draws;
    for (std::size_t t = 0; t < noise.energies.size(); ++t)
      noise.energies[t] += std::abs(energies_of(other)[t] - energies_of(reference)[t]) / draws;
  }
  const auto to_size = [&](double& change, double size) {
    change = change > least_share * size ? change / bonded_tolerance(precision) : 0;
  };
  to_size(noise.forces, norm_of(reference.forces));
  to_size(noise.virial, norm_of(rows_of(reference.virial)));
  for (std::size_t t = 0; t < noise.energies.size(); ++t)
    to_size(noise.energies[t], sizes_of_energies(reference)[t]);
  return noise;
}

ExpectedBonded read_expected(const std::string& path) {
  ExpectedBonded expected;
  std::size_t rows = 0;
  const auto end =
      for_each_line(path, [&](const Impl::Words& words, const Impl::SourceLine& where) {
        if (words[0] == "term") {
          read_term(words, where, expected);
        } else if (words == Impl::Words{"virial", "unknown"} && rows == 0) {
          expected.has_virial = false;
          rows = 3;
        } else if (words[0] == "virial" && rows < 3) {
          expected.virial[rows++] = read_vector(words, 1, where);
        } else if (words[0] == "dvdl" && words.size() == 2) {
          expected.dvdl = where.real(words[1], "dV/dlambda");
          expected.has_dvdl = true;
        } else if (words[0] != "atoms" && words[0] != "potential" && words[0] != "define" &&
                   words[0] != "lambda") {
          where.fail("a line that starts with ", Impl::quote(words[0]), " is not expected here");
        }
      });
  if (rows < 3) end.fail("the file ends after ", rows, " of the three virial rows");
  return expected;
}

std::map<std::string, std::int64_t> counts_of(const BondedTopology& topology) {
  std::map<std::string, std::int64_t> counts;
  for (int term = 0; term < term_count; ++term) {
    const std::int64_t count = topology.interaction_count(Term(term));
    if (count > 0) counts[name_of(Term(term))] = count;
  }
  return counts;
}

std::vector<Vector3> read_forces(const std::string& path, std::size_t atom_count) {
  std::vector<Vector3> forces;
  const auto end =
      for_each_line(path, [&](const Impl::Words& words, const Impl::SourceLine& where) {
        if (forces.size() == atom_count)
          where.fail("there are more forces than the ", atom_count, " atoms");
        forces.push_back(read_vector(words, 0, where));
      });
  if (forces.size() < atom_count)
    end.fail("there are ", forces.size(), " forces for ", atom_count, " atoms");
  return forces;
}

void write_forces(const std::string& path, const std::vector<Vector3>& forces) {
  namespace fs = std::filesystem;
  const auto print = [&](std::ostream& out) {
    out.precision(std::numeric_limits<double>::max_digits10);
    for (const Vector3& f : forces) out << f[0] << ' ' << f[1] << ' ' << f[2] << '\n';
  };
  std::error_code not_there;
  if (fs::equivalent(path, "/dev/stdout", not_there)) return print(std::cout);

  const bool in_place = fs::exists(path) && !fs::is_regular_file(path);  // a pipe or a device
  const std::string target = in_place ? path : fs::weakly_canonical(path).string();
  const std::string draft = in_place ? path : Impl::concatenate(target, ".part", getpid());
  std::ofstream out(draft);
  print(out);
  if (out.is_open()) out.close();
  if (out.fail()) {
    const std::string reason = std::strerror(errno);
    if (!in_place) fs::remove(draft, not_there);
    Impl::fail(path, ": cannot write: ", reason);
  }
  if (!in_place) fs::rename(draft, target);
}

}  // namespace Sundog::Tools
