#pragma once

#include <Sundog_Context.hpp>
#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_Transport.hpp>

#include <Kokkos_Core.hpp>

#include <memory>
#include <optional>

namespace Sundog {
namespace Impl {
template <class Exec>
class Exchange;
}

struct HaloOptions {
  std::optional<Transport> transport;  ///< or else default_transport()
};

struct ForwardOptions {
  std::optional<int> stage;  ///< this one alone, or else all, first to last
};

struct ReverseOptions {
  std::optional<int> stage;  ///< this one alone, or else all, last to first
  bool overwrite = false;    ///< instead of adding; of several ghosts, the last in the order wins
};

/// What every halo plan can do. `fields` have the planned extents and scalar types, but may be
/// other Views in each call. Results are ready for later work on `exec`.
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

  /// Lets MPI make progress, and says whether the messages under way have all arrived.
  bool test();

  void finish(const Exec& exec);

  int stage_count() const;
  Transport transport() const;

 protected:
  Halo(const Context& context, const HaloOptions& options);
  ~Halo();
  Halo(Halo&&) noexcept;
  Halo& operator=(Halo&&) noexcept;

  Impl::Exchange<Exec>& exchange() const;

 private:
  std::unique_ptr<Impl::Exchange<Exec>> exchange_;
};

}  // namespace Sundog
