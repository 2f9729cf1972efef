#include <impl/Sundog_Exchange.hpp>
#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Require.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Impl {
namespace {

constexpr int no_pulse = -1;  // of a stage that has no ghosts on any rank

}  // namespace

template <class Exec>
Exchange<Exec>::Exchange(std::shared_ptr<Communicator> comm, std::optional<Transport> transport)
    : comm_(std::move(comm)), tag_(comm_->reserve_tag()) {
  comm_->together([&] {
    transport_ = transport ? *transport : default_transport();
    SUNDOG_IMPL_REQUIRE(
        transport_ != Transport::gpu_aware || runs_on_host<Exec> || mpi_is_gpu_aware(),
        "the transport gpu-aware was asked for, but this MPI does not say that it can use ",
        Exec::name(), " memory; use host-staged, or set SUNDOG_ASSUME_GPU_AWARE_MPI=1 if it can");
  });
}

template <class Exec>
Exchange<Exec>::~Exchange() {
  try {
    last_launch_.wait();
  } catch (const std::exception&) {  // the device has failed, and no kernel uses the buffers
  }
}

template <class Exec>
void Exchange<Exec>::rebuild(const Exec& exec, Links links) {
  comm_->together([&] {
    SUNDOG_IMPL_REQUIRE(!in_flight_, "a halo cannot be rebuilt between start and finish");
  });
  std::vector<FieldShape> shapes = links.fields;
  std::vector<int> stage_starts = links.stage_starts;
  pulses_ = schedule_links(*comm_, std::move(links));
  stage_starts_ = std::move(stage_starts);

  usable_ = false;
  comm_->together([&] {  // one rank alone may run out of memory
    last_launch_.wait();
    std::int64_t owner_bytes = 0;
    std::int64_t ghost_bytes = 0;
    for (const ScheduledPulse& pulse : pulses_) {
      owner_bytes = std::max(owner_bytes, total_bytes(pulse.owner_messages));
      ghost_bytes = std::max(ghost_bytes, total_bytes(pulse.ghost_messages));
    }
    constexpr std::int64_t alignment = 256;
    owner_bytes = divide_up(owner_bytes, alignment) * alignment;
    const auto carve = [&](auto& buffer) {
      buffer.resize(exec, owner_bytes + ghost_bytes);
      buffer_starts_ = {buffer.data(), buffer.data() + owner_bytes};
    };
    runs_on_host<Exec> || transport_ == Transport::gpu_aware ? carve(buffers_) : carve(staging_);

    fields_.plan_for(exec, std::move(shapes));
    tables_.resize(std::max(tables_.size(), pulses_.size()));
    forget_tables();
    for (int pulse = 0; pulse < int(pulses_.size()); ++pulse)
      tables_for(exec, pulse, Flow::forward);
  });
  usable_ = true;
}

template <class Exec>
void Exchange<Exec>::forget_tables() {
  for (auto& of_pulse : tables_) {
    for (Tables& tables : of_pulse) tables.current = false;
  }
}

template <class Exec>
typename Exchange<Exec>::Tables& Exchange<Exec>::tables_for(const Exec& exec, int pulse,
                                                            Flow flow) {
  Tables& tables = tables_[pulse][int(flow)];
  if (tables.current) return tables;
  const FieldShapes& shapes = fields_.shapes();
  const std::vector<PlacedRegion> owners = pulses_[pulse].placed_owners(shapes);
  const std::vector<PlacedRegion>& ghosts = pulses_[pulse].ghosts;
  tables.pack.assign(exec, copies_from(flow == Flow::forward ? owners : ghosts, shapes),
                     FieldEnd::source);
  if (flow == Flow::forward) {
    tables.unpack.assign(exec, copies_to(ghosts, shapes), FieldEnd::target);
  } else if (flow == Flow::reverse_add) {
    tables.add.assign(exec, sums_to(owners, shapes));
  } else {
    tables.unpack.assign(exec, last_of_each(sums_to(owners, shapes)), FieldEnd::target);
  }
  tables.current = true;
  return tables;
}

