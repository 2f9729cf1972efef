#include <Sundog_GridScreen.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/kokkos/Sundog_Scan.hpp>
#include <impl/screen/Sundog_ScreenKernels.hpp>
#include <impl/tasks/Sundog_KeySort.hpp>
#include <impl/tasks/Sundog_ListTables.hpp>

#include <climits>

namespace Sundog {
namespace Impl {

template <class Exec>
class ScreenEngine {
 public:
  void rebuild(const Exec& exec, const GridSystem& system, const Field& given) {
    clear();
    tables = ScreenTables(system);
    atom_kinds_.assign(exec, tables.list.atom_kinds);
    kinds_.assign(exec, tables.kinds);
    primitives_.assign(exec, tables.primitives);
    tables.products.atom_kinds = atom_kinds_;
    tables.products.kinds = kinds_;
    tables.products.primitives = primitives_;
    if (given) return update(exec, given);
    SUNDOG_IMPL_REQUIRE(int(system.positions.size()) == atom_count(), "the system has ",
                        system.positions.size(), " positions, but ", atom_count(), " atom kinds");
    positions.assign(exec, system.positions);
    find_tasks(exec, as_rows(positions.data(), atom_count()));
  }

  void update(const Exec& exec, const Field& given) {
    clear();
    SUNDOG_IMPL_REQUIRE(is_table_of<double>(given, atom_count(), 3), named(given, "positions"),
                        " is ", describe(given.impl_shape()), ", but must be at least ",
                        atom_count(), " x 3 of double");
    require_access<Exec>(given, Access::read, "positions");
    positions.resize(exec, atom_count());
    find_tasks(exec, strided_of<const double, 2>(given));
  }

  int atom_count() const { return int(tables.list.atom_kinds.size()); }

  ScreenTables tables;
  std::int64_t task_count = 0, block_count = 0, matrix_size = 0;
  Buffer<Vector3, Exec> positions{"Sundog::GridScreen::positions"};
  Buffer<GridTask, Exec> tasks{"Sundog::GridScreen::tasks"};
  Buffer<std::int64_t, Exec> block_offsets{"Sundog::GridScreen::block_offsets"};
  Buffer<int, Exec> block_atoms{"Sundog::GridScreen::block_atoms"};
  Buffer<int, Exec> block_translations{"Sundog::GridScreen::block_translations"};

 private:
  void clear() { task_count = block_count = matrix_size = 0; }

  static int checked(std::int64_t count, const char* what) {
    SUNDOG_IMPL_REQUIRE(count <= GridTaskList::max_tasks, "the system has ", count, what,
                        "; the limit is ", GridTaskList::max_tasks);
    return int(count);
  }

  NeighbourSearch bin_atoms(const Exec& exec, const Strided<const double, 2>& given) {
    const int count = atom_count();
    binned_.resize(exec, count);
    const Span<double> copy(reinterpret_cast<double*>(positions.data()), 3 * std::int64_t(count));
    int first_bad = count;
    Kokkos::parallel_reduce(
        "Sundog::GridScreen::bin", lightweight(Kokkos::RangePolicy<Exec>(exec, 0, count)),
        BinKernel{tables.bins, given, copy, binned_, sort_.restart(exec, count)},
        Kokkos::Min<int, Kokkos::HostSpace>(first_bad));
    fence(exec, "Sundog::GridScreen (the host learns of a bad position)");
    if (first_bad < count) fail_at_atom(first_bad, positions.to_host(exec)[first_bad].data());
    return {tables.bins, binned_, sort_.sort(exec), count};
  }

  int find_pairs(const Exec& exec, const NeighbourSearch& search) {
    const char* label = "Sundog::GridScreen::pairs";
    const int rows = checked(std::int64_t(atom_count()) * tables.bins.rows(), " rows of bins");
    counts_.resize(exec, rows);
    for_range(label, exec, rows, NeighbourKernel{search, counts_, {}, {}});
    const int count = checked(find_offsets(label, exec, rows, CountOf{counts_, INT_MAX}, offsets_),
                              " pairs of atoms");
    pairs_.resize_with_room(exec, count);
    for_range(label, exec, rows, NeighbourKernel{search, counts_, offsets_, pairs_});
    return count;
  }

