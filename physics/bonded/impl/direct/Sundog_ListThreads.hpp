#pragma once

#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_HostShares.hpp>
#include <impl/lists/Sundog_ListKernel_cpu.hpp>

#include <algorithm>
#include <cstdint>

namespace Sundog::Impl {

/// Shares lists among the threads of a host instance, without atomics. The first thread adds to the
/// caller's outputs and each other to rows of its own, which are then added in the threads' order.
template <class Real, class Exec>
class ListThreads {
  using Rows = PrivateRows<Real>;
  static constexpr int energy_column = 3, virial_column = 4;

 public:
  void run(const Exec& exec, const DirectArguments<Real>& arguments, const KernelList* lists,
           std::size_t count, const ChunkFormula<Real>& formula) {
    std::int64_t work = 0;
    for (std::size_t l = 0; l < count; ++l)
      work += std::int64_t(lists[l].count) * lists[l].kind.atoms;
    if (work == 0) return;
    constexpr int least_work = 4096;  // of a thread: about 10 us
    const int threads = int(std::clamp<std::int64_t>(work / least_work, 1, exec.concurrency()));
    if (threads > 1) make_room(exec, arguments);
    for_shares("Sundog::DirectBondedPlan::lists", exec, threads, [&](Share share) {
      const auto run_all = [&](const DirectArguments<Real>& own, const Rows* rows) {
        for (std::size_t l = 0; l < count; ++l)
          evaluate_list_on_host(own, lists[l], share, formula, rows);
      };
      if (share.index == 0) return run_all(arguments, nullptr);
      const Rows rows = rows_of(share.index);
      std::fill_n(rows.is_in_use.data(), blocks_, false);
      run_all(with_outputs_in(rows, arguments), &rows);
    });
    if (threads == 1) return;
    for_shares("Sundog::DirectBondedPlan::sum_threads", exec, threads, [&](Share share) {
      for (int thread = 1; thread < threads; ++thread)
        add_to_caller(rows_of(thread), arguments, share);
    });
  }

 private:
  void make_room(const Exec& exec, const DirectArguments<Real>& arguments) {
    const bool has_more = arguments.atom_energies || arguments.atom_virials;
    width_ = has_more ? virial_column + virial_sums : 3;
    blocks_ = int(divide_up<std::int64_t>(arguments.owned_atoms, Rows::block_rows));
    values_.resize_with_room(exec, values_of_one() * (exec.concurrency() - 1));
    is_in_use_.resize_with_room(exec, flags_of_one() * (exec.concurrency() - 1));
  }

  std::int64_t values_of_one() const { return std::int64_t(blocks_) * Rows::block_rows * width_; }
  std::int64_t flags_of_one() const { return round_up(blocks_, 128); }  // whole cache lines

  Rows rows_of(int thread) const {
    return {Span<Real>(values_).subspan((thread - 1) * values_of_one(), values_of_one()),
            Span<bool>(is_in_use_).subspan((thread - 1) * flags_of_one(), blocks_), width_};
  }

  static DirectArguments<Real> with_outputs_in(const Rows& rows, DirectArguments<Real> arguments) {
    const auto move = [&](RealTable& table, int first, int columns) {
      if (!table) return;
      const std::int64_t extents[] = {arguments.owned_atoms, columns};
      const std::int64_t strides[] = {rows.width, 1};
      const Strided<Real, 2> own(rows.values.data() + first, extents, strides);
      if constexpr (sizeof(Real) == 4) {
        table = {own, {}};
      } else {
        table = {{}, own};
      }
    };
    move(arguments.call.forces, 0, 3);
    move(arguments.atom_energies, energy_column, 1);
    move(arguments.atom_virials, virial_column, virial_sums);
    return arguments;
  }

  void add_to_caller(const Rows rows, const DirectArguments<Real>& arguments, Share share) const {
    for (int block = share.begin_of(blocks_); block < share.end_of(blocks_); ++block) {
      if (!rows.is_in_use[block]) continue;
      const std::int64_t begin = std::int64_t(block) * Rows::block_rows;
      const auto end = std::min<std::int64_t>(begin + Rows::block_rows, arguments.owned_atoms);
      const auto add = [&](const RealTable& table, int first, int columns) {
        const auto add_to = [&](const auto to) {
          for (std::int64_t row = begin; row < end; ++row) {
            for (int c = 0; c < columns; ++c)
              to(row, c) +=
                  std::decay_t<decltype(to(0, 0))>(rows.values[row * rows.width + first + c]);
          }
        };
        if (table) table.floats ? add_to(table.floats) : add_to(table.doubles);
      };
      add(arguments.call.forces, 0, 3);
      add(arguments.atom_energies, energy_column, 1);
      add(arguments.atom_virials, virial_column, virial_sums);
    }
  }

  int width_ = 0, blocks_ = 0;
  Buffer<Real, Exec> values_{"Sundog::DirectBondedPlan::private_rows"};
  Buffer<bool, Exec> is_in_use_{"Sundog::DirectBondedPlan::blocks_in_use"};
};

}  // namespace Sundog::Impl
