#pragma once

// A task list as flat arrays, which kernels can read on any back end.

#include <impl/tasks/Sundog_Spheres.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// nvcc keeps the members of std::array from a device.
SUNDOG_IMPL_INLINE const double* rab_of(const GridTask& task) {
  return reinterpret_cast<const double*>(&task.rab);
}

/// What planning needs to know of a level, beyond what the kernels do.
struct LevelEntry {
  LevelGeometry geometry;
  double steps[3][3], inverse_steps[3][3];
  int shift[3];
  double least_diameter;
  double planes_per_length[3];
  double longest_step2;
  double tile_margin;  // how far outside a sphere the fast kernels evaluate its Gaussian
};

struct KindEntry {
  int first_set, set_count;
  int function_count;
};

struct SetEntry {
  int l_min, l_max;  // the first is zero up to max_fixed_l, where the transforms take all monomials
  int first_function, function_count;
  int first_primitive, primitive_count;
  std::int64_t sphi;

  SUNDOG_IMPL_INLINE int monomials() const {
    return monomials_up_to(l_max) - monomials_up_to(l_min - 1);
  }
};

struct PrimitiveEntry {
  double exponent;
  double height;  // how high it rises by being wide and not normalised; 1 for any other
  int rank;       // of its exponent, among all of the list's
};

/// The levels and the basis sets of a list. Sets and primitives are numbered through all kinds.
struct ListTables {
  std::vector<LevelEntry> levels;
  std::vector<KindEntry> kinds;
  std::vector<SetEntry> sets;
  std::vector<PrimitiveEntry> primitives;
  std::vector<double> sphi;  // [function][primitive][monomial] of each set
  int exponent_count = 0, most_primitives = 0;

  ListTables() = default;

  /// Throws if a level, a basis set or an atom's kind is out of range.
  explicit ListTables(const GridTaskList& list);
};

struct ListArrays {
  bool orthorhombic;
  int level_count, task_count;
  std::int64_t atom_count, block_count;
  Strided<const GridTask, 1> tasks;
  Strided<const std::int64_t, 1> block_offsets;
  Strided<const double, 2> positions;
  Span<const int> atom_kinds;
  Span<const LevelEntry> levels;
  Span<const KindEntry> kinds;
  Span<const SetEntry> sets;
  Span<const PrimitiveEntry> primitives;

  SUNDOG_IMPL_INLINE const KindEntry& kind_of(int atom) const { return kinds[atom_kinds[atom]]; }
  SUNDOG_IMPL_INLINE const SetEntry& set_a(const GridTask& task) const {
    return sets[kind_of(task.atom_a).first_set + task.set_a];
  }
  SUNDOG_IMPL_INLINE const SetEntry& set_b(const GridTask& task) const {
    return sets[kind_of(task.atom_b).first_set + task.set_b];
  }
  SUNDOG_IMPL_INLINE const PrimitiveEntry& primitive_a(const GridTask& task) const {
    return primitives[set_a(task).first_primitive + task.primitive_a];
  }
  SUNDOG_IMPL_INLINE const PrimitiveEntry& primitive_b(const GridTask& task) const {
    return primitives[set_b(task).first_primitive + task.primitive_b];
  }
  SUNDOG_IMPL_INLINE bool is_skipped(const GridTask& task) const {
    return 2 * task.radius < levels[task.level].least_diameter;
  }
};

/// In the host's memory. They refer to both arguments.
ListArrays arrays_of(const GridTaskList& list, const ListTables& tables);

/// Values that follow each other, as a list or as rows of three.
template <class T>
Strided<const T, 1> as_list(const T* values, std::int64_t count) {
  constexpr std::int64_t stride = 1;
  return {values, &count, &stride};
}
inline Strided<const double, 2> as_rows(const Vector3* values, std::int64_t count) {
  const std::int64_t extents[] = {count, 3};
  const std::int64_t strides[] = {3, 1};
  return {reinterpret_cast<const double*>(values), extents, strides};
}

}  // namespace Sundog::Impl
