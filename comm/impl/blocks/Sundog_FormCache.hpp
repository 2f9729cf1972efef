#pragma once

#include <impl/blocks/Sundog_GhostForms.hpp>
#include <impl/blocks/Sundog_Neighbourhoods.hpp>

#include <array>
#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

namespace Sundog::Impl {

struct FormRange {
  int first = 0, end = 0;
};

/// Finds the forms that a block takes from each of its neighbours, once for all that are alike.
class FormCache {
 public:
  FormCache(const Neighbourhoods& blocks, const BlockPulses& pulses, int rank)
      : blocks_(blocks), pulses_(pulses), rank_(rank) {}

  /// Sets the ranges of the block's contacts. Throws if neighbours overlap, or do not match it.
  void find(int block, std::vector<FormRange>& by_contact);

  const std::vector<GhostForm>& forms() const { return forms_; }

 private:
  /// A block in the neighbourhood of another, or that one itself.
  struct Holder {
    const Contact* contact;
    Placement placement;
    IndexBox cells;
    std::uint64_t hash;
    std::array<std::int64_t, 6> precedence;  // the least is the owner
  };

  template <class Make>
  FormRange cached(std::uint64_t key, const Contact& contact, const Make& make);
  FormRange of_aligned(const Contact& contact);
  FormRange of_placed(const Holder& holder, const BlockKind& own);
  void list_holders(int block);
  void require_disjoint() const;

  const Neighbourhoods& blocks_;
  const BlockPulses& pulses_;
  int rank_;
  std::vector<GhostForm> forms_;
  std::unordered_map<std::uint64_t, FormRange> ranges_;
  std::array<std::pair<std::uint64_t, FormRange>, 27> latest_ = {};  // by direction
  std::unordered_set<std::uint64_t> disjoint_;                       // neighbourhoods
  std::vector<Holder> holders_;                                      // the block itself is the last
};

}  // namespace Sundog::Impl
