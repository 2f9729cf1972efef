#pragma once

#include <Sundog_Context.hpp>
#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_Transport.hpp>
#include <impl/kokkos/Sundog_PlanState.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog {
namespace Impl {
template <class Exec>
class Exchange;
}  // namespace Impl

struct Links;

/// For building any halo.
struct HaloOptions {
  std::optional<Transport> transport;  ///< or else default_transport()

  /// How long an exchange waits for a peer before it ends in an error. It may be infinite.
  double deadline_seconds = 600;

  /// For particles and other rows: the most bytes that the fields of one call have in a row.
  std::int64_t bytes_per_row = 128;
};

/// For one forward exchange.
struct ForwardOptions {
  std::optional<int> stage;  ///< this one alone, or else all, first to last

  /// For boxes: if any are listed, only these of the planned fields are exchanged, and the call
  /// takes their Views alone. The numbers rise. For blocks they count within each block.
  std::vector<int> only_fields = {};
};

/// For one reverse exchange.
struct ReverseOptions {
  std::optional<int> stage;  ///< this one alone, or else all, last to first
  bool overwrite = false;    ///< an owner that has ghosts becomes their sum, without its old value
  std::vector<int> only_fields = {};  ///< as going forwards
};

/// What every halo plan can do. All ranks make the same calls on it, and the results are ready for
/// later work on `exec`.
///
/// A plan of boxes takes Views with the planned extents and scalar types. A plan of rows takes any
/// that have enough rows. Either may get other Views in each call.
template <class Exec = Kokkos::DefaultExecutionSpace>
class Halo {
 public:
  Halo(const Halo&) = delete;
  Halo& operator=(const Halo&) = delete;

  /// Copies owned values into the ghosts that stand for them.
  void forward(const Exec& exec, Fields fields, const ForwardOptions& options = {});

  /// The adjoint: adds ghosts into their owners, in a fixed order, so sums repeat bit for bit.
  /// The values must be floats, doubles, or integers of 32 or 64 bits. Ghosts are not cleared.
  void reverse(const Exec& exec, Fields fields, const ReverseOptions& options = {});

  /// The first halves. Until `finish`, the Views must stay allocated and work on `exec` must leave
  /// the ghosts alone. It may read owned values, and change them if the call is of a single pulse.
  void start_forward(const Exec& exec, Fields fields, const ForwardOptions& options = {});
  void start_reverse(const Exec& exec, Fields fields, const ReverseOptions& options = {});

  /// Lets MPI make progress, and says whether the host is done waiting for the pulse under way.
  bool test();

  void finish(const Exec& exec);

  /// Stops the host until the last exchange is done, and throws if it failed on the device.
  /// Otherwise a later call throws.
  void wait();

  int stage_count() const;
  Transport transport() const;

 protected:
  Halo(const char* call, const Context& context, const HaloOptions& options);
  ~Halo() = default;
  Halo(Halo&&) noexcept = default;
  Halo& operator=(Halo&&) noexcept = default;

  const Context& context() const { return context_; }
  Impl::Exchange<Exec>& exchange() const { return *exchange_; }
  void set_links(const Exec& exec, const Links& links);

 private:
  Context context_;
  Impl::PlanState<Impl::Exchange<Exec>> exchange_;
};

}  // namespace Sundog
