#include <impl/base/Sundog_Hash.hpp>
#include <impl/context/Sundog_PrivateComm.hpp>

#include <mutex>

namespace Sundog::Impl {
namespace {

/// Those that are not finished. It is never destroyed, as a static Context may outlive it.
struct Unfinished {
  std::mutex mutex;
  std::list<std::shared_ptr<PrivateComm>> comms;
};

Unfinished& unfinished() {
  static auto* const all = new Unfinished;
  return *all;
}

void require_thread(bool is_allowed) {
  SUNDOG_IMPL_REQUIRE(is_allowed,
                      "called from another thread than the one that started MPI, which needs "
                      "MPI_Init_thread with MPI_THREAD_SERIALIZED or more");
}

}  // namespace

std::shared_ptr<PrivateComm> PrivateComm::duplicate(MPI_Comm comm) {
  SUNDOG_IMPL_REQUIRE(mpi_is_running(), "MPI is not running; call MPI_Init first");
  SUNDOG_IMPL_REQUIRE(comm != MPI_COMM_NULL, "the communicator is MPI_COMM_NULL");
  auto made = std::make_shared<PrivateComm>();
  int level = 0;
  int is_main = 0;
  check_mpi(MPI_Query_thread(&level));
  check_mpi(MPI_Is_thread_main(&is_main));
  require_thread(level >= MPI_THREAD_SERIALIZED || is_main != 0);
  if (level < MPI_THREAD_SERIALIZED) made->only_thread_ = std::this_thread::get_id();

  static std::once_flag hooked;
  std::call_once(hooked, at_mpi_finalize<finish_all>);
  check_mpi(MPI_Comm_dup(comm, &made->comm_));
  check_mpi(MPI_Comm_set_errhandler(made->comm_, MPI_ERRORS_RETURN));
  check_mpi(MPI_Comm_rank(made->comm_, &made->rank_));
  check_mpi(MPI_Comm_size(made->comm_, &made->size_));
  advance_all(false);
  const std::lock_guard lock(unfinished().mutex);
  return unfinished().comms.emplace_back(made);
}

bool PrivateComm::is_usable() const {
  return !is_dropped_ && (!only_thread_ || *only_thread_ == std::this_thread::get_id());
}

MPI_Comm PrivateComm::handle() const {
  SUNDOG_IMPL_REQUIRE(!is_dropped_,
                      mpi_is_running() ? "the context has been closed" : "used after MPI_Finalize");
  require_thread(is_usable());
  return comm_;
}

void PrivateComm::start(const Reduction& reduction) {
  reduction_ = reduction;
  if (size_ == 1) return;
  check_mpi(MPI_Iallreduce(MPI_IN_PLACE, &reduction_, sizeof reduction_ / sizeof(std::int64_t),
                           MPI_INT64_T, MPI_MAX, comm_, &request_));
}

PrivateComm::Values PrivateComm::largest(const Values& values) {
  handle();
  if (size_ == 1) return values;
  if (stage_ == Stage::open) {
    const auto call = std::int64_t(hash_of_text(CallName::current()) >> 1);
    start({-1, 1, call, -call, values});
    check_mpi(MPI_Wait(&request_, MPI_STATUS_IGNORE));  // NOLINT(clang-analyzer-optin.mpi*)
    if (reduction_.left_rank >= 0) stage_ = Stage::left;
  }
  SUNDOG_IMPL_REQUIRE(stage_ == Stage::open, "rank ", reduction_.left_rank,
                      " has closed or destroyed its context, and all plans on it");
  SUNDOG_IMPL_REQUIRE(reduction_.call == -reduction_.minus_call,
                      "the ranks are in different collective calls; all must build and rebuild "
                      "their plans in the same order");
  return reduction_.values;
}

// Synchronous, so that a rank knows when its notices have all been received.
void PrivateComm::send_notice(int peer, const Notice& notice) {
  SentNotice& sent = sent_.emplace_back(SentNotice{MPI_REQUEST_NULL, notice});
  MPI_Issend(&sent.notice, sizeof notice, MPI_BYTE, peer, notice_tag, comm_, &sent.request);
}

std::optional<std::pair<int, Notice>> PrivateComm::receive_notice() {
  sent_.remove_if([](SentNotice& sent) {
    int done = 0;
    MPI_Test(&sent.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  });
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, notice_tag, comm_, &arrived, &status);
  if (arrived == 0) return {};
  Notice notice;
  MPI_Recv(&notice, sizeof notice, MPI_BYTE, status.MPI_SOURCE, notice_tag, comm_, &status);
  return std::pair(status.MPI_SOURCE, notice);
}

bool PrivateComm::is_done() {
  int done = 0;
  MPI_Test(&request_, &done, MPI_STATUS_IGNORE);
  return done != 0;
}

/// Takes the steps of leaving that need no wait, and says whether they are all done.
bool PrivateComm::advance() {
  if (stage_ == Stage::finished) return true;
  while (receive_notice()) {
  }
  if (stage_ == Stage::open) {
    start({rank_});
    stage_ = Stage::leaving;
  }
  if (stage_ == Stage::leaving && is_done()) stage_ = Stage::left;
  if (stage_ == Stage::left && sent_.empty()) {
    start({rank_, 1, 0, 0, {has_lost_messages_ ? 1 : 0}});
    stage_ = Stage::draining;
  }
  if (stage_ != Stage::draining || !is_done()) return false;
  if (reduction_.values[0] == 0) MPI_Comm_free(&comm_);
  stage_ = Stage::finished;
  return true;
}

void PrivateComm::advance_all(bool until_finished) {
  const std::lock_guard lock(unfinished().mutex);
  auto& comms = unfinished().comms;
  for (bool again = true; again; again = until_finished && !comms.empty()) {
    comms.remove_if([&](const std::shared_ptr<PrivateComm>& comm) {
      if (until_finished) comm->is_dropped_ = true;
      return comm->is_dropped_ && comm->advance();
    });
    if (until_finished) std::this_thread::yield();
  }
}

bool PrivateComm::close() {
  if (is_dropped_) return false;
  handle();
  if (stage_ == Stage::open) {
    start({rank_, 0});
    check_mpi(MPI_Wait(&request_, MPI_STATUS_IGNORE));  // NOLINT(clang-analyzer-optin.mpi*)
    stage_ = Stage::left;
  }
  const bool is_closed_by_all = reduction_.is_not_closing == 0;
  while (is_closed_by_all && !advance()) std::this_thread::yield();
  leave();
  return is_closed_by_all;
}

void PrivateComm::leave() {
  const bool may_call_mpi = is_usable();
  is_dropped_ = true;
  if (may_call_mpi) advance_all(false);
}

}  // namespace Sundog::Impl