  void find_tasks(const Exec& exec, const Strided<const double, 2>& given) {
    const char* label = "Sundog::GridScreen::tasks";
    if (atom_count() == 0) return;
    const int candidates = find_pairs(exec, bin_atoms(exec, given));
    counts_.resize_with_room(exec, candidates);
    for_range(label, exec, candidates, TaskKernel{tables.products, pairs_, counts_});
    const int pairs = int(find_offsets(label, exec, candidates, CountOf{counts_, 1}, offsets_));
    for_range(label, exec, candidates, PairKeyKernel{pairs_, offsets_, sort_.restart(exec, pairs)});
    const Span<const KeyedItem> sorted = sort_.sort(exec);
    const int total = checked(
        find_offsets(label, exec, pairs, TasksOfSortedPair{sorted, counts_}, offsets_), " tasks");

    const int blocks =
        find_runs(label, exec, pairs, StartsBlock{sorted, tables.has_block_for_each_image},
                  block_starts_, block_of_pair_);
    const BlockSize sizes{tables.products, pairs_, sorted, block_starts_};
    const std::int64_t size = find_offsets(label, exec, blocks, sizes, block_offsets);
    block_atoms.resize_with_room(exec, 2 * std::size_t(blocks));
    block_translations.resize_with_room(exec, 3 * std::size_t(blocks));
    for_range(label, exec, blocks, BlockKernel{sizes, block_atoms, block_translations});
    tasks.resize(exec, total);
    for_range(
        label, exec, pairs,
        TaskKernel{tables.products, pairs_, counts_, sorted, block_of_pair_, offsets_, tasks});
    task_count = total;
    block_count = blocks;
    matrix_size = size;
  }

  KeySort<Exec> sort_;
  Buffer<int, Exec> atom_kinds_{"Sundog::GridScreen::atom_kinds"};
  Buffer<ScreenKind, Exec> kinds_{"Sundog::GridScreen::kinds"};
  Buffer<PrimitiveBound, Exec> primitives_{"Sundog::GridScreen::primitives"};
  Buffer<BinnedAtom, Exec> binned_{"Sundog::GridScreen::binned_atoms"};
  Buffer<AtomPair, Exec> pairs_{"Sundog::GridScreen::pairs"};
  Buffer<int, Exec> counts_{"Sundog::GridScreen::counts"};
  Buffer<std::int64_t, Exec> offsets_{"Sundog::GridScreen::offsets"};
  Buffer<int, Exec> block_starts_{"Sundog::GridScreen::block_starts"};
  Buffer<int, Exec> block_of_pair_{"Sundog::GridScreen::block_of_pair"};
};

}  // namespace Impl

template <class Exec>
GridScreen<Exec>::GridScreen(const Exec& exec, const GridSystem& system, const Field& positions)
    : engine_("Sundog::GridScreen", new Impl::ScreenEngine<Exec>) {
  const Impl::CallName call(engine_.plan());
  rebuild(exec, system, positions);
}

template <class Exec>
void GridScreen<Exec>::rebuild(const Exec& exec, const GridSystem& system, const Field& positions) {
  const Impl::PublicCall call("Sundog::GridScreen::rebuild");
  engine_->rebuild(exec, system, positions);
}

template <class Exec>
void GridScreen<Exec>::update(const Exec& exec, const Field& positions) {
  const Impl::PublicCall call("Sundog::GridScreen::update");
  engine_->update(exec, positions);
}

template <class Exec>
const GridTaskList& GridScreen<Exec>::list() const {
  return engine_->tables.list;
}

template <class Exec>
GridListViews GridScreen<Exec>::views() const {
  const auto* positions = reinterpret_cast<const double*>(engine_->positions.data());
  return {tasks(), block_offsets(), Array<const double* [3]>(positions, engine_->positions.size())};
}

template <class Exec>
auto GridScreen<Exec>::tasks() const -> Array<const GridTask*> {
  return Array<const GridTask*>(engine_->tasks.data(), engine_->task_count);
}

template <class Exec>
auto GridScreen<Exec>::block_offsets() const -> Array<const std::int64_t*> {
  return Array<const std::int64_t*>(engine_->block_offsets.data(), engine_->block_count);
}

template <class Exec>
auto GridScreen<Exec>::block_atoms() const -> Array<const int* [2]> {
  return Array<const int* [2]>(engine_->block_atoms.data(), engine_->block_count);
}

template <class Exec>
auto GridScreen<Exec>::block_translations() const -> Array<const int* [3]> {
  return Array<const int* [3]>(engine_->block_translations.data(), engine_->block_count);
}

template <class Exec>
std::int64_t GridScreen<Exec>::matrix_size() const {
  return engine_->matrix_size;
}

SUNDOG_IMPL_INSTANTIATE(GridScreen)

}  // namespace Sundog
