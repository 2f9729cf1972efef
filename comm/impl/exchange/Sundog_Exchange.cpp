#include <impl/base/Sundog_Require.hpp>
#include <impl/exchange/Sundog_Exchange.hpp>
#include <impl/exchange/Sundog_HaloChecks.hpp>
#include <impl/transport/Sundog_MappedFabric.hpp>

#include <algorithm>
#include <exception>
#include <utility>

namespace Sundog::Impl {

template <class Exec>
Exchange<Exec>::Exchange(std::shared_ptr<Communicator> comm, const HaloOptions& options)
    : comm_(std::move(comm)),
      options_(options),
      buffers_(settle_options(*comm_, options, runs_on_host<Exec>, Exec::name())),
      fused_(transport() == Transport::nvshmem ||
             (transport() == Transport::shared_memory && comm_->settings.fuses_on_host)),
      rows_(options.bytes_per_row),
      status_(*comm_, options.deadline_seconds, [this](auto count) { signal_errors(count); }) {}

template <class Exec>
Exchange<Exec>::~Exchange() {
  try {
    if (std::uncaught_exceptions() > 0) {
      runner_.abandon();
      stop("an exception has destroyed its plan");
    }
    await_launch();
    if (!messages_.empty() && !comm_->is_usable()) stop("its plan was destroyed in mid-exchange");
    if (messages_.empty()) return;
    const Phase& phase = call_->phase(call_->next);
    breaking_on_error([&] {
      PlanStatus::await([&] { return messages_.test(); },
                        [&](double seconds) { check_late_peers(phase, seconds); });
    });
  } catch (const std::exception&) {  // the device or a peer has failed, and nobody is left to tell
  }
}

template <class Exec>
void Exchange<Exec>::stop(const char* cause) {
  call_.reset();
  if (!messages_.empty()) buffers_.abandon();
  messages_.abandon(comm_->is_usable());
  status_.stop(cause);
}

template <class Exec>
template <class Step>
auto Exchange<Exec>::breaking_on_error(const Step& step) {
  try {
    return step();
  } catch (const std::exception& error) {
    stop(cause_of(error));
    comm_->errors().report(cause_of(error));  // for peers that wait in other plans
    throw;
  }
}

// The signals follow this rank's last launch, so a peer gets its data first.
template <class Exec>
void Exchange<Exec>::signal_errors(std::uint64_t count) {
  if (!fused_ || !comm_->is_usable() || runner_.fault() != 0) return;
  const Exec exec;
  last_launch_.precede(exec);
  schedule_.for_channels([&](const Channel& channel, auto...) {
    if (channel.peer_buffer.start != nullptr)
      runner_.signal_errors(exec, route_of(channel, 0, buffers_.start()), count);
  });
  last_launch_.record(exec);
}

template <class Exec>
typename Exchange<Exec>::Agreement Exchange<Exec>::agree(const Exec& exec,
                                                         const std::function<void()>& step,
                                                         const Votes& votes) {
  enum { id = std::tuple_size_v<Votes>, minus_id, needs_restart };
  PrivateComm::Values values = {};
  const auto vote = [&] {
    std::copy(votes.begin(), votes.end(), values.begin());
    values[id] = status_.id();
    values[minus_id] = -status_.id();
    values[needs_restart] = status_.needs_restart() || runner_.fault() != 0 ? 1 : 0;
  };
  const auto whole_step = [&] {
    vote();
    SUNDOG_IMPL_REQUIRE(!call_, "a halo cannot be rebuilt between start and finish");
    SUNDOG_IMPL_REQUIRE(!is_capturing(exec), "a rebuild cannot be captured in a graph");
    status_.has_peers() ? await_launch() : last_launch_.precede(exec);
    step();
    vote();
  };
  Agreement result = {{}, false, comm_->attempt(std::ref(whole_step), values)};
  const PrivateComm::Values& largest = result.attempt.largest;
  SUNDOG_IMPL_REQUIRE(largest[id] == -largest[minus_id],
                      "the ranks are in different collective calls, as they rebuild different "
                      "plans; all must build and rebuild their plans in the same order");
  std::copy_n(largest.begin(), result.largest.size(), result.largest.begin());
  result.needs_schedule = largest[needs_restart] != 0;
  return result;
}

template <class Exec>
void Exchange<Exec>::replace_schedule(const Exec& exec, Schedule schedule, std::size_t labelled,
                                      const FieldShapes& examples,
                                      const std::function<void()>& finish) {
  schedule_ = std::move(schedule);
  std::set<int> peers;
  schedule_.for_channels([&](const Channel& channel, auto...) { peers.insert(channel.peer); });
  status_.restart(std::move(peers), schedule_.pulse_count(), labelled, examples);
  breaking_on_error([&] {
    buffers_.assign(exec, *comm_, schedule_);
    bool all_mapped = true;
    schedule_.for_channels([&](const Channel& channel, auto...) {
      all_mapped = all_mapped && channel.peer_buffer.pe == PeerAddress::mapped;
    });
    comm_->together([&] {
      await_launch();
      if (fused_) runner_.reset(exec, buffers_.window()->competitors(), all_mapped);
      finish();
      last_launch_.record(exec);
    });
  });
}

template <class Exec>
void Exchange<Exec>::assign_schedule(const Exec& exec, Schedule schedule,
                                     const std::function<void()>& allocate) {
  packing_ = &rows_;
  replace_schedule(exec, std::move(schedule), SIZE_MAX, {}, allocate);
}

template <class Exec>
void Exchange<Exec>::assign_rows(const Exec& exec, const std::function<const RowLinks&()>& make) {
  breaking_on_error([&] {
    rows_.assign(exec, transit(), make());
    last_launch_.record(exec);
  });
}

template <class Exec>
void Exchange<Exec>::assign_boxes(const Exec& exec, BoxLinks links) {
  packing_ = &boxes_;
  replace_schedule(exec, links.schedule(), links.labelled, links.fields,
                   [&] { boxes_.assign(exec, std::move(links)); });
}

template <class Exec>
void Exchange<Exec>::rebuild(const Exec& exec, const Links& links) {
  comm_->throw_if_failed(agree(exec, [] {}, {}).attempt);
  const MatchedLinks matched = match_links(*comm_, links);
  if (!matched.of_rows) return assign_boxes(exec, box_links_of(links, matched));

  RowLinks rows;
  comm_->together([&] { rows = spare_lists_.assign(exec, links, matched); });
  std::swap(lists_, spare_lists_);
  Schedule schedule(matched.stage_starts);
  for (const RowLink& link : rows.links)
    schedule.add_room(link.pulse, link.side, link.peer, link.count * bytes_per_row());
  assign_schedule(exec, std::move(schedule), [&] { rows_.assign(exec, transit(), rows); });
}

template <class Exec>
void Exchange<Exec>::require_working() {
  status_.require_working();
  if (const std::uint64_t fault = runner_.fault()) {
    breaking_on_error(
        [&] { fail_route(Fault::state(fault), Fault::peer(fault), options_.deadline_seconds); });
  }
}

template <class Exec>
PulseRange Exchange<Exec>::pulses_of(std::optional<int> stage) const {
  if (!stage) return schedule_.whole;
  SUNDOG_IMPL_REQUIRE(*stage >= 0 && *stage < stage_count(), "stage ", *stage, " is outside [0, ",
                      stage_count(), ')');
  return {schedule_.stage_starts[*stage], schedule_.stage_starts[*stage + 1]};
}

// An event that a capture has recorded cannot be waited for, so the caller orders a graph's
// replays.
template <class Exec>
void Exchange<Exec>::begin(const Exec& exec, Request request, std::optional<int> stage) {
  require_working();
  const Program<Exec>* program = nullptr;
  comm_->errors().reporting([&] {
    SUNDOG_IMPL_REQUIRE(!call_, "started again before it was finished");
    if (!request.is_internal) request.pulses = pulses_of(stage);
    request.is_captured = is_capturing(exec);
    SUNDOG_IMPL_REQUIRE(!request.is_captured || fused_ || !status_.has_peers(),
                        "an exchange between ranks can be captured only with the transport "
                        "nvshmem, since ",
                        name_of(transport()), " needs the host in every step");
    if (!request.is_captured) last_launch_.precede(exec);
    program = &packing_->prepare(exec, transit(), request);
  });
  status_.begin_call(3 * stage.value_or(-1) + int(request.flow), request.fields,
                     program->hash_of_fields);
  const auto [first, end] = request.pulses;
  const int count = schedule_.pulse_count();
  call_ = request.flow == Flow::forward
              ? Call{program, 2 * first, 2 * end, request.is_captured}
              : Call{program, 2 * (count - end), 2 * (count - first), request.is_captured};
}

template <class Exec>
bool Exchange<Exec>::peers_are_done(const Phase& phase) {
  bool are_done = messages_.test();
  for (const Route& route : call_->routes_of(phase)) {
    const RouteState state = state_of(MappedFabric(), route, phase.packs, status_.signature());
    if (is_settled(state) && state != RouteState::open) fail_route(state, route.peer, 0);
    are_done = are_done && state == RouteState::open;
  }
  return are_done;
}

// A peer that has not sent is the likelier cause than one that has not received.
template <class Exec>
void Exchange<Exec>::check_late_peers(const Phase& phase, double seconds_waited) {
  comm_->errors().receive();
  const RouteState state = phase.packs ? RouteState::no_credit : RouteState::no_message;
  const auto check = [&](int peer) { status_.check(phase.kind, state, peer, seconds_waited); };
  messages_.for_late_peers(true, std::ref(check));
  for (const Route& route : call_->routes_of(phase)) {
    if (!is_settled(state_of(MappedFabric(), route, phase.packs, status_.signature())))
      check(route.peer);
  }
  messages_.for_late_peers(false, std::ref(check));
}

template <class Exec>
void Exchange<Exec>::await_peers(const Exec& exec, const Phase& phase) {
  PlanStatus::await([&] { return peers_are_done(phase); },
                    [&](double seconds) { check_late_peers(phase, seconds); });
  if (phase.packs || phase.messages.empty()) return;
  if (status_.expects_signatures()) messages_.require_signatures();
  buffers_.check_signatures(exec, messages_.signed_arrivals(), status_.signature());
}

// A kernel that waits for a peer may depend on the application's own messages to that peer.
template <class Exec>
void Exchange<Exec>::await_launch() {
  while (fused_ && !last_launch_.is_reached()) comm_->progress();
  last_launch_.wait();
}

/// As far as `until`, or as the next transfer between levels, whose kernel is the caller's.
template <class Exec>
void Exchange<Exec>::launch_fused(const Exec& exec, int until) {
  const Program<Exec>& program = *call_->program;
  const int first = call_->phase(call_->next).first_task;
  for (++call_->next; call_->next < until; ++call_->next) {
    const Phase& phase = call_->phase(call_->next);
    if (phase.packs && phase.transfer_count + call_->phase(call_->next - 1).transfer_count > 0)
      break;
  }
  FusedLaunch launch = {program.fused_phases.on_device(),
                        int(program.phases.size()),
                        first,
                        call_->phase(call_->next - 1).end_task - first,
                        program.routes.on_device(),
                        int(program.routes.on_host().size()),
                        options_.deadline_seconds,
                        status_.signature(),
                        status_.errors_before_call()};
  packing_->add_tables(launch);
  runner_.launch(exec, launch);
}

template <class Exec>
void Exchange<Exec>::run_phase(const Exec& exec) {
  const int index = call_->next;
  const Phase& phase = call_->phase(index);
  const bool is_signed = phase.packs && status_.begin_pulse(phase.kind, call_->program->unit_bytes);
  await_peers(exec, phase);
  ++call_->next;
  packing_->run(exec, phase);
  const bool posts =
      phase.packs && !(phase.messages.empty() && call_->phase(index + 1).messages.empty());
  if (!posts && phase.route_count == 0) return;

  // The pack has filled its messages, and the last unpack has read those that now come again.
  last_launch_.record(exec);
  last_launch_.wait();
  for (const Route& route : call_->routes_of(phase))
    announce(MappedFabric(), route, phase.packs, status_.signature());
  if (!posts) return;
  const int tag = comm_->tag_of(status_.pulse(phase.kind));
  if (is_signed) buffers_.sign(exec, phase.messages, status_.signature());
  messages_.receive(*comm_, tag, call_->phase(index + 1).messages, buffers_.start());
  messages_.send(*comm_, tag, phase.messages, buffers_.start(), is_signed);
}

template <class Exec>
void Exchange<Exec>::advance(const Exec& exec, int until) {
  if (call_->next == until) return;
  breaking_on_error([&] {
    while (call_->next < until) {
      const Phase& first = call_->phase(call_->next);
      if (first.packs && first.transfer_count > 0) packing_->transfer_between_levels(exec, first);
      fused_ ? launch_fused(exec, until) : run_phase(exec);
      const Phase& last = call_->phase(call_->next - 1);
      if (!last.packs && last.transfer_count > 0) packing_->transfer_between_levels(exec, last);
    }
    if (!call_->is_captured) last_launch_.record(exec);
  });
  if (fused_ && launches_block<Exec>) require_working();
}

template <class Exec>
void Exchange<Exec>::forward_own(const Exec& exec, const Field& field, int pulse) {
  if (status_.has_peers())
    run(exec, {{field}, Flow::forward, {}, {pulse, pulse + 1}, false, true}, {});
}

template <class Exec>
void Exchange<Exec>::run(const Exec& exec, const Request& request, std::optional<int> stage) {
  begin(exec, request, stage);
  advance(exec, call_->end);
  call_.reset();
}

template <class Exec>
void Exchange<Exec>::start(const Exec& exec, const Request& request, std::optional<int> stage) {
  begin(exec, request, stage);
  // Pulses within this rank need no wait, and the caller's work should overlap one that does.
  int until = std::min(call_->next + 1, call_->end);
  while (until + 1 < call_->end && call_->phase(until - 1).is_local() &&
         call_->phase(until).is_local()) {
    until += 2;
  }
  advance(exec, until);
}

template <class Exec>
bool Exchange<Exec>::test() {
  require_working();
  comm_->errors().reporting([&] { SUNDOG_IMPL_REQUIRE(call_, "tested before it was started"); });
  comm_->progress();
  if (fused_ || call_->next == call_->end) return true;
  const Phase& phase = call_->phase(call_->next);
  return breaking_on_error([&] {
    if (peers_are_done(phase)) return true;
    check_late_peers(phase, 0);
    return false;
  });
}

template <class Exec>
void Exchange<Exec>::finish(const Exec& exec) {
  require_working();
  comm_->errors().reporting([&] { SUNDOG_IMPL_REQUIRE(call_, "finished before it was started"); });
  if (!call_->is_captured) last_launch_.precede(exec);
  advance(exec, call_->end);
  call_.reset();
}

template <class Exec>
void Exchange<Exec>::wait() {
  comm_->errors().reporting(
      [&] { SUNDOG_IMPL_REQUIRE(!call_, "waited for before it was finished"); });
  await_launch();
  require_working();
}

SUNDOG_IMPL_INSTANTIATE(Exchange)

}  // namespace Sundog::Impl
