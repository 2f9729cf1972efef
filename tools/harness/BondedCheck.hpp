#pragma once

#include <Sundog_BondedReference.hpp>
#include <harness/BondedSystem.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace Sundog::Tools {

/// The vectoriser of GCC 12 drops a plain cast to float and back.
inline double rounded_to_float(double value) {
  const volatile auto rounded = float(value);
  return rounded;
}

enum class Precision { float32, float64 };
enum class BondedPath { fused, direct };

constexpr double bonded_tolerance(Precision precision) {
  return precision == Precision::float32 ? 3e-4 : 1e-6;
}

/// The norm of the difference over that of `expected`, or over `least_size` if that is larger.
double rms_error(const std::vector<Vector3>& got, const std::vector<Vector3>& expected,
                 double least_size = 0);

using EnergiesAndDvdl = std::array<double, term_count + 1>;

/// What an error is divided by if the expected result is smaller.
struct LeastSizes {
  double forces = 0, virial = 0;
  EnergiesAndDvdl energies = {};
};

/// At a minimum the results are nothing but rounding. Over these sizes, an error is within the
/// tolerance if rounding could cause it. A result of which rounding changes no more than
/// `least_share` gets no size.
LeastSizes sizes_of_rounding(const BondedSystem& system, Precision precision, double least_share);

/// Each is NaN if a result is.
struct BondedErrors {
  double forces = 0;
  double virial = 0;

  /// The worst term's difference, over the larger of its own size and 1% of the largest term.
  /// dV/dlambda counts as a term.
  double energies = 0;

  bool within(const BondedErrors& bounds) const {
    return forces <= bounds.forces && virial <= bounds.virial && energies <= bounds.energies;
  }
  bool within(double bound) const { return within({bound, bound, bound}); }
};

/// Forces are compared if `expected` has any.
BondedErrors errors_of(const BondedReference& got, const BondedReference& expected,
                       const LeastSizes& least = {});

struct SelfCheck {
  BondedErrors errors;
  bool passed = false;
};

/// Compares with the plain reference, given the positions as they are in this precision. What
/// rounding could cause is allowed.
SelfCheck check_against_reference(BondedSystem system, Precision precision,
                                  const BondedReference& got);

/// Results that GROMACS gave.
struct ExpectedBonded : BondedReference {
  std::map<std::string, std::int64_t> counts;  // by the name of the term
  bool has_dvdl = false, has_virial = true;
};

/// Reads `term NAME COUNT ENERGY` lines, three `virial` rows or `virial unknown`, and perhaps
/// `dvdl`.
ExpectedBonded read_expected(const std::string& path);

/// The number of interactions of each term that has any.
std::map<std::string, std::int64_t> counts_of(const BondedTopology& topology);

/// One `fx fy fz` line for each atom.
std::vector<Vector3> read_forces(const std::string& path, std::size_t atom_count);

/// An earlier file of that name stays whole if this fails.
void write_forces(const std::string& path, const std::vector<Vector3>& forces);

}  // namespace Sundog::Tools
