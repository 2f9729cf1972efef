#pragma once

#include <Sundog_BondedPlanBase.hpp>
#include <Sundog_InteractionTypes.hpp>

#include <initializer_list>
#include <vector>

namespace Sundog {

/// Interactions in the caller's Views of int, in any layout.
struct DirectList {
  Potential potential;
  Field atoms;  ///< (interaction, atom): rows of the positions. Further columns are ignored.
  Field types;  ///< (interaction): rows of the potential's TypeTable
};

/// The direct path: bonded forces straight from lists on the device, which may change in every
/// call. The plan holds only the parameters. Sums are atomic, so their last bits vary.
template <class Real, class Exec = Kokkos::DefaultExecutionSpace>
class DirectBondedPlan : public BondedPlanBase<Real, Exec> {
 public:
  DirectBondedPlan(const Exec& exec, const InteractionTypes& types)
      : DirectBondedPlan("Sundog::DirectBondedPlan", exec, types) {}

  /// Takes other parameters, keeping the memory. Bad ones leave the plan as it was.
  void rebuild(const Exec& exec, const InteractionTypes& types);

  /// As BondedPlan::add_forces. With a default Box no minimum image is taken. An interaction with
  /// an atom or a type out of range adds nothing, and is thrown by a later call.
  void add_forces(const Exec& exec, std::initializer_list<DirectList> lists, const Field& positions,
                  const Box& box, const Field& forces, const DirectBondedOptions& options = {});
  void add_forces(const Exec& exec, const std::vector<DirectList>& lists, const Field& positions,
                  const Box& box, const Field& forces, const DirectBondedOptions& options = {});
  template <class Lists = std::initializer_list<DirectList>>
  void add_forces(const Exec& exec, const Lists& lists, const Field& positions,
                  const DeviceBox& box, const Field& forces,
                  const DirectBondedOptions& options = {}) {
    add_forces(exec, lists, positions, box.box(), forces, Impl::with_box(options, box));
  }

 protected:
  /// `name` is for messages.
  DirectBondedPlan(const char* name, const Exec& exec, const InteractionTypes& types);
};

}  // namespace Sundog
