#include <inputs/Alkanes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <vector>

namespace Sundog::Bench {
namespace {

constexpr int carbons = 32;
constexpr int chain_atoms = 3 * carbons;  // each carbon, and then its two hydrogens
constexpr Vector3 chain_cell = {4.2, 0.48, 0.48};

bool is_carbon(int atom) { return atom % 3 == 0; }

std::vector<int> neighbours_of(int carbon) {
  std::vector<int> atoms = {carbon + 1, carbon + 2};
  if (carbon > 0) atoms.push_back(carbon - 3);
  if (carbon + 3 < chain_atoms) atoms.push_back(carbon + 3);
  return atoms;
}

void add_torsions(MoleculeType& chain, int j, int k) {
  for (const int i : neighbours_of(j)) {
    for (const int l : neighbours_of(k)) {
      if (i == k || l == j) continue;
      const double size = 1 + int(is_carbon(i)) + int(is_carbon(l));
      chain.add(Potential::proper_dihedral, {i, j, k, l}, {0, 0.6 + 0.05 * size, 3});
      chain.add(Potential::pair_14, {i, l}, {5e-5 * size * size, 1e-8 * std::pow(size, 4), 0.003});
    }
  }
}

MoleculeType chain() {
  MoleculeType chain{"alkane", chain_atoms};
  for (int c = 0; c < chain_atoms; c += 3) {
    chain.masses.insert(chain.masses.end(), {12.011, 1.008, 1.008});
    for (const int a : neighbours_of(c)) {
      if (a > c) chain.add(Potential::harmonic_bond, {c, a}, {is_carbon(a) ? 0.153 : 0.109, 2.7e5});
      for (const int b : neighbours_of(c)) {
        const double stiffness = is_carbon(a) || is_carbon(b) ? 400 : 290;
        if (a < b) chain.add(Potential::harmonic_angle, {a, c, b}, {1.911, stiffness});
      }
    }
    if (c > 0) add_torsions(chain, c - 3, c);
  }
  return chain;
}

/// A zigzag along x.
Vector3 place_in_chain(int atom) {
  const int carbon = atom / 3;
  const double side = carbon % 2 == 0 ? 1 : -1;
  const double up = is_carbon(atom) ? 0 : atom % 3 == 1 ? 0.089 : -0.089;
  return {0.1 + 0.125 * carbon, 0.24 + side * (is_carbon(atom) ? 0.044 : 0.107), 0.24 + up};
}

std::array<int, 3> chains_near(double atoms) {
  const double chains = atoms / chain_atoms;
  const double aspect = chain_cell[0] / chain_cell[1];
  const auto rounded = [](double count) { return std::max(1, int(std::lround(count))); };
  const int x = rounded(std::cbrt(chains / (aspect * aspect)));
  const int y = rounded(std::sqrt(chains / x));
  return {x, y, rounded(chains / x / y)};
}

}  // namespace

std::int64_t alkane_atoms_near(double atoms) {
  const auto [x, y, z] = chains_near(atoms);
  return std::int64_t(chain_atoms) * x * y * z;
}

Tools::BondedSystem alkanes_near(double atoms) {
  const auto [nx, ny, nz] = chains_near(atoms);
  const int count = nx * ny * nz;
  Tools::BondedSystem system{
      {{chain()}, {{0, count}}, 138.935},
      {},
      Box::rectangular(nx * chain_cell[0], ny * chain_cell[1], nz * chain_cell[2])};
  std::minstd_rand engine;
  std::uniform_real_distribution<double> shake(-0.004, 0.004);
  for (int index = 0; index < count; ++index) {
    // Neighbours are staggered, so that chains cross every plane that a decomposition may cut.
    const int row = index / nx;
    const int layer = row / ny;
    const Vector3 cell = {index % nx + 0.382 * (row % 8), row % ny + 0.3, layer + 0.3};
    for (int atom = 0; atom < chain_atoms; ++atom) {
      Vector3& x = system.positions.emplace_back(place_in_chain(atom));
      for (int c = 0; c < 3; ++c) x[c] += cell[c] * chain_cell[c] + shake(engine);
    }
  }
  return system;
}

}  // namespace Sundog::Bench
