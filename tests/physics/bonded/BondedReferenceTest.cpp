#include <physics/bonded/RandomSystems.hpp>

#include <functional>

namespace Sundog::Test {
namespace {

double slope_of_energy(const BondedSystem& system,
                       const std::function<void(BondedSystem&, double)>& move) {
  constexpr double step = 1e-6;
  BondedSystem ahead = system;
  BondedSystem behind = system;
  move(ahead, step);
  move(behind, -step);
  return (reference_of(ahead).total_energy() - reference_of(behind).total_energy()) / (2 * step);
}

TEST(BondedReference, ForcesVirialAndDvdlAreTheSlopesOfTheEnergy) {
  for (int potential = 0; potential < potential_count; ++potential) {
    SCOPED_TRACE(potential);
    if (Potential(potential) == Potential::water_polarization) continue;  // it holds its axes fixed
    const BondedSystem system = one_term(Potential(potential));
    const BondedReference got = reference_of(system);
    EXPECT_NE(got.forces[2], Vector3{});
    for (int i = 0; i < 15; ++i) {
      const auto nudge = [&](BondedSystem& s, double h) { s.positions[i / 3][i % 3] += h; };
      EXPECT_NEAR(got.forces[i / 3][i % 3], -slope_of_energy(system, nudge), 1e-6);
    }
    for (int i = 0; i < 9; i += atoms_per_interaction(Potential(potential)) == 1 ? 4 : 1) {
      const auto strain = [&](BondedSystem& s, double h) {
        for (Vector3& x : s.positions) x[i % 3] += h * x[i / 3];
      };
      EXPECT_NEAR(got.virial[i / 3][i % 3], 0.5 * slope_of_energy(system, strain), 1e-6);
    }
    EXPECT_NEAR(got.dvdl,
                slope_of_energy(system, [](BondedSystem& s, double h) { s.options.lambda += h; }),
                1e-6);
    EXPECT_EQ(got.dvdl != 0, has_state_b(Potential(potential)));
  }
}

TEST(BondedReference, ShiftForcesGiveTheVirialAsGromacsBuildsIt) {
  const BondedSystem system = shipped_system("examples/inputs/peptide");
  const BondedReference got = reference_of(system);
  for (int i = 0; i < 9; ++i) {
    const int row = i / 3;
    double sum = 0;
    for (std::size_t atom = 0; atom < got.forces.size(); ++atom)
      sum += system.positions[atom][row] * got.forces[atom][i % 3];
    const auto& [a, b, c] = system.box.vectors;
    for (int s = 0; s < shift_count; ++s) {
      const auto [along_a, along_b, along_c] = std::array{s % 5 - 2, s / 5 % 3 - 1, s / 15 - 1};
      sum += (along_a * a[row] + along_b * b[row] + along_c * c[row]) * got.shift_forces[s][i % 3];
    }
    EXPECT_NEAR(-0.5 * sum, got.virial[row][i % 3], 1e-8);
  }
}

TEST(BondedReference, AShiftCountsFromTheSecondAtom) {
  MoleculeType spring{"spring", 2};
  spring.add(Potential::harmonic_bond, {0, 1}, {1, 4});
  std::array<Vector3, shift_count> expected = {};
  expected[27] = {0, -2, 0};
  EXPECT_EQ(reference_of(system_of(spring, {{0, 0.5, 0}, {0, 9, 0}}, Box::rectangular(9, 10, 11)))
                .shift_forces,
            expected);
}

}  // namespace
}  // namespace Sundog::Test
