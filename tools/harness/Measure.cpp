#include <Sundog_Config.hpp>
#include <harness/BondedRunner.hpp>
#include <harness/Measure.hpp>
#include <harness/Timing.hpp>
#include <impl/base/Sundog_Require.hpp>

#ifdef SUNDOG_ENABLE_MPI
#include <harness/DomainRunner.hpp>
#include <harness/HaloRunner.hpp>
#include <harness/MeshRunner.hpp>
#include <harness/ParticleCycle.hpp>
#include <harness/ParticleRunner.hpp>
#endif

#include <algorithm>
#include <utility>

namespace Sundog::Tools {
namespace {

template <class Runner>
BondedMeasurement measure_bonded_with(Runner& runner, std::vector<RankShare> shares, int repeat) {
  BondedMeasurement measured = {{}, std::move(shares)};
  measured.plan_seconds = runner.time_rebuild();
  measured.results = runner.evaluate();
  DirectBondedOptions with_energies;
  with_energies.energies_and_virial = true;
  measured.forces_energy_virial_seconds =
      least_of(repeat, [&] { return runner.time_forces(with_energies); });
  measured.results.forces = runner.evaluate({}).forces;  // so that both kernels are checked
  measured.forces_seconds = least_of(repeat, [&] { return runner.time_forces({}); });
  return measured;
}

}  // namespace

#ifdef SUNDOG_ENABLE_MPI
HaloMeasurement measure_halo(const HaloProblem& problem, int repeat) {
  HaloRunner runner(Context(MPI_COMM_WORLD), problem);
  return {runner.rank_grid(), name_of(runner.transport()), runner.check(),
          least_of(repeat, [&] { return runner.time_exchange(); })};
}

HaloMeasurement measure_halo(const MeshProblem& problem, int repeat) {
  MeshRunner runner(Context(MPI_COMM_WORLD), problem);
  return {runner.rank_grid(), name_of(runner.transport()), runner.check(),
          least_of(repeat, [&] { return runner.time_exchange(); })};
}

HaloMeasurement measure_halo(const ParticleProblem& problem, int repeat) {
  const Context context(MPI_COMM_WORLD);
  HaloMeasurement measured;
  {
    ParticleRunner runner(context, problem);
    measured = {runner.rank_grid(),
                name_of(runner.transport()),
                runner.check(),
                least_of(repeat, [&] { return runner.time_exchange(); }),
                least_of(repeat + 1, [&] { return runner.time_steps(1); }),
                least_of(repeat, [&] { return runner.time_rebuild(); })};
  }
  const auto keep_least = [](std::optional<CycleSeconds>& least, const CycleSeconds& latest) {
    if (!least) least = latest;
    CycleSeconds::for_parts([&](const char* /*name*/, auto part) {
      *least.*part = std::min(*least.*part, latest.*part);
    });
  };
  ParticleCycle sundog(context, problem, ParticleCycle::Code::sundog);
  std::optional<ParticleCycle> peer;
  if (ParticleCycle::suits_hand_written(problem))
    peer.emplace(context, problem, ParticleCycle::hand_written());
  for (int round = 0; round <= repeat; ++round) {
    keep_least(measured.cycle, sundog.time_parts());
    if (peer) keep_least(measured.hand_written_cycle, peer->time_parts());
  }
  if (peer) sundog.require_same(*peer);
  return measured;
}

BondedMeasurement measure_bonded_on_ranks(const BondedSystem& system, Precision precision,
                                          int repeat) {
  const Context context(MPI_COMM_WORLD);
  const auto measure = [&](auto runner) {
    return measure_bonded_with(runner, runner.shares(), repeat);
  };
  return precision == Precision::float32 ? measure(DomainRunner<float>(context, system))
                                         : measure(DomainRunner<double>(context, system));
}
#else
BondedMeasurement measure_bonded_on_ranks(const BondedSystem& /*system*/, Precision /*precision*/,
                                          int /*repeat*/) {
  Impl::fail("several ranks need MPI, and this build has SUNDOG_ENABLE_MPI=OFF");
}

HaloMeasurement measure_halo(const HaloProblem& /*problem*/, int /*repeat*/) {
  Impl::fail("the halo exchange needs MPI, and this build has SUNDOG_ENABLE_MPI=OFF");
}

HaloMeasurement measure_halo(const MeshProblem& /*problem*/, int repeat) {
  return measure_halo(HaloProblem(), repeat);
}

HaloMeasurement measure_halo(const ParticleProblem& /*problem*/, int repeat) {
  return measure_halo(HaloProblem(), repeat);
}
#endif

BondedMeasurement measure_bonded(const BondedSystem& system, Precision precision, BondedPath path,
                                 int repeat) {
  return with_bonded_runner(system, precision, path, [&](auto runner) {
    return measure_bonded_with(
        runner, {{system.topology.atom_count(), 0, system.topology.interaction_count()}}, repeat);
  });
}

}  // namespace Sundog::Tools
