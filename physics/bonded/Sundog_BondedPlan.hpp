#pragma once

#include <Sundog_BondedTopology.hpp>
#include <Sundog_Box.hpp>
#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <type_traits>

namespace Sundog {

/// What a call computes besides the forces.
struct BondedOutputs {
  bool energies_and_virial = false;
};

/// A plan for the bonded forces of a topology. Real is the type of the positions and of the
/// arithmetic. Results repeat bit for bit from run to run, and for any number of threads.
/// Calls on one plan must not overlap: use one instance, or order them with an Event.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class BondedPlan {
  static_assert(std::is_same_v<Real, float> || std::is_same_v<Real, double>,
                "Sundog::BondedPlan: Real must be float or double");

 public:
  BondedPlan(const Exec& exec, const BondedTopology& topology);
  ~BondedPlan();
  BondedPlan(BondedPlan&&) noexcept;
  BondedPlan& operator=(BondedPlan&&) noexcept;

  /// Plans for another topology, keeping the memory. A bad one leaves the plan as it was.
  void rebuild(const Exec& exec, const BondedTopology& topology);

  /// Adds to `forces` (float or double). Both Views are indexed (atom, xyz), in any layout, and may
  /// have more rows and columns than are used. Molecules may be split across the boundary.
  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const BondedOutputs& outputs = {});

  /// Waits for `exec`, and returns what the last call with energies_and_virial computed.
  BondedResults results(const Exec& exec) const;

 private:
  struct Engine;
  Engine& engine() const;

  std::unique_ptr<Engine> engine_;
};

}  // namespace Sundog
