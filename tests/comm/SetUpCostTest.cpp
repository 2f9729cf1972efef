// Counts what building a plan sends, through MPI's profiling interface, and what it allocates.

#include <Sundog_BlockHalo.hpp>
#include <Sundog_MeshHalo.hpp>
#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>
#include <comm/HaloFixture.hpp>

#include <mpi.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <tuple>

namespace {

thread_local std::int64_t calls = 0, collectives = 0, message_bytes = 0, heap_bytes = 0;

/// A collective that has a part for each rank counts them all.
void note(int count, MPI_Datatype type, MPI_Comm each_of = MPI_COMM_SELF) {
  int bytes = 0;
  int ranks = 0;
  MPI_Type_size(type, &bytes);
  MPI_Comm_size(each_of, &ranks);
  ++calls;
  message_bytes += std::int64_t(count) * bytes * ranks;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int MPI_Issend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  note(count, type);
  return PMPI_Issend(data, count, type, to, tag, comm, request);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  note(count, type);
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                  MPI_Comm comm) {
  note(count, type);
  ++collectives;
  return PMPI_Allreduce(in, out, count, type, op, comm);
}

int MPI_Iallreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  note(count, type);
  ++collectives;
  return PMPI_Iallreduce(in, out, count, type, op, comm, request);
}

int MPI_Barrier(MPI_Comm comm) {
  ++collectives;
  return PMPI_Barrier(comm);
}

int MPI_Bcast(void* data, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  ++collectives;
  return PMPI_Bcast(data, count, type, root, comm);
}

int MPI_Allgather(const void* in, int in_count, MPI_Datatype in_type, void* out, int count,
                  MPI_Datatype type, MPI_Comm comm) {
  note(count, type, comm);
  return PMPI_Allgather(in, in_count, in_type, out, count, type, comm);
}

