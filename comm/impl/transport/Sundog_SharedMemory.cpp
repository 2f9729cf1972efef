// The windows of `shared-memory`: one POSIX segment for the ranks of a node. MPI's own shared
// windows can only be freed collectively, and hang or abort when the file system is full.

#include <impl/base/Sundog_Inline.hpp>
#include <impl/context/Sundog_Communicator.hpp>
#include <impl/transport/Sundog_Window.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <string>
#include <system_error>

namespace Sundog::Impl {
namespace {

void check_system(int error, const char* function) {
  SUNDOG_IMPL_REQUIRE(error == 0, "the transport shared-memory failed in ", function, ": ",
                      std::generic_category().message(error));
}

/// This rank's place in the segment of its node.
struct Layout {
  std::int64_t leader, random, total = 0, offset = 0;

  /// Collective.
  Layout(const Communicator& comm, std::int64_t bytes)
      : leader(comm.rank()), random(std::random_device()()) {
    MPI_Comm whole_node = MPI_COMM_NULL;
    MPI_Comm node = MPI_COMM_NULL;
    check_mpi(
        MPI_Comm_split_type(comm.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &whole_node));
    check_mpi(MPI_Comm_split(whole_node, comm.rank() / comm.settings.ranks_per_node, 0, &node));
    check_mpi(MPI_Scan(&bytes, &offset, 1, MPI_INT64_T, MPI_SUM, node));
    check_mpi(MPI_Allreduce(&bytes, &total, 1, MPI_INT64_T, MPI_SUM, node));
    offset -= bytes;
    std::int64_t names[] = {leader, random << 24 ^ getpid()};
    check_mpi(MPI_Bcast(names, 2, MPI_INT64_T, 0, node));
    leader = names[0];
    random = names[1];
    check_mpi(MPI_Comm_free(&node));
    check_mpi(MPI_Comm_free(&whole_node));
  }
};

class Segment final : public Window {
 public:
  Segment(const Communicator& comm, std::int64_t wanted, bool is_optional) {
    bytes = round_up<std::int64_t>(wanted, sysconf(_SC_PAGESIZE));
    const Layout layout(comm, bytes);
    address = {layout.leader, layout.offset};
    total_ = layout.total;
    const std::string name = concatenate("/sundog-", std::hex, layout.random);
    int file = -1;
    const auto clean_up = [&](void* /*unused*/) {
      if (file >= 0) close(file);
      if (comm.rank() == layout.leader) shm_unlink(name.c_str());
    };
    const std::unique_ptr<void, decltype(clean_up)> guard(this, clean_up);
    comm.together([&] {
      file = shm_open(name.c_str(), O_RDWR | O_CREAT, S_IRUSR | S_IWUSR);
      check_system(file < 0 ? errno : 0, "shm_open");
      require_room(file, is_optional);
    });
    comm.together([&] { map(file); });
  }

  PeerAddress locate(const Address& peer) const override {
    return {peer.node == address.node ? start - address.offset + peer.offset : nullptr};
  }

 private:
  void require_room(int file, bool is_optional) const {
    struct statvfs system = {};
    check_system(fstatvfs(file, &system) != 0 ? errno : 0, "fstatvfs");
    const auto spared = std::int64_t(is_optional ? system.f_blocks / 2 : 0);
    const auto room = (std::int64_t(system.f_bavail) - spared) * std::int64_t(system.f_frsize);
    SUNDOG_IMPL_REQUIRE(
        system.f_blocks == 0 || total_ <= room, "the transport shared-memory needs ", total_,
        " bytes on this node, but /dev/shm has ", room, " free; enlarge it, or use host-staged");
  }

  // Each rank takes its own pages now, so that they lie near its core and no later store can fault.
  void map(int file) {
    int error = 0;
    while ((error = posix_fallocate(file, address.offset, bytes)) == EINTR) {
    }
    check_system(error, "posix_fallocate");
    void* const segment = mmap(nullptr, total_, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    check_system(segment == MAP_FAILED ? errno : 0, "mmap");
    mapping_.reset(segment, [total = total_](void* mapped) { munmap(mapped, total); });
    start = static_cast<char*>(segment) + address.offset;
  }

  std::int64_t total_ = 0;
  std::shared_ptr<void> mapping_;
};

}  // namespace

std::shared_ptr<const Window> open_shared_memory(const Communicator& comm, std::int64_t bytes,
                                                 bool is_optional) {
  return std::make_shared<const Segment>(comm, bytes, is_optional);
}

}  // namespace Sundog::Impl
