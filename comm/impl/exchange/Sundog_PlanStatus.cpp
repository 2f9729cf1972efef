#include <impl/exchange/Sundog_PlanStatus.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Impl {
namespace {

/// A warm call hashes no more labels than these.
constexpr std::size_t most_labelled = 32;

}  // namespace

void fail_route(RouteState state, int peer, double deadline_seconds) {
  if (is_settled(state)) fail_mismatch(Mismatch(state), peer);
  if (state == RouteState::peer_failed) fail("rank ", peer, " has failed");
  fail("rank ", peer,
       state == RouteState::no_credit ? " has not finished the exchange before this one"
                                      : " has not done its part",
       " within the deadline of ", deadline_seconds, " s");
}

PlanStatus::PlanStatus(Communicator& comm, double deadline_seconds, Signal signal)
    : comm_(comm),
      deadline_seconds_(deadline_seconds),
      signal_(std::move(signal)),
      id_(comm.reserve_plan_id()),
      first_id_(*id_) {
  comm_.errors().add(*this);
}

PlanStatus::~PlanStatus() {
  comm_.errors().remove(*this);
  comm_.plan_labels().forget(first_id_);
}

void PlanStatus::restart(std::set<int> peers, int pulse_count, std::size_t labelled,
                         const std::vector<FieldShape>& examples) {
  const std::int64_t own = comm_.errors().count();
  const auto [most, minus_least, has_failed] =
      comm_.largest<3>({own, -own, failure_.empty() ? 0 : 1});
  // A count that no rank has had makes the signatures of all skipped calls invalid.
  if (most != -minus_least) comm_.errors().set_count(most + 1);
  // Messages that were given up may yet arrive, under the old tags.
  if (has_failed != 0 || errors_at_restart_ != comm_.errors().count()) {
    id_ = comm_.reserve_plan_id();
    signer_ = {};
  }
  errors_at_restart_ = comm_.errors().count();
  signer_.forget_messages();
  failure_.clear();
  peers_ = std::move(peers);
  // Notices about pulses before the rebuild may still be on their way, so the counts go on.
  begun_.assign(2 * std::size_t(pulse_count), ++restarts_ << 40);
  labelled_ = std::min(labelled, most_labelled);
  LabelOrder labels;
  for (std::size_t f = 0; f < std::min(labelled_, examples.size()); ++f)
    labels.append(examples[f].label);
  comm_.plan_labels().note(first_id_, labels);
}

void PlanStatus::stop(const char* cause) {
  if (!failure_.empty()) return;
  failure_ = cause;
  comm_.errors().report_stop(*id_, peers_, cause);
  signal_(failed_for_good);
}

void PlanStatus::require_working() const {
  comm_.handle();  // throws if the context is closed
  SUNDOG_IMPL_REQUIRE(failure_.empty(), "the plan must be rebuilt after this error: ", failure_);
}

void PlanStatus::begin_call(int kind, Fields fields, std::uint64_t hash_of_fields) {
  if (peers_.empty()) return;
  errors_before_call_ = comm_.errors().count();
  signature_ = {hash_of(hash_of_fields, errors_before_call_),
                signer_.labels_to_send(labels_of(fields, labelled_), kind),
                {}};
  if (signature_.has_labels()) comm_.plan_labels().note(first_id_, signature_.in_call);
}

const Signature& PlanStatus::signature() {
  if (signature_.has_labels()) signature_.in_plans = comm_.plan_labels().in_order_of_plans();
  return signature_;
}

bool PlanStatus::begin_pulse(int kind, std::int64_t unit_bytes) {
  if (peers_.empty()) return false;
  ++begun_[kind];
  expects_signatures_ = signer_.changes(kind, unit_bytes, signature_.fields);
  return expects_signatures_ || signature_.has_labels();
}

void PlanStatus::check(int kind, RouteState state, int peer, double seconds_waited) {
  // A credit belongs to an earlier call, so waiting for it says nothing about the order of calls.
  const bool is_credit = state == RouteState::no_credit;
  comm_.errors().check(is_credit ? PulseId{*id_} : pulse(kind), peer, seconds_waited);
  if (seconds_waited > deadline_seconds_) fail_route(state, peer, deadline_seconds_);
}

bool PlanStatus::has_begun(const PulseId& pulse) const {
  return pulse.plan == *id_ &&
         (pulse.kind >= std::int64_t(begun_.size()) || begun_[pulse.kind] >= pulse.count);
}

void PlanStatus::signal_errors(std::uint64_t count) {
  if (failure_.empty()) signal_(count);
}

}  // namespace Sundog::Impl