int MPI_Alltoall(const void* in, int in_count, MPI_Datatype in_type, void* out, int count,
                 MPI_Datatype type, MPI_Comm comm) {
  note(count, type, comm);
  return PMPI_Alltoall(in, in_count, in_type, out, count, type, comm);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

#ifndef __CUDA_ARCH__
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  heap_bytes += std::int64_t(bytes);
  return std::malloc(bytes + 1);
}
void* operator new(std::size_t bytes) {
  if (void* memory = operator new(bytes, std::nothrow)) return memory;
  throw std::bad_alloc();
}
// GCC does not see that this `new` is malloc.
#pragma GCC diagnostic ignored "-Wmismatched-new-delete"
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace Sundog::Test {
namespace {

using Cost = std::tuple<std::int64_t, std::int64_t, std::int64_t>;

/// Of rank 1, whose neighbours are alike in every ring of three or more ranks.
Cost cost_in_ring(int ranks, Transport transport, bool plant_all_to_all) {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm ring = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank < ranks ? 0 : MPI_UNDEFINED, 0, &ring);
  if (ring == MPI_COMM_NULL) return {};
  Context context(ring);
  const HostExec exec;
  const Kokkos::View<double***, Kokkos::HostSpace> u("u", 8, 8, 8);
  const Kokkos::View<double**, Kokkos::HostSpace> x("x", 2, 3);
  x(0, 0) = rank + 0.1;
  x(1, 0) = rank + 0.9;
  std::vector<int> all(2 * ranks);

  calls = message_bytes = heap_bytes = 0;
  {
    const BlockHalo<HostExec> blocks(
        exec, context, {RankGrid{{ranks, 1, 1}}.block_of(rank, {{u, xyzf, 1}})}, {{transport}});
    const MeshHalo<HostExec> mesh(exec, context, {{ranks, 1}, {4 * ranks, 8}, {1, 1}}, {u},
                                  {transport});
    const ParticleHalo<HostExec> particles(
        exec, context, {Box::rectangular(ranks, 1, 1), {ranks, 1, 1}, 0.2}, x, 2, {{transport}});
  }
  if (plant_all_to_all) MPI_Alltoall(all.data(), 1, MPI_INT, &all[ranks], 1, MPI_INT, ring);
  const Cost cost = {calls, message_bytes, heap_bytes};

  context.close();
  MPI_Comm_free(&ring);
  return rank == 1 ? cost : Cost();
}

TEST(SetUpCost, DoesNotGrowWithTheNumberOfRanks) {
  const Context world(MPI_COMM_WORLD);
  if (world.size() < 4) GTEST_SKIP() << "needs four ranks or more";
  for (const Transport transport : {Transport::host_staged, Transport::shared_memory}) {
    // Kokkos allocates some things once, and a rank that is kept waiting for a second says so.
    const auto least_cost = [&](int ranks) {
      return std::min({cost_in_ring(ranks, transport, false), cost_in_ring(ranks, transport, false),
                       cost_in_ring(ranks, transport, false)});
    };
    const Cost of_all = least_cost(world.size());
    EXPECT_EQ(of_all, least_cost(3));
  }
  const Cost planted = cost_in_ring(world.size(), Transport::host_staged, true);
  EXPECT_EQ(planted > cost_in_ring(3, Transport::host_staged, true), world.rank() == 1);
}

TEST(SetUpCost, AWarmRepartitionIsTwoCollectivesAndAStepNone) {
  const Context context(MPI_COMM_WORLD);
  const HostExec exec;
  ParticleDomain domain = ParticleDomain::split(Box::rectangular(4, 4, 4), context.size());
  domain.cutoff = 0.5;
  const Kokkos::View<double* [3], Kokkos::HostSpace> x("x", 40'000);
  Random random(context.rank());
  std::int64_t home = 1000;
  for (int i = 0; i < 3 * home; ++i) x(i / 3, i % 3) = random.real(0, 4);
  ParticleMigration<HostExec> migration(exec, context);
  ParticleHalo<HostExec> halo(exec, context);
  for (int round = 0; round < 5; ++round) {
    for (int i = 0; i < 3 * home; ++i) x(i / 3, i % 3) += random.real(-0.02, 0.02);
    collectives = 0;
    migration.assign(exec, domain, x, home);
    migration.move(exec, {x});
    home = migration.home_count();
    halo.rebuild(exec, domain, x, home);
    halo.forward(exec, {shifted(x, domain.box)});
    // The second round drops the channels of the first one's long jumps.
    if (context.size() > 1 && round == 0) EXPECT_GT(collectives, 2);
    if (round > 1) EXPECT_EQ(collectives, context.size() > 1 ? 2 : 0);
    collectives = 0;
    halo.forward(exec, {shifted(x, domain.box)});
    halo.reverse(exec, {Kokkos::View<double*, Kokkos::HostSpace>("f", halo.row_count())});
    EXPECT_EQ(collectives, 0);
  }
}

// MPI counts in `int`, so no message may be longer than a part.
TEST(SetUpCost, ALongMessageGoesInParts) {
  Impl::Communicator comm(MPI_COMM_WORLD);
  comm.settings.part_bytes = 1000;
  calls = 0;
  comm.deliver(Impl::Communicator::Messages{{0, std::vector<char>(2500)}});
  EXPECT_EQ(calls, 3);
}

LinkHalo<HostExec> ring_on(const Context& context) {
  Links links;
  links.sends = {{(context.rank() + 1) % context.size(), RowRange{0, 1}}};
  links.row_count = 1;
  find_receives(context, links);
  return {HostExec(), context, links, {Transport::host_staged}};
}

TEST(StepCost, WaitingForALatePeerAllocatesNothing) {
  const Context context(MPI_COMM_WORLD);
  if (context.size() == 1) GTEST_SKIP() << "needs a peer";
  const Kokkos::View<double*, Kokkos::HostSpace> u("u", 2);
  LinkHalo<HostExec> halo = ring_on(context);
  halo.forward(HostExec(), {u});
  if (context.rank() == 1) {
    halo.start_forward(HostExec(), {u});
    heap_bytes = 0;
    EXPECT_FALSE(halo.test());
    EXPECT_EQ(heap_bytes, 0);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  context.rank() == 1 ? halo.finish(HostExec()) : halo.forward(HostExec(), {u});
}

TEST(StepCost, IsOneMessageForEachPeerWithOrWithoutASignature) {
  const Context context(MPI_COMM_WORLD);
  if (context.size() == 1) GTEST_SKIP() << "needs a peer";
  const Kokkos::View<double*, Kokkos::HostSpace> u("u", 2);
  LinkHalo<HostExec> halo = ring_on(context);
  for (int step = 0; step < 3; ++step) {
    calls = message_bytes = heap_bytes = 0;
    halo.forward(HostExec(), {u});
    EXPECT_EQ(calls, 1);
    if (step > 0) EXPECT_EQ(message_bytes, 8);
  }
}

}  // namespace
}  // namespace Sundog::Test
