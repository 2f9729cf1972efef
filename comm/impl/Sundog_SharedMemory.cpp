#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_PeerMemory.hpp>

#include <map>

namespace Sundog::Impl {
namespace {

/// MPI's shared windows, between the ranks of a node.
class SharedMemory final : public PeerMemory {
 public:
  SharedMemory(MPI_Comm comm, int group_size) {
    check_mpi(MPI_Comm_rank(comm, &leader_));
    MPI_Comm whole_node = MPI_COMM_NULL;
    check_mpi(MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &whole_node));
    check_mpi(MPI_Comm_split(whole_node, leader_ / group_size, 0, &node_));
    check_mpi(MPI_Comm_free(&whole_node));
    check_mpi(MPI_Comm_rank(node_, &node_rank_));
    check_mpi(MPI_Bcast(&leader_, 1, MPI_INT, 0, node_));
  }

  ~SharedMemory() override { MPI_Comm_free(&node_); }

  char* allocate(std::int64_t bytes, std::int64_t /*most*/) override {
    MPI_Info info = MPI_INFO_NULL;
    check_mpi(MPI_Info_create(&info));
    check_mpi(MPI_Info_set(info, "alloc_shared_noncontig", "true"));  // near each rank's core
    void* start = nullptr;
    MPI_Win window = MPI_WIN_NULL;
    const int status = MPI_Win_allocate_shared(bytes + alignment, 1, info, node_, &start, &window);
    MPI_Info_free(&info);
    if (status != MPI_SUCCESS) return nullptr;
    check_mpi(MPI_Win_lock_all(MPI_MODE_NOCHECK, window));
    windows_[aligned(start)] = window;
    return aligned(start);
  }

  void release(char* start) override {
    auto entry = windows_.extract(start);
    MPI_Win_unlock_all(entry.mapped());
    MPI_Win_free(&entry.mapped());
  }

  std::int64_t id() const override { return std::int64_t(leader_) << 32 | node_rank_; }

  PeerAddress locate(char* start, std::int64_t id) const override {
    if (id >> 32 != leader_) return {};
    MPI_Aint bytes = 0;
    int unit = 0;
    void* theirs = nullptr;
    check_mpi(
        MPI_Win_shared_query(windows_.at(start), int(id & 0xffffffff), &bytes, &unit, &theirs));
    return {aligned(theirs)};
  }

 private:
  static constexpr std::size_t alignment = 128;

  /// Whole pages are mapped, so all ranks skip the same bytes.
  static char* aligned(void* start) {
    std::size_t room = alignment;
    return static_cast<char*>(std::align(alignment, 1, start, room));
  }

  MPI_Comm node_ = MPI_COMM_NULL;
  int leader_ = 0, node_rank_ = 0;
  std::map<char*, MPI_Win> windows_;
};

}  // namespace

std::unique_ptr<PeerMemory> start_shared_memory(MPI_Comm comm, int group_size) {
  return std::make_unique<SharedMemory>(comm, group_size);
}

}  // namespace Sundog::Impl
