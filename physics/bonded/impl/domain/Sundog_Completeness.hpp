#pragma once

#include <Sundog_Box.hpp>
#include <Sundog_RankGroup.hpp>
#include <impl/domain/Sundog_DomainRows.hpp>

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// What a rank has counted while binding.
struct CompletenessCounts {
  std::int64_t home_atoms = 0, interactions = 0;
  std::uint32_t id_sum = 0;  // of the home atoms

  /// A hash of each record that it computes, less one of each whose anchor is at home. Over all
  /// ranks these cancel, and a lost record cannot hide behind one that is computed twice.
  std::uint32_t balance = 0;
};

/// Replaces each value by its sum over the ranks.
template <class Values>
void sum_over(const RankGroup& ranks, Values& values) {
  if (ranks.size > 1) ranks.sum(values.data(), int(values.size()));
}

/// Collective. Sums the values, but throws on all ranks if any has a complaint about its arguments.
std::vector<double> sum_unless_refused(const RankGroup& ranks, std::vector<double> values,
                                       const std::string& complaint);

/// Collective. Calls visit(words) on every rank with the items of all, a batch at a time. An item
/// has `width` words.
void share_in_batches(const RankGroup& ranks, const std::vector<double>& own, int width,
                      const std::function<void(const std::vector<double>&)>& visit);

/// The two atoms that need the widest halo.
struct FarthestPair {
  std::array<std::int64_t, 2> ids = {};
  double distance = -1;

  void consider(std::int64_t a, const double* at_a, std::int64_t b, const double* at_b,
                const Box& box);

  /// Throws LostInteractions. `what` says what is lost.
  [[noreturn]] void fail_lost(const std::string& what) const;
};

/// Collective. Throws if atoms are lost or doubled, and says whether all interactions are in order.
/// If any rank has a complaint about its own arguments, all throw.
bool is_complete(const Fragments& fragments, const CompletenessCounts& counts,
                 const RankGroup& ranks, const std::string& complaint);

/// For forces that are asked for unchecked, when this record of the fragment may be lost or
/// doubled.
[[noreturn]] void fail_unproven(const Fragments& fragments, const FragmentCopy& copy, int record,
                                bool is_eighth_shell);

/// A rank's binding, on the host.
struct HostBinding {
  RowTable rows;
  std::vector<FragmentCopy> copies;
  const std::vector<Vector3>& home_positions;
};

/// Collective, when is_complete has said no. Finds the cause, and throws it on all ranks.
[[noreturn]] void fail_incomplete(const Fragments& fragments, const HostBinding& binding,
                                  const Box& box, const RankGroup& ranks);

}  // namespace Sundog::Impl
