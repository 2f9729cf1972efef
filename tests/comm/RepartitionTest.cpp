// Plans that are rebuilt again and again, as particles move.

#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>
#include <comm/HaloFixture.hpp>
#include <comm/RandomParticles.hpp>
#include <harness/ParticleCycle.hpp>
#include <support/ToolHooks.hpp>

#include <numeric>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::IsEmpty;

class Repartition : public HaloFixture {
 protected:
  ParticleHalo<> plan(const RandomParticles& system,
                      ParticleRouting routing = ParticleRouting::staged) const {
    return {exec,
            context,
            system.domain,
            table(system.positions(rank), 3),
            std::int64_t(system.homes[rank].size()),
            {options(), routing}};
  }

  /// Each row gets a number that tells its owner and its row there.
  std::vector<int> forwarded_names(ParticleHalo<>& halo, bool stage_by_stage) const {
    std::vector<int> names(halo.row_count(), -1);
    for (int row = 0; row < halo.home_count(); ++row) names[row] = row * size + rank;
    const auto field = to_device(names);
    for (int stage = 0; stage_by_stage && stage < halo.stage_count(); ++stage)
      halo.forward(exec, {field}, {stage});
    if (!stage_by_stage) halo.forward(exec, {field});
    return to_host(field);
  }

  void expect_ghosts(ParticleHalo<>& halo, const RandomParticles& system,
                     bool stage_by_stage) const {
    const std::vector<int> names = forwarded_names(halo, stage_by_stage);
    std::vector<RandomParticles::Ghost> ghosts;
    for (const auto& [offset, owner, image, rows] : halo.zones()) {
      for (std::int64_t row = rows.first; row < rows.first + rows.count; ++row)
        ghosts.emplace_back(names[row] % size, names[row] / size, image, offset);
    }
    std::sort(ghosts.begin(), ghosts.end());
    EXPECT_TRUE(ghosts == system.ghosts_of(rank));
  }

  /// Each owner counts its ghosts, on all ranks.
  void expect_counts(ParticleHalo<>& halo, const RandomParticles& system,
                     bool stage_by_stage) const {
    std::vector<int> expected(halo.home_count(), 1);
    for (int other = 0; other < size; ++other) {
      for (const auto& [owner, index, image, offset] : system.ghosts_of(other)) {
        if (owner == rank) ++expected[index];
      }
    }
    const auto counts = to_device(std::vector<int>(halo.row_count(), 1));
    for (int stage = halo.stage_count() - 1; stage_by_stage && stage >= 0; --stage)
      halo.reverse(exec, {counts}, {stage});
    if (!stage_by_stage) halo.reverse(exec, {counts});
    std::vector<int> got = to_host(counts);
    got.resize(expected.size());
    EXPECT_TRUE(got == expected);
  }

  void expect_origins(ParticleHalo<>& halo) const {
    std::vector<ParticleOrigin> origins(halo.row_count());
    Kokkos::deep_copy(
        Kokkos::View<ParticleOrigin*, Kokkos::HostSpace>(origins.data(), origins.size()),
        halo.origins());
    std::vector<int> names;
    names.reserve(origins.size());
    for (const ParticleOrigin& origin : origins)
      names.push_back(origin.index * size + origin.owner);
    EXPECT_TRUE(names == forwarded_names(halo, false));
  }
};

SUNDOG_TEST_IN_ALL_WAYS(Repartition);

// Most of these rebuilds keep their channels, and some outgrow them.
TEST_P(Repartition, CountsRiseAndFallInWholeCallsAndStageByStage) {
  for (int seed = 0; seed < fuzz_rounds(3); ++seed) {
    RandomParticles system(seed, size);
    system.domain.cutoff *= 0.5;
    if (seed % 3 == 0) system.domain = {system.domain.box, {1, 1, size}, 2.0 / size};
    system.scatter(50);
    ParticleHalo<> halo =
        plan(system, seed % 3 == 2 ? ParticleRouting::direct : ParticleRouting::staged);
    int round = 0;
    for (const int count : {60, 0, 40, 600, 550, 70}) {
      SCOPED_TRACE(Impl::concatenate("seed ", seed, ", count ", count));
      system.scatter(count);
      halo.rebuild(exec, system.domain, table(system.positions(rank), 3),
                   std::int64_t(system.homes[rank].size()));
      expect_ghosts(halo, system, ++round % 2 == 0);
      expect_counts(halo, system, round % 2 == 1);
      if (round % 3 == 0) expect_counts(halo, system, round % 2 == 0);
      if (round % 3 != 0) expect_origins(halo);
    }
  }
}

TEST_P(Repartition, APlanHasNoRowsUntilItsFirstRebuild) {
  ParticleHalo<> halo(exec, context, options<ParticleHaloOptions>());
  const Kokkos::View<double*> none("none", 0);
  EXPECT_EQ(forward_error(exec, halo, {none}), no_error);
  halo.reverse(exec, {none});
  EXPECT_EQ(halo.row_count() + halo.origins().size(), 0U);
}

