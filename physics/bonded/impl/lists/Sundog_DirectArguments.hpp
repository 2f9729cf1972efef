#pragma once

#include <Sundog_Vec.hpp>
#include <impl/call/Sundog_BondedCall.hpp>
#include <impl/model/Sundog_InteractionKind.hpp>

#include <vector>

namespace Sundog::Impl {

inline constexpr int direct_team_width = 128;

/// A GPU lane takes as many interactions as it has force slots for, and at least one.
template <class Real>
inline constexpr int list_slots_per_lane = sizeof(Real) == 4 ? 8 : 6;
inline constexpr int most_team_slots = 8 * direct_team_width;

/// A caller's list, as the kernels of the direct path see it.
struct KernelList {
  Strided<const int, 2> atoms, types;
  int count, type_count;
  int first_row, row_quads;  // of the types' parameters
  int index;                 // among the lists of the call
  InteractionKind kind;
  int team_share;           // the interactions of a GPU team
  std::int64_t first_team;  // among those of all bound lists

  int team_count() const { return int(divide_up<std::int64_t>(count, team_share)); }

  /// An atom of an interaction that may not exist, or else a negative number.
  SUNDOG_IMPL_INLINE int row_if_valid(std::int64_t interaction, int a, int rows) const {
    const int row = interaction >= 0 && interaction < count ? atoms(interaction, a) : -1;
    return row < rows ? row : -1;
  }

  /// What is wrong with an interaction, if anything.
  SUNDOG_IMPL_INLINE BondedFault fault_of(int interaction, int rows) const {
    SUNDOG_IMPL_NO_UNROLL
    for (int a = 0; a < kind.atoms; ++a) {
      const int row = atoms(interaction, a);
      if (unsigned(row) >= unsigned(rows))
        return {BondedFault::atom_out_of_range, index, {interaction, row, rows}};
    }
    const int type = types(interaction, 0);
    if (unsigned(type) < unsigned(type_count)) return {};
    return {BondedFault::type_out_of_range, index, {interaction, type, type_count}};
  }
};

/// A list adds to the virial, to dV/dlambda, and to the energies of its two terms.
inline constexpr int list_sums = dvdl_sum + 3;

SUNDOG_IMPL_INLINE int sum_of(int list_sum, const InteractionKind& kind) {
  if (list_sum <= dvdl_sum) return list_sum;
  return sum_of(list_sum == dvdl_sum + 1 ? kind.term : kind.second_term);
}

inline constexpr int no_link = -1;

/// A part of the force on one atom, in a linked list of all its parts.
template <class Real>
struct alignas(4 * sizeof(Real)) ForceSlot {
  Vec<Real> force;
  int next;
};

/// What `bind` has prepared for a GPU. Each team has a subtotal for each atom that it touches,
/// which is the sum of a run of its slots.
template <class Real>
struct BoundTeams {
  struct Subtotals {
    int first, count;
  };

  Span<std::uint16_t> slots;  // [team][round][atom][lane]
  Span<Subtotals> of_team;
  Span<std::uint16_t> slot_ends;  // of each subtotal
  Span<ForceSlot<Real>> subtotals;
};

template <class Real>
struct DirectArguments {
  BondedCall<Real> call;
  int atom_count, owned_atoms;
  bool with_sums, with_shift_forces;
  RealTable atom_energies = {}, atom_virials = {};
  BoundTeams<Real> bound = {};

  bool needs_more_than_forces() const {
    return with_sums || with_shift_forces || atom_energies || atom_virials;
  }
};

/// The GPU kernel, on lists of built-in potentials.
template <class Exec, class Real>
void launch_built_in_lists(const Exec& exec, const DirectArguments<Real>& arguments,
                           const std::vector<KernelList>& lists);

}  // namespace Sundog::Impl
