#pragma once

// The CPU kernel of the direct path takes a list in chunks that fit the first cache. It gathers a
// chunk's atoms into columns, lets a formula fill the columns of forces, and adds those to the
// caller's. Only the formula depends on the potential, so it may be the application's.

#include <Sundog_Vec.hpp>
#include <impl/base/Sundog_Share.hpp>
#include <impl/lists/Sundog_DirectArguments.hpp>

#include <algorithm>

namespace Sundog::Impl {

/// Beyond `count`, the last interaction is repeated to fill a vector.
template <class Real>
struct alignas(64) ListChunk {
  static constexpr int capacity = 64, most_atoms = 8;

  template <class T>
  using Columns = T[capacity];

  Columns<Real> r[most_atoms][3];  // as seen from the second atom, whose own are of no use
  Columns<Real> f[most_atoms][3];
  Columns<Real> sums[list_sums];  // if the call needs more than forces
  Columns<int> rows[most_atoms], types;
  int count;
  int first;           // in the list
  std::uint64_t kept;  // of the interactions from there on
};

/// Whether its rows are triples without gaps.
template <class Scalar>
bool is_dense(const Strided<Scalar, 2>& table) {
  return table.stride(0) == 3 && table.stride(1) == 1;
}

template <class Real>
struct ChunkFormula {
  /// Sets the forces and the sums of a chunk.
  void (*evaluate)(const DirectArguments<Real>&, const KernelList&, ListChunk<Real>&,
                   const void* context);
  const void* context = nullptr;

  /// If not null, it takes the place of all three steps, up to `end` or the first interaction
  /// with a ghost or an index out of range. It returns where it has stopped.
  int (*add_one_by_one)(const DirectArguments<Real>&, const KernelList&, int first, int end,
                        double (&sums)[list_sums], const void* context) = nullptr;
};

/// Of any built-in potential.
template <class Real>
void evaluate_built_in(const DirectArguments<Real>& arguments, const KernelList& list,
                       ListChunk<Real>& chunk, const void* context);

/// A thread's own rows to add to. A block of them is cleared when it is first used, so a call's
/// cost does not grow with the rows that the thread leaves alone.
template <class Real>
struct PrivateRows {
  static constexpr int block_rows = 64;

  Span<Real> values;
  Span<bool> is_in_use;  // of each block
  int width;

  void open(int row) const {
    const int block = row / block_rows;
    if (is_in_use[block]) return;
    is_in_use[block] = true;
    const int size = block_rows * width;
    std::fill_n(values.subspan(std::int64_t(block) * size, size).data(), size, Real(0));
  }
};

/// A share of a list, on the calling thread. No other may add to its outputs. If those are
/// PrivateRows, it must be given them.
template <class Real>
void evaluate_list_on_host(const DirectArguments<Real>& arguments, const KernelList& list,
                           Share share, const ChunkFormula<Real>& formula,
                           const PrivateRows<Real>* private_rows);

}  // namespace Sundog::Impl
