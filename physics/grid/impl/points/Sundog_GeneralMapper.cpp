#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/points/Sundog_GeneralMapper.hpp>
#include <impl/points/cpu/Sundog_BoxKernel.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace Sundog::Impl {
namespace {

/// One task on a GPU. Its rows along x are dealt out to `workers`, and each point costs an
/// exponential.
template <GridOperation Operation>
class GeneralTask {
  static constexpr bool integrating = Operation == GridOperation::integrate;

  /// A GPU reserves a thread's arrays for every thread that it can hold, so the highest degrees
  /// work on the table itself.
  static constexpr int max_local_degree = 10;

 public:
  SUNDOG_IMPL_INLINE GeneralTask(const MapArguments& in, int slot)
      : slot_(slot),
        sphere_(in.spheres[slot]),
        cutoff_(in.cutoffs[slot]),
        level_(in.levels[cutoff_.level]),
        grid_(in.grids.of_level[cutoff_.level]),
        coefficients_(in.coefficients.of_degree[in.coefficients.degree_of(slot)]),
        degree_(in.coefficients.degree_of(slot) + in.coefficients.extra_degree) {}

  SUNDOG_IMPL_INLINE void run(int worker, int workers) {
    if (!grid_) return;
    const int terms = degree_ <= max_local_degree ? monomials_up_to(degree_) : 0;
    for (int n = 0; n < terms; ++n) polynomial_[n] = integrating ? 0 : coefficients_(slot_, n);
    const int side = 2 * sphere_.reach + 2;
    for (int row = worker; row < side * side; row += workers) {
      do_row(row % side - sphere_.reach, row / side - sphere_.reach);
    }
    for (int n = 0; integrating && n < terms; ++n) {
      Impl::atomic_add(coefficients_(slot_, n), polynomial_[n]);
    }
  }

 private:
  /// The local index of an offset from the cell, or -1 if the slab or the mask leaves it out.
  SUNDOG_IMPL_INLINE int local_index(int axis, int offset) const {
    const int index = wrap(sphere_.cell[axis] + offset, level_.global_points[axis]);
    const int lower = (cutoff_.border_mask >> (2 * axis) & 1) * level_.border[axis];
    const int upper = (cutoff_.border_mask >> (2 * axis + 1) & 1) * level_.border[axis];
    return index >= lower && index < level_.local_points[axis] - upper ? index : -1;
  }

  /// Calls visit(power of x, monomial, the factor that y and z give it).
  template <class Visit>
  SUNDOG_IMPL_INLINE void for_terms(double y, double z, const Visit& visit) {
    double z_power = 1;
    for (int k = 0; k <= degree_; ++k, z_power *= z) {
      double yz_power = z_power;
      for (int j = 0; j + k <= degree_; ++j, yz_power *= y) {
        for (int i = 0; i + j + k <= degree_; ++i) visit(i, monomial(i, j, k), yz_power);
      }
    }
  }

  SUNDOG_IMPL_INLINE void do_row(int offset_y, int offset_z) {
    const int index_y = local_index(1, offset_y);
    const int index_z = local_index(2, offset_z);
    const auto& m = level_.metric;
    const double y = offset_y - sphere_.fraction[1];
    const double z = offset_z - sphere_.fraction[2];
    const double linear = 2 * (m[0][1] * y + m[0][2] * z);
    const double constant = m[1][1] * y * y + 2 * m[1][2] * y * z + m[2][2] * z * z;
    int extent = sphere_.reach;
    if (cutoff_.is_orthorhombic) {
      extent =
          stencil_extent(level_, extent, stencil_distance(offset_y), stencil_distance(offset_z));
    } else if (constant - linear * linear / (4 * m[0][0]) > cutoff_.radius2 * (1 + 1e-9)) {
      return;
    }
    if (index_y < 0 || index_z < 0 || extent < 0) return;

    const bool is_local = degree_ <= max_local_degree;
    double along_x[max_degree + max_extra_degree + 1] = {};
    if constexpr (!integrating) {
      for_terms(y, z, [&](int i, int n, double yz) {
        along_x[i] += (is_local ? polynomial_[n] : coefficients_(slot_, n)) * yz;
      });
    }
    for (int offset_x = -extent; offset_x <= extent + 1; ++offset_x) {
      const double x = offset_x - sphere_.fraction[0];
      const double distance2 = constant + x * (linear + m[0][0] * x);
      if (!cutoff_.is_orthorhombic && distance2 > cutoff_.radius2) continue;
      const int index_x = local_index(0, offset_x);
      if (index_x < 0) continue;
      do_point(grid_(index_x, index_y, index_z), x, Math::exp(-sphere_.exponent * distance2),
               along_x);
    }
    if constexpr (integrating) {
      for_terms(y, z, [&](int i, int n, double yz) {
        is_local ? void(polynomial_[n] += along_x[i] * yz)
                 : Impl::atomic_add(coefficients_(slot_, n), along_x[i] * yz);
      });
    }
  }

