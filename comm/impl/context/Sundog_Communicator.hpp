#pragma once

#include <impl/context/Sundog_ErrorNotices.hpp>
#include <impl/context/Sundog_PrivateComm.hpp>
#include <impl/transport/Sundog_Signer.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <functional>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace Sundog::Impl {

/// What the plans of a context share: the collective steps that building one needs, their numbers
/// and tags, and the notices of errors.
class Communicator {
 public:
  using Messages = std::map<int, std::vector<char>>;  // by rank

  /// A number that no plan of this context has had, and MPI tags that no other plan has while a
  /// copy of this pointer lives.
  using PlanId = std::shared_ptr<const std::int64_t>;

  /// For tests, which reach on one small machine what otherwise needs a large one.
  struct Settings {
    std::int64_t part_bytes = std::int64_t(1) << 30;  // of one MPI call
    int ranks_per_node = std::numeric_limits<int>::max();
    bool fuses_on_host = false;  // `shared-memory` runs the kernels of `nvshmem`, and of any GPU
  };
  Settings settings;

  explicit Communicator(MPI_Comm comm);
  ~Communicator() { comm_->leave(); }
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  int rank() const { return comm_->rank(); }
  int size() const { return comm_->size(); }
  MPI_Comm handle() const { return comm_->handle(); }
  bool is_usable() const { return comm_->is_usable(); }
  ErrorNotices& errors() { return errors_; }
  PlanLabels& plan_labels() { return plan_labels_; }

  /// Collective, unlike the destructor.
  void close();

  /// What only a collective `close` can release, if not MPI_Finalize.
  std::function<void()> on_close;

  /// Collective. The largest of each value on any rank.
  template <int Count>
  std::array<std::int64_t, Count> largest(std::array<std::int64_t, Count> values) const {
    PrivateComm::Values all = {};
    static_assert(Count <= std::tuple_size_v<PrivateComm::Values>);
    std::copy_n(values.begin(), Count, all.begin());
    std::copy_n(comm_->largest(all).begin(), Count, values.begin());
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

  /// What all ranks know after `attempt`.
  struct Attempt {
    PrivateComm::Values largest;
    int culprit;          // the lowest rank that has failed, or size()
    std::string message;  // this rank's own
  };

  /// The two halves of `together`, with one reduction that also finds the largest of each of
  /// `values`, but for the last. `step` may change them.
  Attempt attempt(const std::function<void()>& step, const PrivateComm::Values& values) const;
  void throw_if_failed(const Attempt& attempt) const;

  /// Collective, and only after a reduction in the same public call. Delivers messages to ranks
  /// that do not know who sends to them, at a cost that follows the number of messages, not of
  /// ranks.
  Messages deliver(const Messages& outgoing) const;

  template <class T>
  std::map<int, std::vector<T>> deliver(const std::map<int, std::vector<T>>& outgoing) const {
    static_assert(std::is_trivially_copyable_v<T>);
    Messages messages;
    for (const auto& [peer, values] : outgoing) {
      const char* bytes = reinterpret_cast<const char*>(values.data());
      if (!values.empty()) messages[peer].assign(bytes, bytes + values.size() * sizeof(T));
    }
    std::map<int, std::vector<T>> incoming;
    for (const auto& [peer, bytes] : deliver(messages)) {
      incoming[peer].resize(bytes.size() / sizeof(T));
      std::memcpy(static_cast<void*>(incoming[peer].data()), bytes.data(), bytes.size());
    }
    return incoming;
  }

  /// Collective.
  PlanId reserve_plan_id();

  /// As far as MPI has tags, each kind of pulse gets its own, so that ranks in different calls
  /// never receive each other's messages.
  int tag_of(const PulseId& pulse) const;

  /// Lets MPI work on all its requests, the application's too.
  void progress() const;

 private:
  std::shared_ptr<PrivateComm> comm_;
  ErrorNotices errors_;
  PlanLabels plan_labels_;
  int tags_per_plan_ = 1;
  std::int64_t last_plan_ = 0;
  std::map<int, std::weak_ptr<const std::int64_t>> plans_;  // by their tags
};

}  // namespace Sundog::Impl
