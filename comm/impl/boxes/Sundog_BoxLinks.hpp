#pragma once

// Links between boxes. A link names two fields and a form, which has all the geometry. Blocks of
// one shape share their forms, and so the chunks that are made from those.

#include <impl/exchange/Sundog_MatchedLinks.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace Sundog::Impl {

/// How the values of a link come from those of its owner, if the two are on different levels.
struct LevelChange {
  enum Kind { none, restriction, prolongation };

  Kind kind = none;
  std::array<int, 3> dimensions = {};  // of the owner's x, y and z, or negative
  std::array<int, 3> children = {};    // the fine values for each coarse one
  std::array<int, 3> first_child = {};
};

struct BoxForm {
  int pulse = 0;
  int owner_number = 0;  // of its field, as `only_fields` counts

  /// The values as they travel, with the dimensions of the owner's field.
  FieldShape packed;

  /// Where the first of them lies at each end.
  FieldIndices owner_begin = {}, ghost_begin = {};

  /// For each of those dimensions, that of the ghosts, and whether it runs the other way.
  std::array<std::int8_t, max_field_rank> ghost_dimensions = {0, 1, 2, 3, 4, 5, 6, 7};
  std::array<bool, max_field_rank> is_mirrored = {};
  bool is_negated = false;
  LevelChange levels;

  FieldRegion owner_region(int field) const;
  FieldRegion ghost_region(int field) const;
};

struct BoxLink {
  static constexpr int remote = -1;

  int form;
  int owner_field, ghost_field;  // or `remote`
  int peer;
};

struct BoxLinks {
  FieldShapes fields;
  std::vector<int> numbers;  // of the fields, as `only_fields` counts
  std::vector<BoxForm> forms;

  /// By pulse and side. Their order is that of the sums, and of the boxes in a message.
  std::vector<std::array<std::vector<BoxLink>, 2>> pulses;
  std::vector<int> stage_starts;

  std::size_t labelled = 0;  // how many fields, from the first, have the same order on all ranks
  bool has_levels = false;   // on any rank

  void add(const BoxLink& link) {
    pulses[forms[link.form].pulse][link.owner_field == BoxLink::remote ? ghost_side : owner_side]
        .push_back(link);
  }

  Schedule schedule() const;
};

BoxLinks box_links_of(const Links& links, const MatchedLinks& matched);

}  // namespace Sundog::Impl
