#pragma once

#include <impl/boxes/Sundog_BoxLinks.hpp>
#include <impl/boxes/Sundog_LevelKernel.hpp>
#include <impl/exchange/Sundog_Packing.hpp>
#include <impl/field/Sundog_BoundFields.hpp>
#include <impl/pack/Sundog_ChunkTable.hpp>

namespace Sundog::Impl {

template <class Exec>
class BoxPacking final : public Packing<Exec> {
 public:
  LevelLauncher<Exec> restriction, prolongation;

  BoxPacking();

  void assign(const Exec& exec, BoxLinks links);

  const Program<Exec>& prepare(const Exec& exec, const Transit& transit,
                               const Request& request) override;
  void run(const Exec& exec, const Phase& phase) const override;
  void add_tables(FusedLaunch& launch) const override;
  void transfer_between_levels(const Exec& exec, const Phase& phase) const override;

 private:
  struct Loaded {
    Program<Exec> program;
    ChunkTable<Exec> chunks;
    MirroredTable<LevelTransfer, Exec> transfers{"Sundog::BoxPacking::transfers"};
  };

  void load(const Exec& exec, const Transit& transit, const Request& request, Loaded& loaded) const;

  BoxLinks links_;
  Buffer<char, Exec> transferred_{"Sundog::BoxPacking::transferred"};
  TableCache<Loaded> programs_;
  OverlapCheck overlap_;
  BoundFields<Exec> fields_;
  const Loaded* loaded_ = nullptr;
};

}  // namespace Sundog::Impl
