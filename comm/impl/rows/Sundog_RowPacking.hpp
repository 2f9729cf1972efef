#pragma once

#include <impl/exchange/Sundog_Packing.hpp>
#include <impl/field/Sundog_BoundFields.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>
#include <impl/rows/Sundog_RowChains.hpp>
#include <impl/rows/Sundog_RowLinks.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace Sundog::Impl {

template <class Exec>
class RowPacking final : public Packing<Exec> {
 public:
  explicit RowPacking(std::int64_t bytes_per_row) : bytes_per_row_(bytes_per_row) {}

  /// The links must fit the schedule's channels. It does not wait, and allocates only to grow.
  void assign(const Exec& exec, const Transit& transit, const RowLinks& links);

  const Program<Exec>& prepare(const Exec& exec, const Transit& transit,
                               const Request& request) override;
  void run(const Exec& exec, const Phase& phase) const override;
  void add_tables(FusedLaunch& launch) const override;

 private:
  /// One side of a pulse.
  struct Group {
    RowWork work;
    int first_entry = 0;
    std::vector<std::int64_t> rows_by_channel;
  };

  struct Loaded {
    Program<Exec> program;
    std::optional<std::uint64_t> key;  // that the parts are for
    MirroredTable<RowPart, Exec> parts{"Sundog::RowPacking::parts"};
    bool has_chains = false;
  };

  void add_group(const Transit& transit, int pulse, Side side, const RowLink*& next,
                 std::vector<RowSegment>& segments);
  void check(const Request& request, std::uint64_t key);
  void load(const Exec& exec, const Transit& transit, const Request& request, Loaded& loaded);
  void require_chains(const Exec& exec, const Schedule& schedule, bool is_whole);

  std::int64_t bytes_per_row_;
  RowLinks links_;
  std::vector<std::array<Group, 2>> groups_;
  int entry_count_ = 0;
  MirroredTable<RowSegment, Exec> segments_{"Sundog::RowPacking::segments"};
  RowChains<Exec> chains_;
  std::array<bool, 2> has_chains_ = {};  // of the stages, and of another pulse for them all

  TableCache<Loaded> programs_;
  OverlapCheck overlap_;
  BoundFields<Exec> fields_;
  RowTables tables_;
};

}  // namespace Sundog::Impl
