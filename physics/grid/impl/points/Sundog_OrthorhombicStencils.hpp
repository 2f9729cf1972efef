#pragma once

#include <impl/tasks/Sundog_Spheres.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The distinct stencils of the fast tasks. Levels with the same proportions share theirs.
struct OrthorhombicStencils {
  struct Stencil {
    int reach;
    std::vector<std::int8_t> extents;  // stencil_extent at [z][y], each from 0 to reach
  };

  std::vector<Stencil> stencils;
  std::vector<int> stencil_of_key;  // -1 where no task has it

  explicit OrthorhombicStencils(const SphereLayout& layout);
};

}  // namespace Sundog::Impl
