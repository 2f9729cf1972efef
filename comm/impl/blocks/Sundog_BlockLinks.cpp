#include <impl/blocks/Sundog_BlockLinks.hpp>
#include <impl/blocks/Sundog_FormCache.hpp>
#include <impl/exchange/Sundog_LinkChecks.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <optional>

namespace Sundog::Impl {
namespace {

/// Collective. A pulse moves as many layers as the narrowest block of any rank owns.
BlockPulses pulses_for(const Communicator& comm, const Neighbourhoods& blocks,
                       BlockRouting routing) {
  enum {
    widest_ghosts = 0,
    minus_narrowest = 3,
    most_routing = 6,
    minus_least_routing,
    has_levels,
    is_staggered
  };
  constexpr std::int64_t least = -std::numeric_limits<int>::max();
  std::array<std::int64_t, 10> all = {
      0, 0, 0, least, least, least, int(routing), -int(routing), blocks.has_levels() ? 1 : 0};
  for (int kind = 0; kind < blocks.kinds().count(); ++kind) {
    if (blocks.kinds()[kind].is_staggered) all[is_staggered] = 1;
    for (const FieldOutline& field : blocks.kinds()[kind].fields) {
      for (int axis = 0; axis < 3; ++axis) {
        const auto [begin, end, lower, upper] = field.along[axis];
        if (!field.has(axis) || lower + upper == 0) continue;
        all[widest_ghosts + axis] =
            std::max<std::int64_t>(all[widest_ghosts + axis], std::max(lower, upper));
        all[minus_narrowest + axis] = std::max(all[minus_narrowest + axis], begin - end);
      }
    }
  }
  all = comm.largest<10>(all);
  SUNDOG_IMPL_REQUIRE(all[most_routing] == -all[minus_least_routing],
                      "the ranks ask for different routings");

  BlockPulses pulses = {{}, int(all[is_staggered]), all[has_levels] != 0, {0}};
  if (routing == BlockRouting::direct) {
    pulses.of_ghosts.emplace_back();
    pulses.stage_starts.push_back(pulses.first + 1);
    if (pulses.has_levels) pulses.stage_starts.push_back(pulses.first + 2);
    return pulses;
  }
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t ghosts = all[widest_ghosts + axis];
    const std::int64_t layers = -all[minus_narrowest + axis];
    SUNDOG_IMPL_REQUIRE(ghosts <= layers * (max_pulses / 3), ghosts,
                        " ghost layers span more than ", max_pulses / 3, " blocks of ", layers,
                        " cells");
    for (std::int64_t depth = 0; depth < ghosts; depth += layers)
      pulses.of_ghosts.push_back({axis, depth, layers});
    pulses.stage_starts.push_back(int(pulses.of_ghosts.size()));
  }
  return pulses;
}

bool overlap(const FieldRegion& a, const FieldRegion& b, int rank) {
  for (int d = 0; d < rank; ++d) {
    if (a.begin[d] >= b.begin[d] + b.extents[d] || b.begin[d] >= a.begin[d] + a.extents[d])
      return false;
  }
  return a.field == b.field;
}

/// Each block finds what it takes from its neighbours, and their ranks are told. A message then
/// holds its boxes in the order of the sender's blocks and of their neighbours, which both ends
/// know.
class LinkBuilder {
 public:
  LinkBuilder(const Neighbourhoods& blocks, const BlockPulses& pulses, int rank, BoxLinks& links)
      : blocks_(blocks),
        rank_(rank),
        has_shared_(pulses.first > 0),
        links_(links),
        taken_(blocks.contacts().size()),
        cache_(blocks, pulses, rank) {}

  /// What this rank tells each peer: some forms, and the range of those for each contact.
  std::map<int, std::vector<BoxForm>> forms_for_peers;
  std::map<int, std::vector<FormRange>> ranges_for_peers;

  void add_fields(const std::vector<Block>& blocks) {
    links_.fields.reserve(blocks.size());
    for (const Block& block : blocks) {
      first_fields_.push_back(int(links_.fields.size()));
      for (const BlockField& field : block.fields) {
        links_.numbers.push_back(int(links_.fields.size()) - first_fields_.back());
        links_.fields.push_back(field.impl_shape);
      }
    }
    links_.labelled = blocks.empty() ? 0 : blocks.front().fields.size();
  }

