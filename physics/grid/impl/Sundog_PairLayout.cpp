#include <impl/Sundog_CountingSort.hpp>
#include <impl/Sundog_Pairs.hpp>

#include <algorithm>
#include <cstddef>
#include <tuple>
#include <utility>

namespace Sundog::Impl {
namespace {

/// One shell of a task.
struct Shell {
  int atom;
  int set;  // numbered through all basis sets
  int primitive;
  int block_stride;
};

struct OrientedTask {
  Shell a, b;
  int block;
  bool swapped;

  auto set_pair() const { return std::tie(block, a.set, b.set, a.block_stride, b.block_stride); }
};

class PairPlanner {
 public:
  PairPlanner(const GridTaskList& list, const SphereLayout& spheres)
      : list_(list), spheres_(spheres) {
    for (const BasisSet& basis : list.basis_sets) {
      first_set_of_kind_.push_back(int(sets_.size()));
      for (const GaussianSet& set : basis.sets) add_set(set);
    }
  }

  PairLayout plan() {
    std::vector<int> order;
    oriented_.resize(list_.tasks.size());
    for (std::size_t t = 0; t < list_.tasks.size(); ++t) {
      if (spheres_.slot_of_task[t] == SphereLayout::skipped) continue;
      oriented_[t] = orient(list_.tasks[t]);
      order.push_back(int(t));
    }
    sort(order);
    layout_.tasks.reserve(order.size());
    for (auto first = order.begin(); first != order.end();) {
      const auto end = std::find_if(first, order.end(), [&](int t) {
        return oriented_[t].set_pair() != oriented_[*first].set_pair();
      });
      add_set_pair(&*first, int(end - first));
      first = end;
    }
    return std::move(layout_);
  }

 private:
  void add_set(const GaussianSet& set) {
    sets_.push_back(&set);
    sphi_of_set_.push_back(std::int64_t(layout_.sphi.size()));
    for (std::size_t i = 0; i < set.coefficients.size(); ++i) {
      const bool used = int(i % monomials_up_to(set.l_max)) >= monomials_up_to(set.l_min - 1);
      layout_.sphi.push_back(used ? set.coefficients[i] : 0);
    }
  }

  OrientedTask orient(const GridTask& task) const {
    const bool a_fastest = task.atom_a <= task.atom_b;
    const Shell a{task.atom_a, first_set_of_kind_[list_.atom_kinds[task.atom_a]] + task.set_a,
                  task.primitive_a, a_fastest ? 1 : list_.basis_of(task.atom_b).function_count};
    const Shell b{task.atom_b, first_set_of_kind_[list_.atom_kinds[task.atom_b]] + task.set_b,
                  task.primitive_b, a_fastest ? list_.basis_of(task.atom_a).function_count : 1};
    const bool swap = sets_[a.set]->l_max < sets_[b.set]->l_max;
    return {swap ? b : a, swap ? a : b, task.block, swap};
  }

  void sort(std::vector<int>& order) {
    const auto by = [&](std::size_t key_count, const auto& key_of) {
      return counting_sort(order, key_count, [&](int t) { return key_of(oriented_[t]); });
    };
    constexpr int primitives = GridTaskList::max_primitives_per_set;
    by(primitives * primitives,
       [](const OrientedTask& t) { return t.a.primitive * primitives + t.b.primitive; });
    by(2 * sets_.size(), [](const OrientedTask& t) { return 2 * t.b.set + int(t.swapped); });
    by(sets_.size(), [](const OrientedTask& t) { return t.a.set; });
    by(list_.block_offsets.size(), [](const OrientedTask& t) { return t.block; });
    const std::vector<int> starts = by(shell_pair_count, [&](const OrientedTask& t) {
      return shell_pair(sets_[t.a.set]->l_max, sets_[t.b.set]->l_max);
    });
    std::copy(starts.begin(), starts.end(), layout_.first_task_of_shells.begin());
  }

  struct UsedSide {
    SetPair::Side side;
    int first_primitive, monomials;
    std::int64_t block_offset;
  };

