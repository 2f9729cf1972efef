#include <inputs/Water.hpp>

#include <array>
#include <cmath>
#include <random>

namespace Sundog::Bench {
namespace {

constexpr double spacing = 5.87;
constexpr double bond_length = 1.81;

std::vector<BasisSet> oxygen_and_hydrogen() {
  const std::vector<double> tight = {8.3, 2.5, 0.76};
  return {basis_of_sets({spherical_set(0, tight, {0.15, -0.04, -0.7}),
                         spherical_set(0, {0.21}, {1}), spherical_set(1, tight, {0.1, 0.3, 0.48}),
                         spherical_set(1, {0.21}, {1}), spherical_set(2, {1.2}, {1})}),
          basis_of_sets({spherical_set(0, {8.4, 1.8, 0.49}, {0.03, 0.13, 0.4}),
                         spherical_set(0, {0.17}, {1}), spherical_set(1, {0.73}, {1})})};
}

void add_molecule(GridSystem& system, const Vector3& oxygen, double turn) {
  system.positions.push_back(oxygen);
  system.atom_kinds.push_back(0);
  for (const double side : {-0.79, 0.79}) {  // the sine of half the angle
    const Vector3 bond = {side * std::cos(turn), side * std::sin(turn), 0.61};
    Vector3& hydrogen = system.positions.emplace_back(oxygen);
    for (int c = 0; c < 3; ++c) hydrogen[c] += bond_length * bond[c];
    system.atom_kinds.push_back(1);
  }
}

}  // namespace

GridSystem water(int molecules, bool triclinic) {
  std::array<int, 3> sites = {1, 1, 1};
  for (int axis = 0; sites[0] * sites[1] * sites[2] < molecules; ++axis) sites[axis % 3] *= 2;
  const double tilt = triclinic ? 0.25 * spacing : 0;
  const Matrix3 steps = {{{spacing, 0, 0}, {tilt, spacing, 0}, {tilt, -tilt, spacing}}};

  GridSystem system;
  system.basis_sets = oxygen_and_hydrogen();
  system.level_cutoffs = {150, 50, 50.0 / 3, 50.0 / 9};
  system.relative_cutoff = 20;
  system.threshold = 1e-7;
  for (int axis = 0; axis < 3; ++axis) {
    for (int c = 0; c < 3; ++c) system.cell[axis][c] = sites[axis] * steps[axis][c];
  }
  std::minstd_rand engine;
  std::uniform_real_distribution<double> uniform;
  for (int index = 0; index < molecules; ++index) {
    const int site[3] = {index % sites[0], index / sites[0] % sites[1],
                         index / sites[0] / sites[1]};
    Vector3 oxygen = {};
    for (int axis = 0; axis < 3; ++axis) {
      for (int c = 0; c < 3; ++c) oxygen[c] += site[axis] * steps[axis][c];
    }
    for (double& x : oxygen) x += uniform(engine);
    add_molecule(system, oxygen, 6.28 * uniform(engine));
  }
  return system;
}

}  // namespace Sundog::Bench
