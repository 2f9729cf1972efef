#pragma once

// Every way in which the built-in potentials are computed, behind one interface.

#include <Sundog_DomainBondedPlan.hpp>
#include <harness/BondedRunner.hpp>
#include <impl/direct/Sundog_DirectEngine.hpp>
#include <impl/fused/Sundog_TileEngine.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/Views.hpp>

#include <numeric>

namespace Sundog::Test {

using Impl::ClusterUse;

/// A fused or domain plan on the host, with either kernel.
template <template <class, class> class Plan, class Real, bool OnGpuKernel, ClusterUse Use>
struct PlanOnHost : Plan<Real, HostExec> {
  using Space = HostExec;

  template <class... Options>
  PlanOnHost(const HostExec& exec, const BondedTopology& topology, const Options&... options)
      : Plan<Real, HostExec>(exec, {}, options...) {
    auto& engine = this->template impl_engine<Impl::TileEngine<Real, HostExec>>();
    if (OnGpuKernel) engine.gpu_kernel = Impl::launch_tiles_on_gpu<HostExec, Real>;
    engine.cluster_use = Use;
    this->rebuild(exec, topology);
  }
};

template <class Real, class Space>
void use_gpu_kernel(DirectBondedPlan<Real, Space>& plan) {
  plan.template impl_engine<Impl::DirectEngine<Real, Space>>().gpu_kernel =
      Impl::launch_built_in_lists<Space, Real>;
}

template <class Real>
struct DirectTeamsOnHost : Tools::PlanWithLists<Real, HostExec> {
  template <class... Arguments>
  explicit DirectTeamsOnHost(const Arguments&... arguments)
      : Tools::PlanWithLists<Real, HostExec>(arguments...) {
    use_gpu_kernel(*this);
  }
};

/// On a GPU as it is, and on the host with the GPU's kernel.
template <class Real>
struct BoundLists : Tools::PlanWithLists<Real> {
  template <class... Arguments>
  explicit BoundLists(const Arguments&... arguments) : Tools::PlanWithLists<Real>(arguments...) {
    use_gpu_kernel(*this);
    this->bind(Exec());
  }
};

struct Fused {
  template <class Real>
  using Runner = Tools::BondedRunner<Real>;
};

template <bool OnGpuKernel, ClusterUse Use>
struct FusedOnHost {
  template <class Real>
  using Runner =
      Tools::BondedRunner<Real, HostExec, PlanOnHost<BondedPlan, Real, OnGpuKernel, Use>>;
};
struct CpuKernelWithAllClusters : FusedOnHost<false, ClusterUse::always> {};
struct GpuKernel : FusedOnHost<true, ClusterUse::where_they_pay> {};
struct GpuKernelWithAllClusters : FusedOnHost<true, ClusterUse::always> {};

struct Direct {
  template <class Real>
  using Runner = Tools::DirectRunner<Real>;
};

struct DirectGpuKernel {
  template <class Real>
  using Runner = Tools::BondedRunner<Real, HostExec, DirectTeamsOnHost<Real>>;
};

struct Bound {
  template <class Real>
  using Runner = Tools::BondedRunner<Real, Exec, BoundLists<Real>>;
};

template <class Real>
struct DomainOfOneRank : DomainBondedPlan<Real> {
  DomainOfOneRank(const Exec& exec, const BondedTopology& topology,
                  const BondedPlanOptions& /*options*/)
      : DomainBondedPlan<Real>(exec, topology) {
    rebuild(exec, topology);
  }

  void rebuild(const Exec& exec, const BondedTopology& topology) {
    DomainBondedPlan<Real>::rebuild(exec, topology);
    std::vector<int> ids(topology.atom_count());
    std::iota(ids.begin(), ids.end(), 0);
    this->bind(exec, {to_device(ids), topology.atom_count()});
  }
};

struct Domain {
  template <class Real>
  using Runner = Tools::BondedRunner<Real, Exec, DomainOfOneRank<Real>>;
};

}  // namespace Sundog::Test
