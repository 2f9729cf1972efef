// Steps that are captured in a CUDA graph. On other back ends, a replay is the step itself.

#include <Sundog_BlockHalo.hpp>
#include <Sundog_BondedPlan.hpp>
#include <Sundog_CustomBondedPlan.hpp>
#include <Sundog_DeviceBox.hpp>
#include <Sundog_DomainBondedPlan.hpp>
#include <Sundog_Packer.hpp>
#include <Sundog_ParticleHalo.hpp>
#include <comm/HaloFixture.hpp>
#include <harness/Replay.hpp>

#include <cmath>
#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

struct Spring {
  static constexpr int atoms = 2, parameters = 1;

  KOKKOS_FUNCTION double operator()(const Vec<double>* r, const double* p, Vec<double>* f) const {
    f[0] = -p[0] * r[0];
    return 0.5 * p[0] * dot(r[0], r[0]);
  }
};

/// A closed chain of springs along x, in a box that breathes. The stiffness is 1 + lambda.
struct Ring {
  static constexpr int atoms_per_rank = 40;
  int count;

  Box box(double scale) const {
    return Box::triclinic({{{scale * count, 0, 0}, {scale, 9, 0}, {0, 1, 9}}});
  }
  static Vector3 position(int atom, double scale) {
    return {scale * (atom + 0.9), 4 + std::sin(scale * atom), 4};
  }

  Vector3 bond(int atom, double scale) const {
    const Vector3 next = position((atom + 1) % count, scale);
    return {scale, next[1] - position(atom, scale)[1], 0};
  }

  static std::vector<double> positions(int first, int end, double scale) {
    std::vector<double> x;
    for (int atom = first; atom < end; ++atom) {
      for (const double value : position(atom, scale)) x.push_back(value);
    }
    return x;
  }

  std::vector<double> forces(int first, int end, double scale, double stiffness) const {
    std::vector<double> f;
    for (int atom = first; atom < end; ++atom) {
      for (int c = 0; c < 3; ++c)
        f.push_back(stiffness *
                    (bond(atom, scale)[c] - bond((atom + count - 1) % count, scale)[c]));
    }
    return f;
  }

  double energy(double scale, double stiffness) const {
    double sum = 0;
    for (int atom = 0; atom < count; ++atom)
      sum += scale * scale + std::pow(bond(atom, scale)[1], 2);
    return 0.5 * stiffness * sum;
  }

  BondedTopology topology() const {
    BondedTopology ring;
    ring.molecule_types = {{"ring", count}};
    for (int atom = 0; atom < count; ++atom)
      ring.molecule_types[0].add(Potential::harmonic_bond, {atom, (atom + 1) % count}, {0, 1},
                                 {0, 2});
    ring.molecules = {{0, 1}};
    return ring;
  }
};

class Capture : public HaloFixture {
 protected:
  Capture() {
    const std::vector<Exec> streams = Impl::side_instances(exec, 1);
    if (!streams.empty()) exec = streams[0];
  }

  bool can_capture_halos() const { return !Tools::captures_graphs || size == 1 || is_fused(); }

  template <class T>
  void set(const Kokkos::View<T*>& view, const std::vector<T>& values) const {
    exec.fence();
    Kokkos::deep_copy(Kokkos::subview(view, std::pair<std::size_t, std::size_t>(0, values.size())),
                      to_device(values));
  }

  const Ring ring = {Ring::atoms_per_rank * size};
};

SUNDOG_TEST_IN_ALL_WAYS(Capture);

TEST_P(Capture, AStepAcrossRanksFollowsItsPositionsAndItsBox) {
  if (!can_capture_halos()) GTEST_SKIP() << "needs the host";
  constexpr int home = Ring::atoms_per_rank;
  const int first = rank * home;
  const Kokkos::View<double*> x("x", 6 * home);
  const Kokkos::View<double*> f("f", 6 * home);
  std::vector<int> names(2 * home);
  std::iota(names.begin(), names.end(), first);
  const auto ids = to_device(names);
  set(x, ring.positions(first, first + home, 1));
  ParticleHalo<> halo(exec, context, {ring.box(1), {size, 1, 1}, 1.5}, table(x, 3), home,
                      options<ParticleHaloOptions>());
  halo.forward(exec, {ids});
  DomainBondedPlan<double> plan(exec, ring.topology());
  plan.bind(exec, {ids, home, halo.ghost_count()});
  DeviceBox box(exec, ring.box(1));

  const auto step = [&] {
    Kokkos::deep_copy(exec, f, 0.0);
    halo.start_forward(exec, {shifted(table(x, 3), box)});
    plan.start_forces(exec, table(x, 3), box, table(f, 3), {true});
    halo.finish(exec);
    plan.finish_forces(exec);
    halo.reverse(exec, {table(f, 3)});
  };
  step();
  const auto replay = Tools::replay_of(exec, step);
  for (const double scale : {1.0, 1.1, 0.8, 0.9}) {
    set(x, ring.positions(first, first + home, scale));
    box.set(exec, ring.box(scale));
    scale == 0.8 ? step() : replay();
    double energy = plan.results(exec).total_energy();
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_NEAR(energy, ring.energy(scale, 1), 1e-9);
    std::vector<double> got = to_host(f);
    got.resize(3 * home);
    EXPECT_THAT(got, Pointwise(DoubleNear(1e-11), ring.forces(first, first + home, scale, 1)));
    EXPECT_NEAR(to_host(x)[3 * home], Ring::position(first + home, scale)[0], 1e-11);
  }
}

