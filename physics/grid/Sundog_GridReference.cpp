#include <Sundog_GridReference.hpp>
#include <impl/Sundog_Monomials.hpp>
#include <impl/Sundog_Require.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace Sundog {
namespace {

using Indices = std::array<int, 3>;

/// One primitive's part of each function of a set, and its gradient, at one point.
struct Shell {
  const GaussianSet& set;
  int primitive;
  Vector3 centre;

  Vector3 r = {};  // the point, seen from the centre
  std::vector<double> values = {};
  std::vector<Vector3> gradients = {};

  double exponent() const { return set.exponents[primitive]; }

  void evaluate_at(const Vector3& point) {
    for (int c = 0; c < 3; ++c) r[c] = point[c] - centre[c];
    const double gaussian = std::exp(-exponent() * (r[0] * r[0] + r[1] * r[1] + r[2] * r[2]));
    values.assign(set.function_count, 0);
    gradients.assign(set.function_count, {});
    for (int l = set.l_min; l <= set.l_max; ++l) {
      for (int x = 0; x <= l; ++x) {
        for (int y = 0; x + y <= l; ++y) add_monomial({x, y, l - x - y}, gaussian);
      }
    }
  }

  double power(const Indices& exponents) const {
    double product = 1;
    for (int c = 0; c < 3; ++c) {
      for (int n = 0; n < exponents[c]; ++n) product *= r[c];
    }
    return product;
  }

  void add_monomial(const Indices& l, double gaussian) {
    const double value = power(l) * gaussian;
    Vector3 gradient;
    for (int c = 0; c < 3; ++c) {
      Indices lowered = l;
      --lowered[c];
      gradient[c] = l[c] * power(lowered) * gaussian - 2 * exponent() * r[c] * value;
    }
    for (int m = 0; m < set.function_count; ++m) {
      const std::size_t row =
          (m * set.exponents.size() + primitive) * Impl::monomials_up_to(set.l_max);
      const double coefficient = set.coefficients[row + Impl::monomial(l[0], l[1], l[2])];
      values[m] += coefficient * value;
      for (int c = 0; c < 3; ++c) gradients[m][c] += coefficient * gradient[c];
    }
  }
};

/// CP2K's choice of the points that a task touches.
class PointSet {
 public:
  PointSet(const GridTaskList& list, const GridTask& task, const Vector3& centre)
      : level_(list.levels[task.level]),
        task_(task),
        centre_(centre),
        rule_a_(list.orthorhombic && task.border_mask == 0),
        radius_(task.radius) {
    const Matrix3& h = level_.steps;
    if (rule_a_) {
      const double least_step = std::min({h[0][0], h[1][1], h[2][2]});
      radius_ = least_step * std::max(1.0, std::ceil(task.radius / least_step));
    }
    double largest_entry = 0;
    for (int d = 0; d < 3; ++d) {
      double in_steps = 0;
      double planes_per_length2 = 0;
      for (int c = 0; c < 3; ++c) {
        in_steps += level_.inverse_steps[c][d] * centre[c];
        planes_per_length2 += level_.inverse_steps[c][d] * level_.inverse_steps[c][d];
        largest_entry = std::max(largest_entry, std::abs(h[d][c]));
      }
      cell_[d] = int(std::floor(in_steps));
      reach_[d] = int(radius_ * std::sqrt(planes_per_length2)) + 2;
    }
    skipped_ = 2 * task.radius < largest_entry;
  }

  /// Calls visit(position, address) for each point.
  template <class Visit>
  void for_each(const Visit& visit) const {
    if (skipped_) return;
    for (int z = -reach_[2]; z <= reach_[2]; ++z) {
      for (int y = -reach_[1]; y <= reach_[1]; ++y) {
        for (int x = -reach_[0]; x <= reach_[0]; ++x) consider({x, y, z}, visit);
      }
    }
  }

 private:
  bool passes_rule_a(const Indices& offset) const {
    double left2 = radius_ * radius_;
    for (int d = 2; d >= 0; --d) {
      const int q = offset[d] <= 0 ? -offset[d] : offset[d] - 1;
      if (q > 1e-8 + std::sqrt(std::max(0.0, left2)) * level_.inverse_steps[d][d]) return false;
      left2 -= std::pow(q * level_.steps[d][d], 2);
    }
    return true;
  }