template <class Exec>
void Exchange<Exec>::check(Fields fields, Flow flow, std::optional<int> stage) const {
  comm_->handle();  // throws if the context is closed
  SUNDOG_IMPL_REQUIRE(usable_, "halo exchange: the last rebuild ran out of memory");
  SUNDOG_IMPL_REQUIRE(!in_flight_, "halo exchange: started again before it was finished");
  SUNDOG_IMPL_REQUIRE(!stage || (*stage >= 0 && *stage < stage_count()), "halo exchange: stage ",
                      *stage, " is outside [0, ", stage_count(), ')');
  fields_.check("halo exchange: ", fields, Access::write, flow == Flow::reverse_add);
}

template <class Exec>
void Exchange<Exec>::send_pulse(const Exec& exec) {
  const auto [flow, index, last] = *in_flight_;
  const bool forward = flow == Flow::forward;
  const ScheduledPulse& pulse = pulses_[index];
  const auto& outgoing = forward ? pulse.owner_messages : pulse.ghost_messages;
  const auto& incoming = forward ? pulse.ghost_messages : pulse.owner_messages;
  const Tables& tables = tables_for(exec, index, flow);

  if (!incoming.empty())
    last_launch_.wait();  // the last unpack has read the buffer before MPI writes to it
  messages_.receive(comm_->handle(), *tag_, incoming,
                    buffer_starts_[forward ? ghost_buffer : owner_buffer]);
  tables.pack.run(exec, "Sundog::halo::pack", fields_.arrays());
  last_launch_.record(exec);
  if (!outgoing.empty()) last_launch_.wait();  // the buffer is full before MPI reads it
  messages_.send(comm_->handle(), *tag_, outgoing,
                 buffer_starts_[forward ? owner_buffer : ghost_buffer]);
}

template <class Exec>
void Exchange<Exec>::receive_pulse(const Exec& exec) {
  messages_.wait();
  const Tables& tables = tables_for(exec, in_flight_->pulse, in_flight_->flow);
  tables.unpack.run(exec, "Sundog::halo::unpack", fields_.arrays());
  tables.add.run(exec, "Sundog::halo::unpack", fields_.arrays());
  last_launch_.record(exec);
}

/// Ends the pulse in flight and starts the next, unless it is the last.
template <class Exec>
bool Exchange<Exec>::next_pulse(const Exec& exec) {
  if (in_flight_->pulse == in_flight_->last) return false;
  receive_pulse(exec);
  in_flight_->pulse += in_flight_->flow == Flow::forward ? 1 : -1;
  send_pulse(exec);
  return true;
}

template <class Exec>
void Exchange<Exec>::start(const Exec& exec, Fields fields, Flow flow, std::optional<int> stage) {
  check(fields, flow, stage);
  last_launch_.precede(exec);
  if (fields_.bind(exec, buffer_starts_, fields)) forget_tables();
  const int lowest = stage_starts_[stage.value_or(0)];
  const int highest = (stage ? stage_starts_[*stage + 1] : stage_starts_.back()) - 1;
  if (highest < lowest) {
    in_flight_ = Progress{flow, no_pulse, no_pulse};
    return;
  }
  in_flight_ =
      flow == Flow::forward ? Progress{flow, lowest, highest} : Progress{flow, highest, lowest};
  send_pulse(exec);
  // Pulses within this rank need no wait, and the caller's work should overlap one that does.
  while (messages_.empty() && next_pulse(exec)) {
  }
}

template <class Exec>
bool Exchange<Exec>::test() {
  SUNDOG_IMPL_REQUIRE(in_flight_, "halo exchange: tested before it was started");
  return messages_.test();
}

template <class Exec>
void Exchange<Exec>::finish(const Exec& exec) {
  SUNDOG_IMPL_REQUIRE(in_flight_, "halo exchange: finished before it was started");
  last_launch_.precede(exec);
  while (next_pulse(exec)) {
  }
  if (in_flight_->pulse != no_pulse) receive_pulse(exec);
  in_flight_.reset();
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) template class Exchange<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog::Impl