// Calls between the replays have another lambda, and their own energies.
TEST_P(Capture, TheOtherBondedPlansFollowTheBoxAndKeepTheirLambda) {
  if (GetParam().transport != Transport::host_staged) GTEST_SKIP() << "one way is enough";
  std::vector<int> pairs;
  for (int atom = 0; atom < ring.count; ++atom)
    pairs.insert(pairs.end(), {atom, (atom + 1) % ring.count});
  const auto bonds = to_device(pairs);
  const Kokkos::View<int*> types("types", ring.count);
  const auto stiffness = to_device<double>({1.5});
  const auto x = to_device(ring.positions(0, ring.count, 1));
  const Kokkos::View<double*> f("f", x.size());
  BondedPlan<double> fused(exec, ring.topology(), {true});
  DirectBondedPlan<double> direct(exec, {{{Potential::harmonic_bond, {0, 1}, {0, 2}}}});
  CustomBondedPlan<Spring, double> custom(exec);
  DeviceBox box(exec, ring.box(1));

  const auto step = [&](double lambda) {
    const DirectBondedOptions options = {{true, true, lambda}};
    Kokkos::deep_copy(exec, f, 0.0);
    fused.add_forces(exec, table(x, 3), box, table(f, 3), options);
    direct.add_forces(exec, {{Potential::harmonic_bond, table(bonds, 2), types}}, table(x, 3), box,
                      table(f, 3), options);
    custom.add_forces(exec, {table(bonds, 2), types, table(stiffness, 1)}, table(x, 3), box,
                      table(f, 3), options);
  };
  step(0.5);
  const auto replay = Tools::replay_of(exec, [&] { step(0.5); });
  for (const double scale : {1.2, 0.7, 1.1}) {
    set(x, ring.positions(0, ring.count, scale));
    box.set(exec, ring.box(scale));
    if (scale < 1) step(0);
    replay();
    for (const BondedResults& results :
         {fused.results(exec), direct.results(exec), custom.results(exec)}) {
      EXPECT_NEAR(results.total_energy(), ring.energy(scale, 1.5), 1e-9);
      const auto pull = [&](int x) { return results.shift_forces[shift_index(x, 0, 0)][0]; };
      EXPECT_NEAR(pull(-1) - pull(1), 1.5 * scale, 1e-9);  // of the bond across the boundary
    }
    EXPECT_THAT(to_host(f),
                Pointwise(DoubleNear(1e-11), ring.forces(0, ring.count, scale, 3 * 1.5)));
  }
}

// The addresses of this many fields lie in device memory, where later calls must leave them.
TEST_P(Capture, BlocksAndAPackerKeepTheirViewsWhileOthersAreExchanged) {
  constexpr int count = 12;
  const auto fields_of = [](const Kokkos::View<int*>& storage) {
    std::vector<Field> fields;
    fields.reserve(count);
    for (int f = 0; f < count; ++f)
      fields.emplace_back(Kokkos::subview(storage, std::pair(3 * f, 3 * f + 3)));
    return fields;
  };
  const Kokkos::View<int*> u("u", 3 * count);
  const Kokkos::View<int*> buffer("buffer", 4);
  const std::vector<Field> fields = fields_of(u);
  Block block = RankGrid{{size, 1, 1}, {true, false, false}}.block_of(rank, {});
  for (const Field& field : fields) block.fields.emplace_back(field, SpaceAxes{0}, 1);
  BlockHalo<> halo(exec, context, {block}, options<BlockHaloOptions>());
  Packer<> packer(exec, fields, {{count - 1, {0}, {3}}});
  const auto step = [&] {
    halo.forward(exec, fields);
    packer.pack(exec, fields, buffer);
  };
  const auto capture_error = [&] { return error_of([&] { Tools::replay_of(exec, step); }); };
  if (!can_capture_halos()) {
    EXPECT_THAT(capture_error(), HasSubstr("only with the transport nvshmem"));
    return;
  }
  if (Tools::captures_graphs) EXPECT_THAT(capture_error(), HasSubstr("has run once"));
  step();
  const auto replay = Tools::replay_of(exec, step);
  std::vector<Kokkos::View<int*>> others;
  for (int round = 1; round < 20; ++round) {
    halo.forward(exec, fields_of(others.emplace_back("u", 3 * count)));
    set(u, std::vector<int>(u.size(), round + 100 * rank));
    replay();
    exec.fence();
    EXPECT_THAT(to_host(buffer),
                ElementsAre(round + 100 * previous, round + 100 * rank, round + 100 * next, 0));
  }
}

TEST(DeviceBox, KeepsItsPeriodicAxes) {
  Box box = Box::rectangular(1, 2, 3);
  DeviceBox on_device(Exec(), box);
  box.periodic[1] = false;
  EXPECT_THAT(error_of([&] { on_device.set(Exec(), box); }), HasSubstr("made periodic along y"));
  EXPECT_THAT(error_of([&] { on_device.set(Exec(), Box::rectangular(1, NAN, 3)); }),
              HasSubstr("nan"));
  EXPECT_EQ(on_device.box().vectors[1][1], 2);
}

}  // namespace
}  // namespace Sundog::Test
