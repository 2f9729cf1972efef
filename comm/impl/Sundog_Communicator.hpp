#pragma once

#include <mpi.h>

#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace Sundog::Impl {

/// Throws with MPI's own text unless `status` is success.
void check_mpi(int status);

bool mpi_is_running();

/// A private duplicate of a communicator, with the collective steps that building a plan needs.
class Communicator {
 public:
  /// A message tag that no other plan has while a copy of this pointer lives.
  using Tag = std::shared_ptr<const int>;
  using Letters = std::map<int, std::vector<char>>;  // by rank

  explicit Communicator(MPI_Comm comm);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }
  MPI_Comm handle() const;
  void close();

  /// Collective. If `step` throws on any rank, all ranks throw the lowest such rank's message.
  void together(const std::function<void()>& step) const;

  /// Collective. Delivers letters to ranks that do not know who writes to them, at a cost that
  /// follows the number of letters and not the number of ranks.
  Letters deliver(const Letters& outgoing) const;

  /// Collective.
  Tag reserve_tag();

 private:
  MPI_Comm comm_ = MPI_COMM_NULL;
  int rank_ = 0;
  int size_ = 0;
  int last_tag_ = 0;
  std::map<int, std::weak_ptr<const int>> tags_;
};

}  // namespace Sundog::Impl
