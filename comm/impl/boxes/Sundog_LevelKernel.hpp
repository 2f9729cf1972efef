#pragma once

// Values that cross levels of refinement are computed on their owner's rank, into an array of the
// plan's own. From there they travel as any others do.

#include <Sundog_LevelStencil.hpp>
#include <impl/base/Sundog_Strided.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/pack/Sundog_Arrays.hpp>

#include <cstdint>
#include <functional>

namespace Sundog::Impl {

/// One box of such values. Its dimensions are x, y, z and the component, and its strides in bytes.
struct LevelTransfer {
  int array, field, first_component;
  bool is_wide, restricts;
  int extents[4], children[3], first_child[3];
  std::int64_t offset, strides[4];                // in the owner's field
  std::int64_t packed_offset, packed_strides[4];  // in the plan's array

  struct Index {
    int at[4];
  };

  KOKKOS_INLINE_FUNCTION static Index index_of(unsigned value, const int (&sizes)[4]) {
    Index index = {};
    for (int d = 0; d < 3; value /= unsigned(sizes[d++]))
      index.at[d] = int(value % unsigned(sizes[d]));
    index.at[3] = int(value);
    return index;
  }

  KOKKOS_INLINE_FUNCTION static int size_of(const int (&sizes)[4]) {
    return sizes[0] * sizes[1] * sizes[2] * sizes[3];
  }

  KOKKOS_INLINE_FUNCTION char* in_field(const Arrays& arrays, const Index& index) const {
    return arrays[array] + offset + index.at[0] * strides[0] + index.at[1] * strides[1] +
           index.at[2] * strides[2] + index.at[3] * strides[3];
  }

  KOKKOS_INLINE_FUNCTION char* packed(const Arrays& arrays, const Index& index) const {
    return arrays[transfer_array] + packed_offset + index.at[0] * packed_strides[0] +
           index.at[1] * packed_strides[1] + index.at[2] * packed_strides[2] +
           index.at[3] * packed_strides[3];
  }

  KOKKOS_INLINE_FUNCTION double load(const char* value) const {
    return is_wide ? *reinterpret_cast<const double*>(value)
                   : *reinterpret_cast<const float*>(value);
  }

  KOKKOS_INLINE_FUNCTION void store(char* value, double result) const {
    is_wide ? void(*reinterpret_cast<double*>(value) = result)
            : void(*reinterpret_cast<float*>(value) = float(result));
  }
};

struct LevelLaunch {
  Span<const LevelTransfer> transfers;
  int count;
  Arrays arrays;

  template <class Exec, class Kernel>
  void run(const char* label, const Exec& exec, const Kernel& kernel) const {
    Kokkos::parallel_for(label, lightweight(Kokkos::TeamPolicy<Exec>(exec, count, Kokkos::AUTO)),
                         kernel);
  }
};

/// A team for each transfer.
template <class Exec, class Operator>
struct LevelKernel {
  LevelLaunch launch;
  Operator apply;

  KOKKOS_FUNCTION void operator()(
      const typename Kokkos::TeamPolicy<Exec>::member_type& team) const {
    const LevelTransfer box = launch.transfers[team.league_rank()];
    Kokkos::parallel_for(
        Kokkos::TeamThreadRange(team, LevelTransfer::size_of(box.extents)), [&](int value) {
          const LevelTransfer::Index index = LevelTransfer::index_of(value, box.extents);
          LevelTransfer::Index source = index;
          LevelStencil stencil = {
              box.field, box.first_component + index.at[3], {}, {}, nullptr, {}, box.is_wide};
          for (int axis = 0; axis < 3; ++axis) {
            const int fine = box.first_child[axis] + index.at[axis];
            source.at[axis] = box.restricts ? 2 * fine : fine / 2;
            stencil.child[axis] = box.restricts ? 0 : fine % 2;
            stencil.children[axis] = box.children[axis];
            stencil.impl_strides[axis] = box.strides[axis];
          }
          stencil.impl_start = box.in_field(launch.arrays, source);
          box.store(box.packed(launch.arrays, index), apply(stencil));
        });
  }
};

template <class Exec>
using LevelLauncher = std::function<void(const Exec&, const LevelLaunch&)>;

template <class Exec, class Operator>
LevelLauncher<Exec> launcher_of(const char* label, const Operator& apply) {
  return [label, apply](const Exec& exec, const LevelLaunch& launch) {
    launch.run(label, exec, LevelKernel<Exec, Operator>{launch, apply});
  };
}

}  // namespace Sundog::Impl
