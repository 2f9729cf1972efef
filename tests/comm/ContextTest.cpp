// Counts a context's communicators, through MPI's profiling interface.

#include <comm/HaloFixture.hpp>
#include <impl/transport/Sundog_DefaultTransport.hpp>

#include <mpi.h>
#include <sys/resource.h>

#include <csignal>
#include <optional>

namespace {

int communicators = 0;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* made) {
  ++communicators;
  return PMPI_Comm_dup(comm, made);
}

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* made) {
  communicators += colour != MPI_UNDEFINED ? 1 : 0;
  return PMPI_Comm_split(comm, colour, key, made);
}

int MPI_Comm_split_type(MPI_Comm comm, int type, int key, MPI_Info info, MPI_Comm* made) {
  ++communicators;
  return PMPI_Comm_split_type(comm, type, key, info, made);
}

int MPI_Comm_free(MPI_Comm* comm) {
  --communicators;
  return PMPI_Comm_free(comm);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

namespace Sundog::Test {
namespace {

using testing::ElementsAre;

int mapped_windows() {
  const std::string maps = contents_of("/proc/self/maps");
  int count = 0;
  for (std::size_t at = 0; (at = maps.find("/dev/shm/sundog-", at + 1)) != std::string::npos;)
    ++count;
  return count;
}

class ContextTest : public HaloFixture {};
SUNDOG_TEST_IN_ALL_WAYS(ContextTest);

TEST_P(ContextTest, ContextsThatAreDroppedInALoopLeaveNothingBehind) {
  const int communicators_before = communicators;
  const int windows_before = mapped_windows();
  for (int round = 0; round < 40; ++round) {
    LinkHalo<> halo(exec, Context(MPI_COMM_WORLD), ring_links(), options());
    const auto u = to_device<int>({rank + round, -1});
    EXPECT_EQ(forward_error(exec, halo, {u}), no_error);
    EXPECT_THAT(to_host(u), ElementsAre(rank + round, previous + round));
    EXPECT_EQ(mapped_windows() - windows_before,
              GetParam().transport == Transport::shared_memory ? 1 : 0);
  }
  // The last few are freed by later contexts, once the other ranks are known to have left them.
  EXPECT_LE(communicators - communicators_before, 8);
}

TEST_P(ContextTest, MessagesThatNobodyReceivedStayOutOfLaterContexts) {
  for (int round = 0; round < 3; ++round) {
    LinkHalo<> halo(exec, Context(MPI_COMM_WORLD), ring_links(), options());
    const auto u = to_device<int>({rank + round, -1});
    EXPECT_EQ(forward_error(exec, halo, {u}), no_error);
    EXPECT_THAT(to_host(u), ElementsAre(rank + round, previous + round));
    MPI_Barrier(MPI_COMM_WORLD);
    forward_error(exec, halo, {rank == 0 ? to_device<int>({0}) : u});
  }
}

TEST_P(ContextTest, AContextThatOneRankStillHoldsIsKept) {
  std::optional<LinkHalo<>> halo;
  Links links = ring_links();
  links.sends[0].peer = links.receives[0].peer = rank;
  halo.emplace(exec, Context(MPI_COMM_WORLD), links, options());
  if (rank != 0) halo.reset();
  Context(MPI_COMM_WORLD).close();
  const auto u = to_device<int>({7, -1});
  if (halo) EXPECT_EQ(forward_error(exec, *halo, {u}), no_error);
  if (halo) EXPECT_THAT(to_host(u), ElementsAre(7, 7));
}

TEST_P(ContextTest, AWindowBeyondTheSharedMemoryIsRefusedByItsSize) {
  if (GetParam().transport != Transport::shared_memory || size == 1) GTEST_SKIP() << "no window";
  HaloOptions wide = options();
  wide.bytes_per_row = 1 << 24;
  Links links;
  links.row_count = 1 << 19;  // 8 TiB
  if (rank == 0) links.sends = {{1, RowRange{0, links.row_count}}};
  find_receives(context, links);
  LinkHalo<> halo(exec, context, {}, wide);
  EXPECT_THAT(error_of([&] { halo.rebuild(exec, links); }),
              AllOf(HasSubstr("shared-memory needs"), HasSubstr("/dev/shm has")));
  halo.rebuild(exec, ring_links());
  const auto u = to_device<int>({rank, -1});
  halo.forward(exec, {u});
  EXPECT_THAT(to_host(u), ElementsAre(rank, previous));
}

TEST_P(ContextTest, AWindowThatFailsOnOneRankGivesTheSystemsReasonOnAll) {
  if (GetParam().transport != Transport::shared_memory) GTEST_SKIP() << "no window";
  const int before = mapped_windows();
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tiny = {1, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  if (rank == size - 1) setrlimit(RLIMIT_FSIZE, &tiny);
  const std::string error = error_of([&] { ring(); });
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  EXPECT_THAT(error, HasSubstr("shared-memory failed in posix_fallocate: File too large"));
  EXPECT_EQ(mapped_windows(), before);
}

TEST_P(ContextTest, WithNoTransportNamedTheHostSharesMemoryWhereItCan) {
  if (GetParam().transport != Transport::shared_memory || size == 1 || is_fused() ||
      Impl::named_default_transport())
    GTEST_SKIP() << "needs a peer, and the automatic choice";
  rlimit usual = {};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tiny = {1, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  for (const bool fails : {false, true}) {
    if (fails && rank == size - 1) setrlimit(RLIMIT_FSIZE, &tiny);
    LinkHalo<> halo(exec, context, ring_links());
    setrlimit(RLIMIT_FSIZE, &usual);
    EXPECT_EQ(halo.transport(), fails ? Transport::host_staged : Transport::shared_memory);
    const auto u = to_device<int>({rank, -1});
    halo.forward(exec, {u});
    EXPECT_THAT(to_host(u), ElementsAre(rank, previous));
  }
  std::signal(SIGXFSZ, handler);
}

TEST_P(ContextTest, OnlyTheMainThreadMayCallUnlessMpiAllowsOthers) {
  int level = 0;
  MPI_Query_thread(&level);
  if (level > MPI_THREAD_FUNNELED) GTEST_SKIP() << "this MPI serves any thread";
  LinkHalo<> halo = ring();
  const auto u = to_device<int>({rank, -1});
  for (const std::function<void()>& call : std::vector<std::function<void()>>{
           [] { Context(MPI_COMM_WORLD).close(); }, [&] { halo.forward(exec, {u}); },
           [&] { halo.rebuild(exec, ring_links()); }}) {
    std::thread([&] { EXPECT_THAT(error_of(call), HasSubstr("MPI_THREAD_SERIALIZED")); }).join();
  }
  halo.forward(exec, {u});
  EXPECT_THAT(to_host(u), ElementsAre(rank, previous));
}

}  // namespace
}  // namespace Sundog::Test
