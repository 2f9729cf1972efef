#pragma once

// The steps of GridScreen. Those whose output varies in length run twice, to count and to write,
// through the same code, so that both passes round alike.

#include <impl/screen/Sundog_ScreenTables.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// Reduces to the first atom that has no place.
struct BinKernel {
  AtomBins bins;
  Strided<const double, 2> given;
  Span<double> positions;
  Span<BinnedAtom> atoms;
  Span<KeyedItem> keys;

  KOKKOS_FUNCTION void operator()(int atom, int& first_bad) const {
    double* x = &positions[3 * std::int64_t(atom)];
    for (int c = 0; c < 3; ++c) x[c] = given(atom, c);
    if (!bins.place(x, atoms[atom])) first_bad = smaller(first_bad, atom);
    keys[atom] = {bins.key_of(atoms[atom].bin), 0, atom};
  }
};

/// A thread for each atom and row of bins.
struct NeighbourKernel {
  NeighbourSearch search;
  Span<int> counts;
  Span<const std::int64_t> offsets;  // none while counting
  Span<AtomPair> pairs;

  KOKKOS_FUNCTION void operator()(std::int64_t index) const {
    const int rows = search.bins.rows();
    int count = 0;
    search.for_row(int(index / rows), int(index % rows), [&](const AtomPair& pair) {
      if (offsets) pairs[offsets[index] + count] = pair;
      ++count;
    });
    counts[index] = count;
  }
};

struct CountOf {
  Span<const int> counts;
  int most;

  KOKKOS_FUNCTION int operator()(int i) const { return smaller(counts[i], most); }
};

/// Keys the pairs that have tasks by their two atoms.
struct PairKeyKernel {
  Span<const AtomPair> pairs;
  Span<const std::int64_t> offsets;
  Span<KeyedItem> keys;

  KOKKOS_FUNCTION void operator()(std::int64_t p) const {
    if (offsets[p] < offsets[p + 1])
      keys[offsets[p]] = {std::uint64_t(pairs[p].a), std::uint32_t(pairs[p].b), int(p)};
  }
};

struct TasksOfSortedPair {
  Span<const KeyedItem> sorted;
  Span<const int> counts;

  KOKKOS_FUNCTION int operator()(int i) const { return counts[sorted[i].item]; }
};

struct StartsBlock {
  Span<const KeyedItem> sorted;
  bool for_each_image;

  KOKKOS_FUNCTION bool operator()(int i) const {
    return for_each_image || sorted[i].group != sorted[i - 1].group ||
           sorted[i].place != sorted[i - 1].place;
  }
};

struct BlockSize {
  ProductScreen products;
  Span<const AtomPair> pairs;
  Span<const KeyedItem> sorted;
  Span<const int> block_starts;

  KOKKOS_FUNCTION std::int64_t operator()(int block) const {
    return products.block_size(pairs[sorted[block_starts[block]].item]);
  }
};

struct BlockKernel {
  BlockSize blocks;
  Span<int> atoms, translations;

  KOKKOS_FUNCTION void operator()(std::int64_t block) const {
    const AtomPair& pair = blocks.pairs[blocks.sorted[blocks.block_starts[block]].item];
    atoms[2 * block] = pair.a;
    atoms[2 * block + 1] = pair.b;
    for (int d = 0; d < 3; ++d) translations[3 * block + d] = pair.translation[d];
  }
};

/// A thread for each pair: of all while counting, and then of the sorted ones.
struct TaskKernel {
  ProductScreen products;
  Span<const AtomPair> pairs;
  Span<int> counts;
  Span<const KeyedItem> sorted = {};
  Span<const int> block_of_pair = {};
  Span<const std::int64_t> offsets = {};
  Span<GridTask> tasks = {};

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::int64_t p = tasks ? sorted[i].item : i;
    const AtomPair pair = pairs[p];
    int count = 0;
    products.for_tasks(pair, tasks ? block_of_pair[i] : 0, [&](const GridTask& task) {
      if (tasks) tasks[offsets[i] + count] = task;
      ++count;
    });
    counts[p] = count;
  }
};

}  // namespace Sundog::Impl
