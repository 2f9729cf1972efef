#pragma once

// A context's duplicate of the caller's communicator, from MPI_Comm_dup to MPI_Comm_free.
//
// Destroying a context is local, but freeing its communicator is safe only if no message is under
// way, since MPICH gives it to a later communicator or crashes. A rank therefore leaves by starting
// a reduction like any other. A peer that meets it in a collective call throws and does not hang.
// A second reduction finds out whether the communicator can be freed, and a later context or
// MPI_Finalize then does that.

#include <impl/context/Sundog_Mpi.hpp>

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <thread>

namespace Sundog::Impl {

/// What a rank tells a peer outside any exchange. It has a fixed size, so none is ever truncated.
struct Notice {
  std::array<std::int64_t, 8> values = {};
  std::array<char, 448> text = {};
};

class PrivateComm {
 public:
  using Values = std::array<std::int64_t, 12>;

  /// Collective.
  static std::shared_ptr<PrivateComm> duplicate(MPI_Comm comm);

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Whether this thread may use it now.
  bool is_usable() const;

  /// Throws unless it is usable.
  MPI_Comm handle() const;

  /// Collective. The largest of each value on any rank. Throws if a rank has left, or is in another
  /// public call.
  Values largest(const Values& values);

  void send_notice(int peer, const Notice& notice);

  /// The next one that has arrived, with its sender.
  std::optional<std::pair<int, Notice>> receive_notice();

  /// A message may never be received, so the communicator must never be freed.
  void keep_for_ever() { has_lost_messages_ = true; }

  /// Collective. Returns whether all ranks left this way, and none by `leave`.
  bool close();

  /// Local.
  void leave();

 private:
  enum class Stage { open, leaving, left, draining, finished };

  struct Reduction {
    std::int64_t left_rank = -1, is_not_closing = 1, call = 0, minus_call = 0;
    Values values = {};
  };

  struct SentNotice {
    MPI_Request request = MPI_REQUEST_NULL;
    Notice notice;
  };

  void start(const Reduction& reduction);
  bool is_done();
  bool advance();
  static void advance_all(bool until_finished);
  static void finish_all() { advance_all(true); }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0, size_ = 0;
  std::optional<std::thread::id> only_thread_;

  std::atomic<bool> is_dropped_ = false, has_lost_messages_ = false;
  Stage stage_ = Stage::open;
  Reduction reduction_;
  MPI_Request request_ = MPI_REQUEST_NULL;
  std::list<SentNotice> sent_;
};

}  // namespace Sundog::Impl
