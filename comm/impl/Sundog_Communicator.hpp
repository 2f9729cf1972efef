#pragma once

#include <mpi.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <type_traits>
#include <vector>

namespace Sundog::Impl {

/// Throws with MPI's own text unless `status` is success.
void check_mpi(int status);

bool mpi_is_running();

[[noreturn]] void fail_wrong_size(int peer);

class Windows;

/// A private duplicate of a communicator, with the collective steps that building a plan needs.
class Communicator {
 public:
  /// A message tag that no other plan has while a copy of this pointer lives.
  using Tag = std::shared_ptr<const int>;
  using Letters = std::map<int, std::vector<char>>;  // by rank

  /// For tests, which reach on one small machine what otherwise needs a large one.
  struct Settings {
    std::int64_t part_bytes = std::int64_t(1) << 30;  // of one MPI call
    int ranks_per_node = std::numeric_limits<int>::max();
    bool fuses_on_host = false;  // `shared-memory` runs the kernel of `nvshmem`
  };
  Settings settings;

  explicit Communicator(MPI_Comm comm);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  MPI_Comm handle() const;

  /// Collective, unlike the destructor, which leaves the windows to MPI_Finalize.
  void close();

  Windows& windows();

  /// Collective. The largest of each value on any rank.
  template <int Count>
  std::array<std::int64_t, Count> largest(std::array<std::int64_t, Count> values) const {
    check_mpi(MPI_Allreduce(MPI_IN_PLACE, values.data(), Count, MPI_INT64_T, MPI_MAX, handle()));
    return values;
  }
  std::int64_t largest(std::int64_t value) const { return largest<1>({value})[0]; }

  /// Collective. Whether all ranks give the same value, which is not negative.
  bool is_alike(std::int64_t value) const {
    const auto [most, minus_least] = largest<2>({value, -value});
    return most == -minus_least;
  }

  /// Collective. If `step` throws on any rank, all ranks throw the lowest such rank's message.
  void together(const std::function<void()>& step) const;

  /// Collective. Delivers letters to ranks that do not know who writes to them, at a cost that
  /// follows the number of letters and not the number of ranks.
  Letters deliver(const Letters& outgoing) const;

  template <class T>
  std::map<int, std::vector<T>> deliver(const std::map<int, std::vector<T>>& outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    Letters letters;
    for (const auto& [peer, values] : outgoing) {
      const char* bytes = reinterpret_cast<const char*>(values.data());
      if (!values.empty()) letters[peer].assign(bytes, bytes + values.size() * sizeof(T));
    }
    std::map<int, std::vector<T>> incoming;
    for (const auto& [peer, bytes] : deliver(letters)) {
      incoming[peer].resize(bytes.size() / sizeof(T));
      std::memcpy(static_cast<void*>(incoming[peer].data()), bytes.data(), bytes.size());
    }
    return incoming;
  }

  /// Collective.
  Tag reserve_tag();

  /// Lets MPI work on all its requests, the application's too.
  void progress() const;

  /// Returns false if `done` has not said true by the deadline. The peer that it waits for may need
  /// this rank's core, or its part in some other message.
  template <class Done>
  bool poll(double deadline_seconds, const Done& done) const {
    using Clock = std::chrono::steady_clock;
    std::optional<Clock::time_point> start;
    for (unsigned turn = 1; !done(); ++turn) {
      if (turn % 512 != 0) continue;
      progress();
      std::this_thread::yield();
      if (!start) start = Clock::now();
      if (std::chrono::duration<double>(Clock::now() - *start).count() > deadline_seconds)
        return done();
    }
    return true;
  }

 private:
  void free_handle();

  Windows* windows_ = nullptr;
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  int last_tag_ = 0;
  std::map<int, std::weak_ptr<const int>> tags_;
};

}  // namespace Sundog::Impl
