#pragma once

#include <Sundog_Field.hpp>
#include <impl/context/Sundog_Communicator.hpp>
#include <impl/transport/Sundog_Protocol.hpp>

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <thread>
#include <vector>

namespace Sundog::Impl {

[[noreturn]] void fail_route(RouteState state, int peer, double deadline_seconds);

/// Keeps a plan in step with its peers: it signs the calls, waits for the peers, and tells them
/// when the plan has failed.
class PlanStatus final : public NoticeSource {
 public:
  using Signal = std::function<void(std::uint64_t errors)>;

  /// Collective. `signal` raises `Signals::errors` at the peers.
  PlanStatus(Communicator& comm, double deadline_seconds, Signal signal);
  ~PlanStatus();
  PlanStatus(const PlanStatus&) = delete;
  PlanStatus& operator=(const PlanStatus&) = delete;

  /// Alike on all ranks that mean this plan.
  std::int64_t id() const { return *id_; }

  /// Whether an error on this rank has left anything that only `restart` mends.
  bool needs_restart() const {
    return !failure_.empty() || errors_at_restart_ != comm_.errors().count();
  }

  bool has_peers() const { return !peers_.empty(); }

  /// Collective. Leaves all errors and their messages behind. The first `labelled` fields of a call
  /// must be in the same order on all ranks.
  void restart(std::set<int> peers, int pulse_count, std::size_t labelled,
               const std::vector<FieldShape>& examples);

  /// After an error in mid-exchange the ranks are out of step, and only a rebuild mends that.
  void stop(const char* cause);
  void require_working() const;

  /// Calls of one `kind` go the same way through the same pulses.
  void begin_call(int kind, Fields fields, std::uint64_t hash_of_fields);
  const Signature& signature();
  std::uint64_t errors_before_call() const { return errors_before_call_; }

  /// Returns whether the pulse's MPI messages must have a signature.
  bool begin_pulse(int kind, std::int64_t unit_bytes);
  PulseId pulse(int kind) const { return {*id_, kind, begun_[kind]}; }
  bool expects_signatures() const { return expects_signatures_; }

  /// Until `done`, or until `check(seconds_waited)` throws.
  template <class Done, class Check>
  static void await(const Done& done, const Check& check) {
    double start = 0;
    for (unsigned turn = 1; !done(); ++turn) {
      if (turn % 512 != 0) continue;
      if (turn == 512) start = MPI_Wtime();
      check(MPI_Wtime() - start);
      std::this_thread::yield();  // the peer may need this rank's core
    }
  }

  /// Throws if this late peer will never do its part, by the notices received so far.
  void check(int kind, RouteState state, int peer, double seconds_waited);

  std::set<int> peers() const override { return peers_; }
  bool has_begun(const PulseId& pulse) const override;
  void signal_errors(std::uint64_t count) override;

 private:
  Communicator& comm_;
  double deadline_seconds_;
  Signal signal_;
  Communicator::PlanId id_;
  const std::int64_t first_id_;

  std::set<int> peers_;
  std::vector<std::int64_t> begun_;  // by kind of pulse
  std::int64_t restarts_ = 0, errors_at_restart_ = 0, errors_before_call_ = 0;
  std::string failure_;

  Signer signer_;
  std::size_t labelled_ = 0;
  Signature signature_;
  bool expects_signatures_ = false;
};

}  // namespace Sundog::Impl
