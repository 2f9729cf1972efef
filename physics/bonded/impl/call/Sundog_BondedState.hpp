#pragma once

#include <Sundog_BondedOptions.hpp>
#include <Sundog_BondedResults.hpp>
#include <impl/call/Sundog_ArgumentChecks.hpp>
#include <impl/call/Sundog_BondedCall.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/model/Sundog_InteractionKind.hpp>
#include <impl/model/Sundog_LengthUnit.hpp>

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace Sundog::Impl {

class ParameterRows;

/// The base of every plan's engine: the parameters at the current lambda, the checks of a call's
/// arguments, and its results and faults.
template <class Real, class Exec>
class BondedState {
 public:
  virtual ~BondedState() = default;

  void check(const Exec& exec);
  BondedResults results(const Exec& exec);

  void require_built() const { SUNDOG_IMPL_REQUIRE(is_assigned_, "the last rebuild failed"); }
  virtual void require_finished() const {}

 protected:
  /// Forgets the results, but not a fault. If this or `upload_rest` throws, as when the device runs
  /// out of memory, the plan is unusable until it is rebuilt.
  void assign(const Exec& exec, const ParameterRows& rows, const LengthUnit& unit,
              const std::function<void()>& upload_rest);

  /// All of a call but its Views.
  BondedCall<Real> call_in(const Box& box, const BondedOptions& options);

  /// Checks the arguments, of which `rows` are read and `written_rows` are added to.
  BondedCall<Real> prepare(ArgumentChecks<Exec>& checks, const Field& positions, const Box& box,
                           const Field& forces, const BondedOptions& options, std::int64_t rows,
                           std::int64_t written_rows, bool has_restraints);

  /// Once all checks have passed. Throws the fault of any earlier call that has run by now. Gives
  /// the call its turn of the sums, and clears them unless the call before has. `clears_next_sums`
  /// promises that this one will.
  void begin(const Exec& exec, const BondedOptions& options, BondedCall<Real>& call,
             bool clears_next_sums = false);

 private:
  bool is_assigned_ = false, has_sums_ = false, has_shift_forces_ = false;

  /// A graph may be replayed at any time, so no call can count on what the one before has left.
  bool was_captured_ = false;
  int turn_ = 0;
  bool next_sums_are_clear_ = false;
  Lambdas lambdas_ = {};
  LengthUnit unit_;
  std::optional<Box> last_box_;
  KernelBox<Real> kernel_box_ = {};  // of that
  Buffer<int, std::conditional_t<runs_on_host<Exec>, Kokkos::HostSpace, PinnedSpace>> fault_flag_{
      "Sundog::bonded::fault_flag"};
  Buffer<Real, Exec> rows_{"Sundog::bonded::rows"};
  Buffer<Real, Exec> map_cells_{"Sundog::bonded::map_cells"};
  Buffer<Real, Exec> table_cells_{"Sundog::bonded::table_cells"};
  Buffer<MixedValue, Exec> mixed_{"Sundog::bonded::mixed"};
  Buffer<DeviceResults, Exec> results_{"Sundog::bonded::results"};
  Buffer<char, Exec> kernel_{"Sundog::bonded::kernel"};
};

}  // namespace Sundog::Impl
