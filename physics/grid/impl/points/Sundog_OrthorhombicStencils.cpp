#include <impl/points/Sundog_OrthorhombicStencils.hpp>

#include <algorithm>
#include <utility>

namespace Sundog::Impl {

OrthorhombicStencils::OrthorhombicStencils(const SphereLayout& layout)
    : stencil_of_key(layout.stencil_is_used.size(), -1) {
  for (int level = 0; level < int(layout.levels.size()); ++level) {
    for (int reach = 0; reach <= max_fast_reach; ++reach) {
      if (layout.stencil_is_used[stencil_key(level, reach)] == 0) continue;
      Stencil stencil{reach, {}};
      for (int z = 0; z <= reach; ++z) {
        for (int y = 0; y <= reach; ++y)
          stencil.extents.push_back(std::int8_t(stencil_extent(layout.levels[level], reach, y, z)));
      }
      const auto is_same = [&](const Stencil& known) { return known.extents == stencil.extents; };
      const auto known = std::find_if(stencils.begin(), stencils.end(), is_same);
      stencil_of_key[stencil_key(level, reach)] = int(known - stencils.begin());
      if (known == stencils.end()) stencils.push_back(std::move(stencil));
    }
  }
}

}  // namespace Sundog::Impl
