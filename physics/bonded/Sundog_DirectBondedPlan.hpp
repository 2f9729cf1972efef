#pragma once

#include <Sundog_BondedPlanBase.hpp>
#include <Sundog_InteractionTypes.hpp>

#include <cstdint>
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
/// call. On the host, the results repeat bit for bit with the same number of threads. On a GPU, the
/// forces do so if the lists are bound.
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

  /// Takes a copy of lists that will last for many calls, and waits for `exec`. They refer to the
  /// first `rows` rows of the positions. A `rebuild` keeps them.
  void bind(const Exec& exec, const std::vector<DirectList>& lists, std::int64_t rows);

  /// As above, for the lists of the last `bind`.
  void add_forces(const Exec& exec, const Field& positions, const Box& box, const Field& forces,
                  const DirectBondedOptions& options = {});
  void add_forces(const Exec& exec, const Field& positions, const DeviceBox& box,
                  const Field& forces, const DirectBondedOptions& options = {}) {
    add_forces(exec, positions, box.box(), forces, Impl::with_box(options, box));
  }

 protected:
  /// `name` is for messages.
  DirectBondedPlan(const char* name, const Exec& exec, const InteractionTypes& types);
};

}  // namespace Sundog
