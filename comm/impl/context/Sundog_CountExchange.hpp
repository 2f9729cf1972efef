#pragma once

#include <impl/context/Sundog_Communicator.hpp>

#include <vector>

namespace Sundog::Impl {

/// Tells known neighbours some numbers, with one message for each neighbour.
class CountExchange {
 public:
  /// One number, as its place in the caller's array. The two ends list theirs in the same order.
  struct Slot {
    int peer, place;
  };

  CountExchange() = default;
  CountExchange(std::vector<Slot> sends, std::vector<Slot> receives);

  /// All ranks call it, after a reduction that has shown them to be in the same call.
  void run(const Communicator& comm, std::vector<int>& numbers);

 private:
  std::vector<Slot> sends_, receives_;
  std::vector<int> outgoing_, incoming_;
  std::vector<MPI_Request> requests_;
};

}  // namespace Sundog::Impl
