#pragma once

#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_GridMapper.hpp>

namespace Sundog::Impl {

/// The tasks that the fast kernels leave: steep or very wide ones, slabs and border masks.
/// It pays for an exponential at every point.
template <class Exec>
class GeneralMapper final : public GridMapper<Exec> {
 public:
  void rebuild(const Exec& exec, const SphereLayout& layout, const MapArguments& uploaded) override;
  void run(const Exec& exec, SideQueues<Exec>& queues, GridOperation operation,
           const MapArguments& in) override;

 private:
  Buffer<int, typename Exec::memory_space> slots_{"Sundog::GridPlan::general_slots"};
};

}  // namespace Sundog::Impl