  UsedSide side_of(const int* tasks, int count, Shell OrientedTask::*which) const {
    const auto [lowest, highest] = std::minmax_element(tasks, tasks + count, [&](int s, int t) {
      return (oriented_[s].*which).primitive < (oriented_[t].*which).primitive;
    });
    const Shell& shell = oriented_[*lowest].*which;
    const GaussianSet& set = *sets_[shell.set];
    const int monomials = monomials_up_to(set.l_max);
    const int primitives = (oriented_[*highest].*which).primitive - shell.primitive + 1;
    return {{set.function_count, primitives * monomials, shell.block_stride,
             int(set.exponents.size()) * monomials,
             sphi_of_set_[shell.set] + std::int64_t(shell.primitive) * monomials},
            shell.primitive,
            monomials,
            std::int64_t(set.first_function) * shell.block_stride};
  }

  void add_set_pair(const int* tasks, int count) {
    const UsedSide a = side_of(tasks, count, &OrientedTask::a);
    const UsedSide b = side_of(tasks, count, &OrientedTask::b);
    const std::int64_t block = list_.block_offsets[oriented_[tasks[0]].block];
    const std::int64_t row_stride = b.side.cartesians;
    const SetPair pair{a.side, b.side, block + a.block_offset + b.block_offset,
                       layout_.cartesian_size, layout_.scratch_size};
    layout_.set_pairs.push_back(pair);
    layout_.cartesian_size += a.side.cartesians * row_stride;
    layout_.scratch_size += a.side.functions * (row_stride + b.side.functions);

    for (const int* t = tasks; t != tasks + count; ++t) {
      const OrientedTask& task = oriented_[*t];
      const Vector3& rab = list_.tasks[*t].rab;
      const double sign = task.swapped ? -1 : 1;
      const int row = (task.a.primitive - a.first_primitive) * a.monomials;
      const int column = (task.b.primitive - b.first_primitive) * b.monomials;
      layout_.tasks.push_back({{sign * rab[0], sign * rab[1], sign * rab[2]},
                               sets_[task.a.set]->exponents[task.a.primitive],
                               sets_[task.b.set]->exponents[task.b.primitive],
                               pair.cartesian + row * row_stride + column,
                               int(row_stride),
                               spheres_.slot_of_task[*t],
                               task.a.atom,
                               task.b.atom});
    }
  }

  const GridTaskList& list_;
  const SphereLayout& spheres_;
  std::vector<const GaussianSet*> sets_;
  std::vector<int> first_set_of_kind_;
  std::vector<std::int64_t> sphi_of_set_;
  std::vector<OrientedTask> oriented_;
  PairLayout layout_;
};

/// Writes each Cartesian monomial in grid steps, as one of the degree below times x, y or z.
void fill_axes_table(const Matrix3& steps, double* table) {
  const auto entry = [&](int degree, int cartesian, int in_steps) -> double& {
    const int first = monomials_up_to(degree - 1);
    return table[axes_block_start(degree) +
                 (cartesian - first) * (monomials_up_to(degree) - first) + in_steps - first];
  };
  const auto for_degree = [](int degree, const auto& visit) {
    for (int i = 0; i <= degree; ++i) {
      for (int j = 0; i + j <= degree; ++j) visit(i, j, degree - i - j);
    }
  };
  table[0] = 1;
  for (int degree = 1; degree <= max_moment_degree; ++degree) {
    for_degree(degree, [&](int x, int y, int z) {
      const int axis = z > 0 ? 2 : y > 0 ? 1 : 0;
      for_degree(degree - 1, [&](int i, int j, int k) {
        const double lower =
            entry(degree - 1, monomial_changed(x, y, z, axis, -1), monomial(i, j, k));
        for (int d = 0; d < 3; ++d) {
          entry(degree, monomial(x, y, z), monomial_changed(i, j, k, d, 1)) +=
              steps[d][axis] * lower;
        }
      });
    });
  }
}

}  // namespace

PairLayout lay_out_pairs(const GridTaskList& list, const SphereLayout& spheres) {
  PairLayout layout = PairPlanner(list, spheres).plan();
  layout.axes_tables.resize(list.levels.size() * axes_table_size);
  for (std::size_t l = 0; l < list.levels.size(); ++l) {
    fill_axes_table(list.levels[l].steps, &layout.axes_tables[l * axes_table_size]);
  }
  return layout;
}

}  // namespace Sundog::Impl
