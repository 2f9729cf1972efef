#include <impl/base/Sundog_Require.hpp>
#include <impl/points/Sundog_OrthorhombicStencils.hpp>
#include <impl/points/gpu/Sundog_TileLayout.hpp>

#include <limits>

namespace Sundog::Impl {

TileLayout::TileLayout(const SphereLayout& layout) : classes(layout.classes.size()) {
  // Coarse levels come first: their chunks are full, and the short ones then fill the gaps.
  for (int c = int(classes.size()) - 1; c >= 0; --c) {
    const SphereClass& spheres = layout.classes[c];
    const LevelGeometry& level = layout.levels[spheres.level];
    ClassTiles& tiles = classes[c] = {spheres, tile_count, {}, {}};
    if (spheres.is_general) continue;
    std::int64_t count = 1;
    for (int d = 0; d < 3; ++d) {
      // The centre of a sphere that a slab cuts may itself lie in the margin.
      const bool is_cut = !spheres.is_orthorhombic && level.period[d] < level.global_points[d];
      tiles.margins[d] = (is_cut ? 2 : 1) * ClassTiles::margin_for(spheres.reach);
      tiles.counts[d] = divide_up(level.period[d], tile_edge) + 2 * tiles.margins[d];
      count *= tiles.counts[d];
    }
    SUNDOG_IMPL_REQUIRE(count + tile_count + classes.size() < std::numeric_limits<int>::max(),
                        "the list needs more than 2^31 tiles: its grids are too large for its ",
                        classes.size(), " classes of tasks");
    tile_count += int(count);
  }

  const OrthorhombicStencils distinct(layout);
  for (const OrthorhombicStencils::Stencil& stencil : distinct.stencils) {
    const StencilTables tables{std::int64_t(extents.size()), mask_count, stencil.reach};
    stencils.push_back(tables);
    extents.insert(extents.end(), stencil.extents.begin(), stencil.extents.end());
    mask_count += std::int64_t(tables.corners()) * tables.corners() * tables.row_length();
  }
  for (const int stencil : distinct.stencil_of_key) {
    stencil_of_key.push_back(stencil >= 0 ? stencils[stencil] : StencilTables{});
  }
}

}  // namespace Sundog::Impl
