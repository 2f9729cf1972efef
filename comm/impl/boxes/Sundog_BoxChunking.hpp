#pragma once

#include <impl/boxes/Sundog_BoxLinks.hpp>
#include <impl/boxes/Sundog_LevelKernel.hpp>
#include <impl/exchange/Sundog_Packing.hpp>

#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// The planned fields that a call takes.
struct CallFields {
  static constexpr int left_out = -1;

  std::vector<int> places;    // of each planned field among the call's
  std::vector<bool> numbers;  // whether each is taken
  FieldShapes planned;        // of the call's

  /// Throws unless the numbers rise.
  CallFields(const BoxLinks& links, const std::vector<int>& only_fields);

  bool takes(int number) const {
    return numbers.empty() || (number < int(numbers.size()) && numbers[number]);
  }
};

/// Turns the links of a plan into the chunks of one kind of call, phase by phase.
class BoxChunking {
 public:
  /// `workers` is how many threads or teams a launch should keep busy.
  BoxChunking(const BoxLinks& links, const Transit& transit, const Request& request,
              const CallFields& taken, int workers, Chunks& chunks,
              std::vector<LevelTransfer>& transfers);

  /// Returns the bytes in each channel.
  const std::vector<std::int64_t>& describe(Phase& phase, int pulse, Side side);

 private:
  /// One end of a link. Ends of one form and layout differ only in their arrays and offsets.
  struct End {
    static constexpr int packed = -1;

    int array, layout;
    std::int64_t offset;
  };

  struct PlacedLink {
    int form;
    End owner, ghost;
  };

  /// The chunks that a form has last given, from arrays and offsets of zero.
  struct Stamp {
    int phase = -1, owner_layout = 0, ghost_layout = 0, first = 0, end = 0;
  };

  void place_in_messages(const Phase& phase, const Channels& channels);
  void sort_by_owner();
  void list_transfers();
  template <class Visit>
  void for_links(const Visit& visit) const;
  End end_in(int field, const BoxForm& form) const;
  void add_transfers(const BoxForm& form, const End& field, std::int64_t packed_offset);

  BoxPlace place_of(const BoxForm& form, const End& end, Side side) const;
  BoxCopy copy_of(const PlacedLink& link, bool adds) const;
  void stamp(const PlacedLink& link, bool adds);
  ChunkRange copies(bool packs);
  bool suit_series() const;
  ChunkRange series();
  ChunkRange sums(int pulse);

  const BoxLinks& links_;
  const Transit& transit_;
  Flow flow_;
  const CallFields& taken_;
  int workers_;
  Chunks& chunks_;
  std::vector<LevelTransfer>& transfers_;

  std::vector<FieldShape> layouts_;
  std::vector<int> layout_of_;  // each of the call's fields
  int phase_number_ = 0;
  const std::vector<BoxLink>* of_phase_ = nullptr;
  std::vector<int> order_;                     // unless they are in it already
  std::vector<std::int64_t> message_offsets_;  // of each, if any is in a message
  std::vector<std::int64_t> bytes_;
  std::vector<Stamp> stamps_;  // two for each form: within the rank, and not
  std::vector<CopyChunk> stamped_;
};

/// What the links read and write, by the places of the call's fields.
std::vector<UsedRegion> used_regions(const BoxLinks& links, const CallFields& taken, Flow flow);

}  // namespace Sundog::Impl
