#include <impl/context/Sundog_Communicator.hpp>

#include <exception>
#include <string>

namespace Sundog::Impl {
namespace {

/// MPI promises tags up to 32767.
constexpr int most_plans = 32768 - first_plan_tag;

}  // namespace

Communicator::Communicator(MPI_Comm comm) : comm_(PrivateComm::duplicate(comm)), errors_(*comm_) {
  int* largest_tag = nullptr;
  int is_known = 0;
  check_mpi(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, &largest_tag, &is_known));
  if (is_known != 0) tags_per_plan_ = (*largest_tag - first_plan_tag + 1) / most_plans;
}

void Communicator::close() {
  if (comm_->close() && on_close) on_close();
}

void Communicator::progress() const {
  int arrived = 0;
  if (is_usable()) MPI_Iprobe(rank(), sparse_exchange_tag, handle(), &arrived, MPI_STATUS_IGNORE);
}

Communicator::Attempt Communicator::attempt(const std::function<void()>& step,
                                            const PrivateComm::Values& values) const {
  Attempt result = {{}, size(), {}};
  try {
    step();
  } catch (const std::exception& error) {
    result.message = cause_of(error);
    result.culprit = rank();
  }
  result.largest = values;
  result.largest.back() = -result.culprit;
  result.largest = comm_->largest(result.largest);
  result.culprit = int(-result.largest.back());
  return result;
}

void Communicator::throw_if_failed(const Attempt& attempt) const {
  if (attempt.culprit == size()) return;
  std::string message = attempt.message;
  int length = int(message.size());
  check_mpi(MPI_Bcast(&length, 1, MPI_INT, attempt.culprit, handle()));
  message.resize(length);
  check_mpi(MPI_Bcast(message.data(), length, MPI_CHAR, attempt.culprit, handle()));
  fail(message, size() > 1 ? concatenate(" (on rank ", attempt.culprit, ')') : "");
}

void Communicator::together(const std::function<void()>& step) const {
  throw_if_failed(attempt(step, {}));
}

// A synchronous send ends only once it has been received, so when every rank has entered the
// barrier, no message is under way (Hoefler, Siebert and Lumsdaine's NBX). MPI counts in `int`, so
// a long message goes in parts, which arrive in order.
Communicator::Messages Communicator::deliver(const Messages& outgoing) const {
  MPI_Comm comm = handle();
  std::vector<MPI_Request> sends;
  for (const auto& [peer, bytes] : outgoing) {
    const auto length = std::int64_t(bytes.size());
    for (std::int64_t start = 0; start == 0 || start < length; start += settings.part_bytes) {
      check_mpi(MPI_Issend(bytes.data() + start, int(std::min(settings.part_bytes, length - start)),
                           MPI_BYTE, peer, sparse_exchange_tag, comm, &sends.emplace_back()));
    }
  }
  Messages incoming;
  MPI_Request barrier = MPI_REQUEST_NULL;
  for (int all_sent = 0, all_delivered = 0; all_delivered == 0;) {
    int arrived = 0;
    MPI_Status status;
    check_mpi(MPI_Iprobe(MPI_ANY_SOURCE, sparse_exchange_tag, comm, &arrived, &status));
    if (arrived != 0) {
      int count = 0;
      check_mpi(MPI_Get_count(&status, MPI_BYTE, &count));
      std::vector<char>& bytes = incoming[status.MPI_SOURCE];
      bytes.resize(bytes.size() + count);
      check_mpi(MPI_Recv(bytes.data() + bytes.size() - count, count, MPI_BYTE, status.MPI_SOURCE,
                         sparse_exchange_tag, comm, MPI_STATUS_IGNORE));
    }
    if (all_sent != 0) {
      check_mpi(MPI_Test(&barrier, &all_delivered, MPI_STATUS_IGNORE));
    } else {
      check_mpi(MPI_Testall(int(sends.size()), sends.data(), &all_sent, MPI_STATUSES_IGNORE));
      if (all_sent != 0) check_mpi(MPI_Ibarrier(comm, &barrier));
    }
  }
  // Nobody may send the next round's messages while a rank still probes for this round's.
  check_mpi(MPI_Barrier(comm));
  return incoming;
}

// Destroying a plan is local, so its tags may be free on some ranks and still in use on others.
Communicator::PlanId Communicator::reserve_plan_id() {
  for (int attempt = 0; attempt < most_plans; ++attempt) {
    auto& holder = plans_[int(++last_plan_ % most_plans)];
    if (largest(holder.expired() ? 0 : 1) != 0) continue;
    PlanId id = std::make_shared<const std::int64_t>(last_plan_);
    holder = id;
    return id;
  }
  fail("more than ", most_plans, " plans are alive at once on one context");
}

int Communicator::tag_of(const PulseId& pulse) const {
  return first_plan_tag +
         int(pulse.plan % most_plans * tags_per_plan_ + pulse.kind % tags_per_plan_);
}

}  // namespace Sundog::Impl