  void add_ghosts() {
    for (int block = 0; block < blocks_.block_count(); ++block) cache_.find(block, taken_);
    for (const GhostForm& each : cache_.forms()) links_.forms.push_back(each.form);
    for (const auto& [peer, contacts] : blocks_.in_order_of_peers()) {
      std::vector<BoxForm>& forms = forms_for_peers[peer];
      std::vector<FormRange>& ranges = ranges_for_peers[peer];
      std::unordered_map<int, int> told;
      for (const int c : contacts) {
        const auto [first, end] = taken_[c];
        const auto [start, is_new] =
            first < end ? told.try_emplace(first, int(forms.size())) : std::pair(told.end(), false);
        if (is_new)
          forms.insert(forms.end(), links_.forms.begin() + first, links_.forms.begin() + end);
        ranges.push_back(first < end ? FormRange{start->second, start->second + end - first}
                                     : FormRange());
        for (int f = first; f < end; ++f) links_.add({f, BoxLink::remote, ghost_field(c, f), peer});
      }
    }
  }

  void add_owners(const std::map<int, std::vector<BoxForm>>& forms,
                  const std::map<int, std::vector<FormRange>>& ranges) {
    struct Wishes {
      const FormRange* next;
      int first_form;
    };
    std::map<int, Wishes> wishes;
    for (const auto& [peer, of_peer] : ranges) {
      wishes[peer] = {of_peer.data(), int(links_.forms.size())};
      if (const auto own = forms.find(peer); own != forms.end())
        links_.forms.insert(links_.forms.end(), own->second.begin(), own->second.end());
    }
    if (links_.pulses.size() == 1) links_.pulses[0][owner_side].reserve(taken_.size());
    for (const Contact& contact : blocks_.contacts()) {
      const bool is_local = contact.rank == rank_;
      Wishes* const peer = is_local ? nullptr : &wishes.at(contact.rank);
      const auto [first, end] = is_local ? taken_[contact.counterpart] : *peer->next++;
      for (int each = first; each < end; ++each) {
        const int f = each + (is_local ? 0 : peer->first_form);
        if (has_shared_ && links_.forms[f].pulse == 0) require_owner(contact, links_.forms[f]);
        links_.add({f, first_fields_[contact.block] + links_.forms[f].owner_number,
                    is_local ? ghost_field(contact.counterpart, f) : BoxLink::remote,
                    is_local ? no_peer : contact.rank});
      }
    }
  }

 private:
  int ghost_field(int contact, int form) const {
    return first_fields_[blocks_.contacts()[contact].block] + cache_.forms()[form].ghost_number;
  }

  /// A neighbour that does not know the owner of a shared value asks another block for it.
  void require_owner(const Contact& contact, const BoxForm& asked) const {
    const FieldRegion region = asked.owner_region(asked.owner_number);
    for (int c = blocks_.first_contact(contact.block); c < blocks_.end_contact(contact.block);
         ++c) {
      for (int f = taken_[c].first; f < taken_[c].end; ++f) {
        const auto& [form, number] = cache_.forms()[f];
        if (form.pulse != 0 || number != region.field) continue;
        SUNDOG_IMPL_REQUIRE(!overlap(region, form.ghost_region(number), asked.packed.rank),
                            "block ", contact.id, " shares values of field ", number,
                            " with block ", blocks_.contacts()[c].id,
                            ", which owns them, but does not name it; a "
                            "staggered field needs the neighbours at edges and corners too");
      }
    }
  }

  const Neighbourhoods& blocks_;
  int rank_;
  bool has_shared_;
  BoxLinks& links_;
  std::vector<int> first_fields_;
  std::vector<FormRange> taken_;  // by contact
  FormCache cache_;
};

}  // namespace

BoxLinks links_of_blocks(const Communicator& comm, const std::vector<Block>& blocks,
                         BlockRouting routing) {
  std::optional<Neighbourhoods> neighbourhoods;
  comm.together([&] { neighbourhoods.emplace(blocks, routing, comm.rank(), comm.size()); });
  const BlockPulses pulses = pulses_for(comm, *neighbourhoods, routing);
  neighbourhoods->match(comm);

  BoxLinks links;
  links.stage_starts = pulses.stage_starts;
  links.pulses.resize(pulses.stage_starts.back());
  links.has_levels = pulses.has_levels;
  LinkBuilder builder(*neighbourhoods, pulses, comm.rank(), links);
  comm.together([&] {
    builder.add_fields(blocks);
    builder.add_ghosts();
  });
  const auto forms = comm.deliver(builder.forms_for_peers);
  const auto ranges = comm.deliver(builder.ranges_for_peers);
  comm.together([&] { builder.add_owners(forms, ranges); });
  return links;
}

}  // namespace Sundog::Impl
