// Holds every team kernel against the GPUs that it may meet, without one.

#include <Sundog_CustomBondedPlan.hpp>
#include <impl/direct/Sundog_OrderSlotsKernel.hpp>
#include <impl/domain/Sundog_SeatKernel.hpp>
#include <impl/kernels/Sundog_TileKernel_gpu.hpp>
#include <impl/pack/Sundog_ChunkKernel_gpu.hpp>
#include <impl/sites/Sundog_SiteKernels.hpp>
#include <support/Helpers.hpp>
#include <support/Views.hpp>

#ifdef SUNDOG_ENABLE_MPI
#include <impl/exchange/Sundog_FusedRunner.hpp>
#include <impl/particles/Sundog_RowMasks.hpp>
#include <impl/rows/Sundog_RowKernel_gpu.hpp>
#endif
#ifdef SUNDOG_ENABLE_GRID
#include <impl/points/gpu/Sundog_ColumnKernel.hpp>
#include <impl/points/gpu/Sundog_TileCollocate.hpp>
#include <impl/points/gpu/Sundog_TileIntegrate.hpp>
#include <impl/points/gpu/Sundog_TileLists.hpp>
#endif

#include <map>
#include <string>
#include <utility>

namespace Sundog::Test {
namespace {

using Impl::TeamNeeds;
using Kernels = std::map<std::string, TeamNeeds>;

/// From the vendors' tables. CUDA reserves some scratch for each block.
struct Gpu {
  const char* name;
  int capability;                                  // zero unless it is NVIDIA's
  int threads, teams, scratch_kb, reserved_bytes;  // of a multiprocessor
  int team_scratch_kb;
};

constexpr Gpu gpus[] = {
    {"V100", 70, 2048, 32, 96, 0, 48},      {"T4", 75, 1024, 16, 64, 0, 48},
    {"A100", 80, 2048, 32, 164, 1024, 48},  {"A40", 86, 1536, 16, 100, 1024, 48},
    {"L40", 89, 1536, 24, 100, 1024, 48},   {"H100", 90, 2048, 32, 228, 1024, 48},
    {"B200", 100, 2048, 32, 228, 1024, 48}, {"MI250X", 0, 2048, 32, 64, 0, 64},
    {"MI300", 0, 2048, 32, 64, 0, 64},      {"PVC", 0, 1024, 64, 128, 0, 128}};

template <int Atoms>
struct AnyEvaluator {
  static constexpr int most_atoms = Atoms, most_lists = 12;
};

template <class Real, bool WithSums>
void add_bonded(Kernels& kernels) {
  const std::string kind = Impl::concatenate(sizeof(Real), " bytes, sums ", WithSums);
  kernels["tiles, " + kind] = Impl::GpuTileKernel<HostExec, Real, WithSums, false>::Team::needs;
  kernels["general tiles, " + kind] =
      Impl::GpuTileKernel<HostExec, Real, WithSums, true>::Team::needs;
  kernels["lists, " + kind] =
      Impl::GpuListKernel<HostExec, Real, AnyEvaluator<Impl::max_interaction_atoms>,
                          WithSums>::Team::needs;
  kernels["order slots, " + kind] = Impl::OrderSlotsKernel<Real, HostExec>::Team::needs;
  kernels["spread sites, " + kind] = Impl::GpuSpreadKernel<HostExec, Real>::Team::needs;
  kernels["custom lists, " + kind] =
      Impl::GpuListKernel<HostExec, Real, AnyEvaluator<8>, WithSums>::Team::needs;
}

#ifdef SUNDOG_ENABLE_GRID
template <bool Orthorhombic, int... Degrees>
void add_grid(Kernels& kernels, std::integer_sequence<int, Degrees...> /*degrees*/) {
  const auto add = [&](int degree, TeamNeeds collocate, TeamNeeds integrate) {
    kernels[Impl::concatenate("collocate ", degree, ' ', Orthorhombic)] = collocate;
    kernels[Impl::concatenate("integrate ", degree, ' ', Orthorhombic)] = integrate;
  };
  (add(Degrees, Impl::CollocateKernel<HostExec, Degrees, Orthorhombic>::Team::needs,
       Impl::IntegrateKernel<HostExec, Degrees, Orthorhombic>::Team::needs),
   ...);
}
#endif

Kernels all_kernels() {
  Kernels kernels = {{"copy", Impl::ChunkKernel<HostExec, Impl::ChunkRange::copies>::Team::needs},
                     {"series", Impl::ChunkKernel<HostExec, Impl::ChunkRange::series>::Team::needs},
                     {"sum", Impl::ChunkKernel<HostExec, Impl::ChunkRange::sums>::Team::needs}};
  kernels["seat fragments"] = Impl::SeatFragmentsKernel<HostExec>::Team::needs;
  add_bonded<float, false>(kernels);
  add_bonded<float, true>(kernels);
  add_bonded<double, false>(kernels);
  add_bonded<double, true>(kernels);
#ifdef SUNDOG_ENABLE_MPI
  kernels["fused exchange"] = Impl::FusedTeam<HostExec>::needs;
  kernels["rows"] = Impl::RowKernel<HostExec>::Team::needs;
  kernels["test rows"] = Impl::TestRowsKernel<HostExec, Impl::NoMoreTests>::Team::needs;
  kernels["count rows"] = Impl::CountRowsKernel<HostExec>::Team::needs;
#endif
#ifdef SUNDOG_ENABLE_GRID
  constexpr auto degrees = std::make_integer_sequence<int, Impl::max_fast_degree + 1>();
  add_grid<false>(kernels, degrees);
  add_grid<true>(kernels, degrees);
  kernels["columns"] = Impl::ColumnKernel<HostExec, 6, Impl::GridOperation::integrate>::Team::needs;
  kernels["highest columns"] =
      Impl::ColumnKernel<HostExec, Impl::max_degree + Impl::max_extra_degree,
                         Impl::GridOperation::integrate>::Team::needs;
  kernels["tile lists"] = Impl::TileListKernel<HostExec>::Team::needs;
#endif
  return kernels;
}

/// The scratch that Kokkos asks for: the kernel's own, and its room for team reductions.
int scratch_of(const TeamNeeds& team) { return team.scratch_bytes + 8 * (team.threads + 2); }

bool fits(const TeamNeeds& team, const Impl::LaunchBounds& bounds, const Gpu& gpu) {
  return team.threads <= bounds.max_threads && bounds.max_threads <= 1024 &&
         bounds.min_resident >= 1 && bounds.min_resident <= gpu.teams &&
         bounds.min_resident * bounds.max_threads <= gpu.threads &&
         bounds.min_resident * (scratch_of(team) + gpu.reserved_bytes) <= gpu.scratch_kb * 1024;
}

TEST(LaunchBounds, OneTeamOfEveryKernelFitsEveryGpu) {
  for (const auto& [name, team] : all_kernels()) {
    for (const Gpu& gpu : gpus) {
      EXPECT_LE(scratch_of(team), gpu.team_scratch_kb * 1024) << name << " on " << gpu.name;
      EXPECT_TRUE(fits(team, {team.threads, 1}, gpu)) << name << " on " << gpu.name;
    }
  }
}

// Machine code also runs on the later GPUs of its major version.
TEST(LaunchBounds, NoCudaBuildPromisesMoreTeamsThanItsGpusHold) {
  for (const auto& [name, team] : all_kernels()) {
    for (const Gpu& target : gpus) {
      const auto bounds = Impl::cuda_launch_bounds(team, Impl::cuda_target(target.capability));
      for (const Gpu& gpu : gpus) {
        const bool runs =
            target.capability == 0 ||
            (gpu.capability / 10 == target.capability / 10 && gpu.capability >= target.capability);
        if (gpu.capability == 0 || !runs) continue;
        EXPECT_TRUE(fits(team, bounds, gpu))
            << name << " for " << target.name << " on " << gpu.name;
      }
    }
  }
}

TEST(LaunchBounds, HipPromisesNoMoreWavefrontsThanAComputeUnitHolds) {
  for (const auto& [name, team] : all_kernels()) {
    const int waves = Impl::hip_launch_bounds(team).min_resident;  // on each of four SIMD units
    const int teams = waves > 1 ? waves * 256 / team.threads : 1;
    EXPECT_TRUE(fits(team, {team.threads, teams}, gpus[7])) << name;
  }
}

TEST(LaunchBounds, HopperKeepsItsTuningWhichSmallerGpusCouldNotLaunch) {
  int too_many_for_an_a40 = 0;
  for (const auto& [name, team] : all_kernels()) {
    const auto bounds = Impl::cuda_launch_bounds(team, Impl::cuda_target(90));
    EXPECT_EQ(bounds.min_resident, team.resident) << name;
    too_many_for_an_a40 += fits(team, bounds, gpus[3]) ? 0 : 1;
  }
  EXPECT_GT(too_many_for_an_a40, 0);
}

}  // namespace
}  // namespace Sundog::Test
