#include <impl/context/Sundog_CountExchange.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Impl {
namespace {

using Slots = std::vector<CountExchange::Slot>;

Slots sorted_by_peer(Slots slots) {
  std::stable_sort(slots.begin(), slots.end(),
                   [](const auto& a, const auto& b) { return a.peer < b.peer; });
  return slots;
}

/// Calls visit(peer, first, count).
template <class Visit>
void for_peers(const Slots& slots, const Visit& visit) {
  for (int first = 0, end = 0; first < int(slots.size()); first = end) {
    while (end < int(slots.size()) && slots[end].peer == slots[first].peer) ++end;
    visit(slots[first].peer, first, end - first);
  }
}

}  // namespace

CountExchange::CountExchange(Slots sends, Slots receives)
    : sends_(sorted_by_peer(std::move(sends))),
      receives_(sorted_by_peer(std::move(receives))),
      outgoing_(sends_.size()),
      incoming_(receives_.size()) {
  requests_.reserve(sends_.size() + receives_.size());
}

void CountExchange::run(const Communicator& comm, std::vector<int>& numbers) {
  for (std::size_t s = 0; s < sends_.size(); ++s) outgoing_[s] = numbers[sends_[s].place];
  requests_.clear();
  const int* to_self = nullptr;
  for_peers(sends_, [&](int peer, int first, int count) {
    if (peer == comm.rank()) to_self = &outgoing_[first];
    if (peer == comm.rank()) return;
    check_mpi(MPI_Isend(&outgoing_[first], count, MPI_INT, peer, count_tag, comm.handle(),
                        &requests_.emplace_back()));
  });
  for_peers(receives_, [&](int peer, int first, int count) {
    if (peer == comm.rank()) return void(std::copy_n(to_self, count, &incoming_[first]));
    check_mpi(MPI_Irecv(&incoming_[first], count, MPI_INT, peer, count_tag, comm.handle(),
                        &requests_.emplace_back()));
  });
  if (!requests_.empty())
    check_mpi(MPI_Waitall(int(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
  for (std::size_t r = 0; r < receives_.size(); ++r) numbers[receives_[r].place] = incoming_[r];
}

}  // namespace Sundog::Impl