  SUNDOG_IMPL_INLINE void do_point(double& point, double x, double gaussian,
                                   double* along_x) const {
    if constexpr (integrating) {
      double value = point * gaussian;
      for (int i = 0; i <= degree_; ++i, value *= x) along_x[i] += value;
    } else {
      double value = 0;
      for (int i = degree_; i >= 0; --i) value = value * x + along_x[i];
      Impl::atomic_add(point, value * gaussian);
    }
  }

  int slot_;
  Sphere sphere_;
  SphereCutoff cutoff_;
  const LevelGeometry& level_;
  GridArray grid_;
  Coefficients coefficients_;
  int degree_;
  double polynomial_[monomials_up_to(max_local_degree)];
};

template <class Exec, GridOperation Operation>
struct GeneralKernel {
  static constexpr int workers = runs_on_host<Exec> ? 1 : 64;

  MapArguments in;
  UnmanagedView<const int*> listed;
  int listed_count, first_unlisted;

  void launch(const Exec& exec, std::int64_t count) const {
    using Policy = Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>,
                                       Kokkos::IndexType<std::int64_t>>;
    Kokkos::parallel_for("Sundog::GridPlan::general", lightweight(Policy(exec, 0, count * workers)),
                         *this);
  }

  SUNDOG_IMPL_INLINE void operator()(std::int64_t index) const {
    const int task = int(index / workers);
    const int slot = task < listed_count ? listed[task] : first_unlisted + task - listed_count;
    GeneralTask<Operation>(in, slot).run(int(index % workers), workers);
  }
};

}  // namespace

template <class Exec>
void GeneralMapper<Exec>::rebuild(const Exec& exec, const SphereLayout& layout,
                                  const MapArguments& /*uploaded*/) {
  slots_.assign(exec, layout.general_slots);
  slot_count_ = int(layout.spheres.size());
  const std::vector<int>& slots = layout.general_slots;
  for (int extra = 0; extra <= max_extra_degree; ++extra) {
    const int first = layout.first_slot_of_degree[max_fast_degree - extra + 1];
    listed_counts_[extra] =
        int(std::lower_bound(slots.begin(), slots.end(), first) - slots.begin());
  }
}

template <class Exec>
void GeneralMapper<Exec>::run(const Exec& exec, SideQueues<Exec>& queues, GridOperation operation,
                              const MapArguments& in) {
  const int extra = in.coefficients.extra_degree;
  const int listed = listed_counts_[extra];
  const int first = in.coefficients.of_degree[max_fast_degree - extra + 1].first_slot;
  const int count = listed + (slot_count_ - first);
  if (count == 0) return;
  if constexpr (runs_on_host<Exec>) {
    if (uses_vector_lanes_) {
      using Tasks = Kokkos::RangePolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;
      return Kokkos::parallel_for(
          "Sundog::GridPlan::general", Tasks(exec, 0, count), [&](int task) {
            sweep_boxes(in, task < listed ? slots_.data()[task] : first + task - listed, operation,
                        locks_);
          });
    }
  }
  if (operation == GridOperation::collocate) {
    GeneralKernel<Exec, GridOperation::collocate>{in, slots_.view(), listed, first}.launch(
        queues.next(exec), count);
  } else {
    GeneralKernel<Exec, GridOperation::integrate>{in, slots_.view(), listed, first}.launch(
        queues.next(exec), count);
  }
}

SUNDOG_IMPL_INSTANTIATE(GeneralMapper)

}  // namespace Sundog::Impl
