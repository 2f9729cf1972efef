#pragma once

#include "Simulation.hpp"

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace Md {

/// A velocity at 300 K. It depends on the atom alone, so any number of ranks starts alike.
inline Motion thermal_motion(std::int64_t id, double mass) {
  constexpr double thermal_energy = 0.0083144626 * 300;
  std::minstd_rand engine(std::uint64_t(id + 1) * 0x9e3779b97f4a7c15 >> 33);
  std::normal_distribution<double> normal;
  Motion motion = {{}, mass, {}};
  for (double& v : motion.velocity)
    v = mass > 0 ? std::sqrt(thermal_energy / mass) * normal(engine) : 0;
  return motion;
}

/// An even share of the system, in the order of the topology.
inline std::vector<Atom> starting_atoms(const Sundog::Context& context,
                                        const Sundog::BondedTopology& topology,
                                        const std::vector<Sundog::Vector3>& positions) {
  const auto total = std::int64_t(positions.size());
  std::vector<Atom> atoms;
  std::int64_t id = 0;
  for (const auto& [type, count] : topology.molecules) {
    for (std::int64_t molecule = 0; molecule < count; ++molecule) {
      for (const double mass : topology.molecule_types[type].masses) {
        if (id * context.size() / total == context.rank())
          atoms.push_back({id, positions[id], thermal_motion(id, mass)});
        ++id;
      }
    }
  }
  return atoms;
}

}  // namespace Md
