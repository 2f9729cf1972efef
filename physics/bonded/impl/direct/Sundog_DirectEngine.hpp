#pragma once

#include <Sundog_DirectBondedPlan.hpp>
#include <impl/call/Sundog_BondedState.hpp>
#include <impl/direct/Sundog_BoundLists.hpp>
#include <impl/direct/Sundog_ListThreads.hpp>

#include <array>
#include <vector>

namespace Sundog::Impl {

/// Where the types of one potential lie among the parameter rows.
struct TypeRows {
  int first_row = 0, row_quads = 0, count = 0;
  bool perturbed = false;
};

/// Runs the caller's lists. The custom plan uses its checks, and brings a formula of its own.
template <class Real, class Exec>
class DirectEngine final : public BondedState<Real, Exec> {
 public:
  /// Null for the CPU kernel. Tests set it on the host.
  void (*gpu_kernel)(const Exec&, const DirectArguments<Real>&,
                     const std::vector<KernelList>&) = nullptr;

  DirectEngine();

  void rebuild(const Exec& exec, const InteractionTypes& types);

  /// Checks a list, and fills in all but where its parameters are.
  static KernelList checked_list(int index, const InteractionKind& kind, const Field& atoms,
                                 const Field& types);

  /// Those that are not empty. They last until the next call.
  const std::vector<KernelList>& checked_lists(const DirectList* lists, std::size_t count);

  void bind(const Exec& exec, const std::vector<KernelList>& lists, std::int64_t rows);
  const BoundLists<Real, Exec>& bound() const { return bound_; }

  /// Checks the other arguments of a call, and prepares its sums.
  DirectArguments<Real> begin_call(const Exec& exec, const Field& positions, const Box& box,
                                   const Field& forces, const DirectBondedOptions& options,
                                   bool has_restraints, bool is_bound);

  void add_forces(const Exec& exec, const std::vector<KernelList>& lists, const Field& positions,
                  const Box& box, const Field& forces, const DirectBondedOptions& options,
                  bool is_bound);

  /// For a host instance.
  void run_on_host(const Exec& exec, const DirectArguments<Real>& arguments,
                   const KernelList* lists, std::size_t count, const ChunkFormula<Real>& formula);

 private:
  BoundLists<Real, Exec> bound_;
  ListThreads<Real, Exec> threads_;
  std::array<TypeRows, potential_count> types_;
  std::vector<KernelList> checked_, with_types_;
};

}  // namespace Sundog::Impl
