#pragma once

#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/points/Sundog_GridMapper.hpp>
#include <impl/points/gpu/Sundog_TileLists.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The fast tasks on a GPU. Each degree is a launch of its own, and they run side by side.
template <class Exec>
class TileMapper final : public GridMapper<Exec> {
 public:
  /// Higher moments do not fit the registers, and are quicker in the general kernel.
  FastKernelLimits limits() const override {
    return {tile_middle, max_tile_reach, true, max_fast_degree};
  }
  bool uses_vector_lanes() const override { return false; }

  void rebuild(const Exec& exec, const SphereLayout& spheres) override {
    const TileLayout layout(spheres);
    classes_.assign(exec, layout.classes);
    stencils_.assign(exec, layout.stencils);
    stencil_of_key_.assign(exec, layout.stencil_of_key);
    extents_.assign(exec, layout.extents);
    masks_.resize(exec, layout.mask_count);
    for_range("Sundog::GridPlan::masks", exec, int(stencils_.size()) * MaskKernel::rows_per_stencil,
              MaskKernel{stencils_.view(), extents_.view(), masks_.view()});

    const int groups = find_runs("Sundog::GridPlan::find_groups", exec, spheres.slot_count(),
                                 StartsGroup{spheres.arrays.spheres, spheres.class_of_slot},
                                 group_starts_, group_of_slot_);
    tasks_in_tile_.resize(exec, layout.tile_count);
    list_tasks(exec, spheres, groups, {});
    const std::int64_t entries =
        find_offsets("Sundog::GridPlan::find_lists", exec, layout.tile_count,
                     PartsOfList{tasks_in_tile_, 1}, list_starts_);
    split_into_chunks(exec, layout.tile_count);
    slots_.resize(exec, entries);
    list_tasks(exec, spheres, groups, slots_);
  }

  void run(const Exec& exec, SideQueues<Exec>& queues, const SphereLayout& layout,
           GridOperation operation, const MapArguments& in) override {
    const auto launch =
        operation == GridOperation::collocate ? collocate_tiles<Exec> : integrate_tiles<Exec>;
    layout.for_launches(operation, in, true, [&](int first, int end) {
      const SphereClass& alike = layout.classes[first];
      const int count = int(chunk_ends_[first] - chunk_ends_[end]);
      if (count == 0) return;
      launch(queues.next(exec), alike.degree + in.coefficients.extra_degree, alike.is_orthorhombic,
             {layout.arrays, Span<const TileChunk>(chunks_).subspan(chunk_ends_[end], count), count,
              slots_, stencil_of_key_, masks_, in.coefficients.of_degree[alike.degree], in.grids});
    });
  }

 private:
  void list_tasks(const Exec& exec, const SphereLayout& spheres, int groups,
                  const Span<int>& slots) {
    if (groups == 0) return;
    tasks_in_tile_.set_to_zero(exec);
    TileListKernel<Exec>{spheres.arrays, spheres.class_of_slot, classes_,
                         group_starts_,  stencil_of_key_,       extents_,
                         tasks_in_tile_, list_starts_,          slots}
        .launch(exec, groups);
  }

  void split_into_chunks(const Exec& exec, int tile_count) {
    const int class_count = int(classes_.size());
    chunks_.resize(exec,
                   find_offsets("Sundog::GridPlan::find_chunks", exec, tile_count,
                                PartsOfList{tasks_in_tile_, TileChunk::capacity}, chunk_starts_));
    ends_of_classes_.resize(exec, class_count);
    for_range("Sundog::GridPlan::chunks", exec, tile_count + class_count,
              TileChunkKernel{classes_, class_count, tile_count, list_starts_, chunk_starts_,
                              chunks_, ends_of_classes_});
    chunk_ends_ = ends_of_classes_.to_host(exec);
    chunk_ends_.push_back(0);
  }

  std::vector<std::int64_t> chunk_ends_;  // by class; the last class has the first chunks
  Buffer<ClassTiles, Exec> classes_{"Sundog::GridPlan::class_tiles"};
  Buffer<StencilTables, Exec> stencils_{"Sundog::GridPlan::stencils"};
  Buffer<StencilTables, Exec> stencil_of_key_{"Sundog::GridPlan::stencil_of_key"};
  Buffer<std::int8_t, Exec> extents_{"Sundog::GridPlan::extents"};
  Buffer<std::uint64_t, Exec> masks_{"Sundog::GridPlan::masks"};
  Buffer<int, Exec> group_starts_{"Sundog::GridPlan::group_starts"};
  Buffer<int, Exec> group_of_slot_{"Sundog::GridPlan::group_of_slot"};
  Buffer<int, Exec> tasks_in_tile_{"Sundog::GridPlan::tasks_in_tile"};
  Buffer<std::int64_t, Exec> list_starts_{"Sundog::GridPlan::list_starts"};
  Buffer<std::int64_t, Exec> chunk_starts_{"Sundog::GridPlan::chunk_starts"};
  Buffer<std::int64_t, Exec> ends_of_classes_{"Sundog::GridPlan::chunk_ends"};
  Buffer<int, Exec> slots_{"Sundog::GridPlan::tile_slots"};
  Buffer<TileChunk, Exec> chunks_{"Sundog::GridPlan::chunks"};
};

}  // namespace Sundog::Impl