  template <class Visit>
  void consider(const Indices& offset, const Visit& visit) const {
    Vector3 position = {};
    std::size_t address = 0;
    for (int d = 2; d >= 0; --d) {
      const int index = cell_[d] + offset[d];
      const int points = level_.global_points[d];
      const int local = Impl::wrap(index - level_.shift[d] % points, points);
      const int lower = (task_.border_mask >> (2 * d) & 1) * level_.border[d];
      const int upper = (task_.border_mask >> (2 * d + 1) & 1) * level_.border[d];
      if (local < lower || local >= level_.local_points[d] - upper) return;
      address = address * level_.local_points[d] + local;
      for (int c = 0; c < 3; ++c) position[c] += index * level_.steps[d][c];
    }
    double distance2 = 0;
    for (int c = 0; c < 3; ++c) distance2 += std::pow(position[c] - centre_[c], 2);
    if (rule_a_ ? passes_rule_a(offset) : distance2 <= radius_ * radius_) visit(position, address);
  }

  const GridLevel& level_;
  const GridTask& task_;
  Vector3 centre_;
  bool rule_a_;
  bool skipped_ = false;
  double radius_;
  Indices cell_ = {}, reach_ = {};
};

/// Calls visit(address, element of the matrix, a, m, b, n) for each point and pair of functions.
template <class Visit>
void for_each_product(const GridTaskList& list, const GridTask& task, const Visit& visit) {
  const BasisSet& basis_a = list.basis_of(task.atom_a);
  const BasisSet& basis_b = list.basis_of(task.atom_b);
  Shell a{basis_a.sets[task.set_a], task.primitive_a, list.positions[task.atom_a]};
  Shell b{basis_b.sets[task.set_b], task.primitive_b, a.centre};
  Vector3 centre;
  for (int c = 0; c < 3; ++c) {
    b.centre[c] += task.rab[c];
    centre[c] = a.centre[c] + b.exponent() / (a.exponent() + b.exponent()) * task.rab[c];
  }
  PointSet(list, task, centre).for_each([&](const Vector3& position, std::size_t address) {
    a.evaluate_at(position);
    b.evaluate_at(position);
    for (int m = 0; m < a.set.function_count; ++m) {
      for (int n = 0; n < b.set.function_count; ++n) {
        const int row = a.set.first_function + m;
        const int column = b.set.first_function + n;
        const int in_block = task.atom_a <= task.atom_b ? column * basis_a.function_count + row
                                                        : row * basis_b.function_count + column;
        visit(address, list.block_offsets[task.block] + in_block, a, m, b, n);
      }
    }
  });
}

double weight_of(const GridTask& task) { return task.atom_a == task.atom_b ? 1 : 2; }

void validate(const GridTaskList& list, const std::vector<double>& pab) {
  list.validate();
  SUNDOG_IMPL_REQUIRE(std::int64_t(pab.size()) >= list.matrix_size(), "pab has ", pab.size(),
                      " values, but the list needs ", list.matrix_size());
}

}  // namespace

HostGrids reference_collocate(const GridTaskList& list, const std::vector<double>& pab) {
  validate(list, pab);
  HostGrids grids;
  for (const GridLevel& level : list.levels) grids.emplace_back(level.local_size());
  for (const GridTask& task : list.tasks) {
    const auto add = [&](std::size_t address, std::size_t element, const Shell& a, int m,
                         const Shell& b, int n) {
      grids[task.level][address] += weight_of(task) * pab[element] * a.values[m] * b.values[n];
    };
    for_each_product(list, task, add);
  }
  return grids;
}

GridIntegrals reference_integrate(const GridTaskList& list, const HostGrids& grids,
                                  const std::vector<double>& pab) {
  validate(list, pab);
  for (std::size_t l = 0; l < list.levels.size(); ++l) {
    SUNDOG_IMPL_REQUIRE(
        l < grids.size() && std::int64_t(grids[l].size()) == list.levels[l].local_size(), "level ",
        l, " needs a grid of ", list.levels[l].local_size(), " values");
  }
  GridIntegrals out{
      std::vector<double>(pab.size()), std::vector<Vector3>(list.positions.size()), {}};
  for (const GridTask& task : list.tasks) {
    const auto add = [&](std::size_t address, std::size_t element, const Shell& a, int m,
                         const Shell& b, int n) {
      const double potential = grids[task.level][address];
      out.hab[element] += potential * a.values[m] * b.values[n];
      const double factor = weight_of(task) * pab[element] * potential;
      for (int j = 0; j < 3; ++j) {
        const double on_a = -factor * a.gradients[m][j] * b.values[n];
        const double on_b = -factor * a.values[m] * b.gradients[n][j];
        out.forces[task.atom_a][j] += on_a;
        out.forces[task.atom_b][j] += on_b;
        for (int i = 0; i < 3; ++i) out.virial[i][j] += a.r[i] * on_a + b.r[i] * on_b;
      }
    };
    for_each_product(list, task, add);
  }
  return out;
}

}  // namespace Sundog
