// The plain form of screening, on one thread and without Kokkos. GridScreen gives the same list.

#include <Sundog_GridSystem.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/screen/Sundog_ScreenTables.hpp>
#include <impl/tasks/Sundog_TaskFault.hpp>

#include <algorithm>
#include <cmath>

namespace Sundog {

ScreenedSystem screen(const GridSystem& system) {
  const Impl::CallName call("Sundog::screen");
  const Impl::ScreenTables tables(system);
  ScreenedSystem screened = {tables.list, {}};
  GridTaskList& list = screened.list;
  list.positions = system.positions;
  Impl::require_a_position_for_each_atom(list);

  const int atom_count = int(list.positions.size());
  std::vector<Impl::BinnedAtom> atoms(atom_count);
  std::vector<Impl::KeyedItem> by_bin;
  for (int atom = 0; atom < atom_count; ++atom) {
    const double* position = list.positions[atom].data();
    if (!tables.bins.place(position, atoms[atom])) Impl::fail_at_atom(atom, position);
    by_bin.push_back({tables.bins.key_of(atoms[atom].bin), 0, atom});
  }
  std::stable_sort(by_bin.begin(), by_bin.end(),
                   [](const auto& a, const auto& b) { return a.group < b.group; });
  const Impl::NeighbourSearch search{tables.bins, atoms, by_bin, atom_count};
  Impl::ProductScreen products = tables.products;
  products.atom_kinds = list.atom_kinds;
  products.kinds = tables.kinds;
  products.primitives = tables.primitives;

  std::int64_t matrix_size = 0;
  std::vector<Impl::AtomPair> pairs;
  for (int atom = 0; atom < atom_count; ++atom) {
    pairs.clear();
    for (int row = 0; row < tables.bins.rows(); ++row)
      search.for_row(atom, row, [&](const Impl::AtomPair& pair) { pairs.push_back(pair); });
    std::stable_sort(pairs.begin(), pairs.end(),
                     [](const auto& p, const auto& q) { return p.b < q.b; });
    for (const Impl::AtomPair& pair : pairs) {
      const std::array both = {pair.a, pair.b};
      const bool is_new = system.block_for_each_image || screened.block_atoms.empty() ||
                          screened.block_atoms.back() != both;
      const int block = int(list.block_offsets.size()) - (is_new ? 0 : 1);
      products.for_tasks(pair, block, [&](const GridTask& task) { list.tasks.push_back(task); });
      if (!is_new || list.tasks.empty() || list.tasks.back().block != block) continue;
      screened.block_atoms.push_back(both);
      list.block_offsets.push_back(matrix_size);
      matrix_size += products.block_size(pair);
    }
  }
  list.validate();
  return screened;
}

std::vector<std::array<int, 3>> ScreenedSystem::block_translations() const {
  std::vector<std::array<int, 3>> translations(block_atoms.size());
  for (auto task = list.tasks.rbegin(); task != list.tasks.rend(); ++task) {
    const GridLevel& level = list.levels[task->level];
    for (int d = 0; d < 3; ++d) {
      double steps = 0;
      for (int c = 0; c < 3; ++c) {
        steps +=
            (list.positions[task->atom_a][c] + task->rab[c] - list.positions[task->atom_b][c]) *
            level.inverse_steps[c][d];
      }
      translations[task->block][d] = int(std::lround(steps / level.global_points[d]));
    }
  }
  return translations;
}

}  // namespace Sundog