TEST_P(Repartition, ADomainAndTheCallersOwnListsTakeTurns) {
  RandomParticles system(1, size);
  system.scatter(50);
  ParticleHalo<> halo = plan(system);
  halo.rebuild(exec, {{previous, RowRange{0, 1}}}, 1);
  EXPECT_THAT(forwarded_names(halo, false), testing::ElementsAre(rank, next));
  expect_origins(halo);
  halo.rebuild(exec, system.domain, table(system.positions(rank), 3),
               std::int64_t(system.homes[rank].size()));
  expect_ghosts(halo, system, false);
  expect_origins(halo);
}

// The first rank's floats widen the halo of all, by more than the second particle's distance.
TEST_P(Repartition, TheCoarsestTypeOfAnyRankDecidesInEachRebuild) {
  ParticleDomain domain{Box::rectangular(4 * size, 4, 4), {size, 1, 1}, 1};
  domain.box.origin[0] = 50'000;
  const double lower = domain.box.origin[0] + 4 * rank;
  const auto wide = to_device<double>({lower + 1.015625, 2, 2});
  const auto narrow = to_device<float>({float(lower + 1.015625), 2, 2});
  ParticleHalo<> halo(exec, context, domain, table(wide, 3), 1, options<ParticleHaloOptions>());
  for (const bool has_floats : {false, true, true, false}) {
    halo.rebuild(exec, domain, has_floats && rank == 0 ? table(narrow, 3) : table(wide, 3), 1);
    EXPECT_EQ(halo.ghost_count(), has_floats ? 1 : 0);
  }
}

TEST_P(Repartition, CyclesAgreeWithTheHandWrittenCodes) {
  using Tools::ParticleCycle;
  const Tools::ParticleProblem problem = {size > 1 ? 1500 : 20'000, 0.6};
  for (const auto code : {ParticleCycle::hand_written(), ParticleCycle::Code::kokkos}) {
    ParticleCycle sundog(context, problem, ParticleCycle::Code::sundog, options());
    ParticleCycle peer(context, problem, code);
    sundog.time_whole();
    if (size == 1) EXPECT_THAT(error_of([&] { sundog.require_same(peer); }), HasSubstr("disagree"));
    for (int round = 0; round < 2; ++round) {
      if (round > 0) sundog.time_whole();
      peer.time_whole();
      EXPECT_EQ(error_of([&] { sundog.require_same(peer); }), no_error);
    }
  }
}

TEST_P(Repartition, AWarmCycleAllocatesNothingAndAStepOnOneRankIsTwoLaunches) {
  Tools::ParticleCycle cycle(context, {1500, 0.6}, Tools::ParticleCycle::Code::sundog, options());
  for (int round = 0; round < 2; ++round) cycle.time_whole();
  const KokkosEvents events = events_during([&] { cycle.time_whole(); });
  EXPECT_THAT(events.allocations, IsEmpty());
  EXPECT_THAT(events.device_wide_fences, IsEmpty());
  const auto is_exchange = [](const std::string& label) {
    return label.find("Sundog::halo::") == 0;
  };
  if (size == 1) {  // and one for the first forward
    EXPECT_EQ(std::count_if(events.launches.begin(), events.launches.end(), is_exchange),
              1 + 2 * Tools::CycleSeconds::steps);
  }
}

// Each rank loses another number, so gaps are filled by arrivals, by rows from the end, or by both.
TEST_P(Repartition, RowsThatStayBelowTheNewCountKeepTheirPlaces) {
  const ParticleDomain domain = {Box::rectangular(size, 1, 1), {size, 1, 1}};
  ParticleMigration<> migration(exec, context, options());
  constexpr int home = 300;
  Random random(rank);
  for (int round = 0; round < 6; ++round) {
    const double chance = random.real(0, round == 3 ? 1 : 0.3);
    std::vector<double> x(3 * std::size_t(home) * size, 0.5);
    for (int row = 0; row < home; ++row)
      x[3 * row] += rank + (random.chance(chance) ? random.integer(-1, round == 2 ? 3 : 1) : 0);
    std::vector<int> names(std::size_t(home) * size);
    std::iota(names.begin(), names.end(), rank * home);
    const auto positions = to_device(x);
    const auto ids = to_device(names);
    migration.assign(exec, domain, table(positions, 3), home);
    migration.move(exec, {ids, table(positions, 3)});

    std::vector<ParticleMove> moves(migration.home_count());
    Kokkos::deep_copy(Kokkos::View<ParticleMove*, Kokkos::HostSpace>(moves.data(), moves.size()),
                      migration.moves());
    const std::vector<double> after = to_host(positions);
    names = to_host(ids);
    std::int64_t squares = 0;
    for (int row = 0; row < int(moves.size()); ++row) {
      EXPECT_EQ(after[3 * row], rank + 0.5);
      EXPECT_EQ(names[row], moves[row].owner * home + moves[row].index);
      if (row < home && domain.owner_of({x[3 * row], 0.5, 0.5}) == rank)
        EXPECT_EQ(names[row], rank * home + row);
      squares += std::int64_t(names[row] + 1) * (names[row] + 1);
    }
    const std::int64_t all = std::int64_t(home) * size;
    EXPECT_EQ(sum_over_ranks(squares), all * (all + 1) * (2 * all + 1) / 6);
  }
}

}  // namespace
}  // namespace Sundog::Test
