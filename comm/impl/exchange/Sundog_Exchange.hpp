#pragma once

#include <Sundog_Event.hpp>
#include <Sundog_Halo.hpp>
#include <Sundog_Links.hpp>
#include <impl/boxes/Sundog_BoxPacking.hpp>
#include <impl/exchange/Sundog_FusedRunner.hpp>
#include <impl/exchange/Sundog_PlanStatus.hpp>
#include <impl/rows/Sundog_RowLists.hpp>
#include <impl/rows/Sundog_RowPacking.hpp>
#include <impl/transport/Sundog_MessageBuffers.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace Sundog::Impl {

/// The engine behind every halo pattern. It runs the phases of a program in turn: with MPI between
/// them, with signals that the host waits for, or all in one launch that waits by itself.
template <class Exec>
class Exchange {
 public:
  /// Collective.
  Exchange(std::shared_ptr<Communicator> comm, const HaloOptions& options);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  Communicator& comm() const { return *comm_; }
  Transport transport() const { return buffers_.transport(); }
  int stage_count() const { return int(schedule_.stage_starts.size()) - 1; }
  std::int64_t bytes_per_row() const { return options_.bytes_per_row; }
  BoxPacking<Exec>& boxes() { return boxes_; }

  /// Collective. Bad links throw on all ranks and leave the plan as it was.
  void rebuild(const Exec& exec, const Links& links);

  /// The values of a rebuild's reduction that are the caller's.
  using Votes = std::array<std::int64_t, 6>;

  struct Agreement {
    Votes largest;
    bool needs_schedule;  // after an error
    Communicator::Attempt attempt;
  };

  /// Collective, and the first step of any rebuild. Runs `step`, which may change `votes`, and then
  /// one reduction. The caller throws the step's errors, from the `attempt`.
  Agreement agree(const Exec& exec, const std::function<void()>& step, const Votes& votes);

  /// Collective. These replace the plan, and a failure leaves it unusable until the next rebuild.
  void assign_boxes(const Exec& exec, BoxLinks links);
  void assign_schedule(const Exec& exec, Schedule schedule, const std::function<void()>& allocate);

  /// Local, with no wait: new rows for the channels that there are. `make` queues their lists.
  void assign_rows(const Exec& exec, const std::function<const RowLinks&()>& make);

  /// Sends an array of the pattern's own, through a pulse that is in no stage.
  void forward_own(const Exec& exec, const Field& field, int pulse);

  void run(const Exec& exec, const Request& request, std::optional<int> stage);
  void start(const Exec& exec, const Request& request, std::optional<int> stage);
  bool test();
  void finish(const Exec& exec);
  void wait();

 private:
  /// The phases that are left of the call in flight.
  struct Call {
    const Program<Exec>* program;
    int next, end;
    bool is_captured;

    const Phase& phase(int index) const { return program->phases[index]; }

    struct Routes {
      const Route *first, *last;
      const Route* begin() const { return first; }
      const Route* end() const { return last; }
    };
    Routes routes_of(const Phase& phase) const {
      const Route* first = program->routes.on_host().data() + phase.first_route;
      return {first, first + phase.route_count};
    }
  };

  Transit transit() const { return {schedule_, buffers_.start(), fused_}; }
  void replace_schedule(const Exec& exec, Schedule schedule, std::size_t labelled,
                        const FieldShapes& examples, const std::function<void()>& finish);
  void require_working();
  PulseRange pulses_of(std::optional<int> stage) const;
  void begin(const Exec& exec, Request request, std::optional<int> stage);
  void advance(const Exec& exec, int until);
  void launch_fused(const Exec& exec, int until);
  void run_phase(const Exec& exec);
  void await_peers(const Exec& exec, const Phase& phase);
  bool peers_are_done(const Phase& phase);
  void check_late_peers(const Phase& phase, double seconds_waited);
  void await_launch();
  void signal_errors(std::uint64_t count);
  void stop(const char* cause);
  template <class Step>
  auto breaking_on_error(const Step& step);

  std::shared_ptr<Communicator> comm_;
  HaloOptions options_;
  MessageBuffers<Exec> buffers_;
  bool fused_;

  Schedule schedule_;
  RowLists<Exec> lists_, spare_lists_;
  RowPacking<Exec> rows_;
  BoxPacking<Exec> boxes_;
  Packing<Exec>* packing_ = &rows_;
  FusedRunner<Exec> runner_;
  Messages messages_;
  Event<Exec> last_launch_;
  std::optional<Call> call_;
  PlanStatus status_;
};

}  // namespace Sundog::Impl
