#include <impl/blocks/Sundog_Neighbourhoods.hpp>
#include <impl/field/Sundog_BlockRegions.hpp>

#include <limits>
#include <set>

namespace Sundog::Impl {
namespace {

/// One field of a kind, on its way to another rank.
struct KindField {
  int kind;
  std::uint64_t hash;
  FieldOutline outline;
};

/// The axis of a face, or -1 for an edge or a corner.
int face_axis(const Direction& d) {
  if (std::abs(d[0]) + std::abs(d[1]) + std::abs(d[2]) != 1) return -1;
  return d[0] != 0 ? 0 : d[1] != 0 ? 1 : 2;
}

}  // namespace

Neighbourhoods::Neighbourhoods(const std::vector<Block>& blocks, BlockRouting routing, int rank,
                               int rank_count)
    : blocks_(blocks), routing_(routing), rank_(rank) {
  std::size_t count = 0;
  for (const Block& block : blocks) count += block.neighbours.size() + block.fields.size();
  SUNDOG_IMPL_REQUIRE(count + blocks.size() <= std::numeric_limits<int>::max(),
                      "a rank has 2^31 or more blocks, fields and neighbours");
  contacts_.reserve(count);
  own_.reserve(blocks.size());
  by_id_.reserve(blocks.size());
  for (int b = 0; b < int(blocks.size()); ++b) {
    SUNDOG_IMPL_REQUIRE(by_id_.try_emplace(blocks[b].id, b).second, "two blocks have the id ",
                        blocks[b].id);
    Own& own = own_.emplace_back(Own{kinds_.of_block(blocks[b], routing),
                                     int(contacts_.size()),
                                     0,
                                     routing == BlockRouting::direct ? 0 : 63,
                                     true,
                                     {}});
    own.first_towards.fill(Contact::none);
    // A block without fields trades nothing.
    if (!blocks[b].fields.empty()) {
      for (const BlockNeighbour& neighbour : blocks[b].neighbours)
        add_contact(neighbour, b, rank_count);
    }
    own.end = int(contacts_.size());
  }
}

void Neighbourhoods::add_contact(const BlockNeighbour& neighbour, int block, int rank_count) {
  Own& own = own_[block];
  const Direction& d = neighbour.direction;
  const bool is_aligned = Placement::is_aligned(neighbour);
  SUNDOG_IMPL_REQUIRE(
      is_step(d) && (!is_aligned || own.first_towards[number_of(d)] == Contact::none), "block ",
      id_of(block), ": (", d[0], ", ", d[1], ", ", d[2],
      ") is given twice without offsets, or is not one of the 26 directions");
  const int axis = face_axis(d);
  if (axis < 0 && routing_ == BlockRouting::axis_by_axis) return;

  Contact contact = {neighbour.block, neighbour.rank, block};
  contact.direction = std::int8_t(number_of(d));
  contact.next_towards = std::exchange(own.first_towards[contact.direction], int(contacts_.size()));
  about(contact, [&] {
    SUNDOG_IMPL_REQUIRE(neighbour.rank >= 0 && neighbour.rank < rank_count, "there are only ",
                        rank_count, " ranks");
    // A cut that no field runs across would separate ranks that exchange nothing.
    SUNDOG_IMPL_REQUIRE(axis < 0 || kinds_[own.kind].has_axis[axis] ||
                            (neighbour.rank == rank_ && neighbour.block == id_of(block)),
                        "it lies beside this block, but none of its fields has a dimension for ",
                        "xyz"[axis], "; cut along the fields' axes, or leave out that neighbour");
    if (is_aligned) return;
    SUNDOG_IMPL_REQUIRE(routing_ == BlockRouting::direct,
                        "an offset, another level or other axes need direct routing");
    placements_.push_back(Placement::of(neighbour));
    contact.placement = int(placements_.size()) - 1;
    own.are_all_aligned = false;
    has_levels_ = has_levels_ || neighbour.level != BlockLevel::same;
  });
  if (axis >= 0) own.walls &= ~BlockPulse::wall_bit(axis, d[axis]);
  contacts_.push_back(contact);
}

std::string Neighbourhoods::name_of(const Contact& contact) const {
  return concatenate("block ", id_of(contact.block), " names block ", contact.id, " of rank ",
                     contact.rank, ' ', placement_of(contact).text());
}

Neighbourhoods::Claim Neighbourhoods::claim_of(const Contact& contact) const {
  const Own& own = own_[contact.block];
  return {id_of(contact.block),
          contact.id,
          placement_of(contact),
          contact.placement == Contact::none,
          own.kind,
          own.walls};
}

/// Returns the contact that answers a claim.
int Neighbourhoods::accept(const Claim& claim, int rank) {
  const auto name = [&] {
    return concatenate("block ", claim.from, " of rank ", rank, " names block ", claim.to, ' ',
                       claim.placement.text(), ": ");
  };
  const auto block = by_id_.find(claim.to);
  SUNDOG_IMPL_REQUIRE(block != by_id_.end(), name(), "rank ", rank_, " has no such block");
  const Own& own = own_[block->second];
  Placement wanted = {claim.placement.inverse_direction()};
  try {
    if (!claim.is_aligned) wanted = claim.placement.inverse(kinds_[claim.kind], kinds_[own.kind]);
  } catch (const std::exception& error) {
    fail(name(), cause_of(error));
  }
  for (int c = own.first_towards[number_of(wanted.direction)]; c != Contact::none;
       c = contacts_[c].next_towards) {
    Contact& contact = contacts_[c];
    if (contact.id != claim.from || contact.rank != rank || contact.kind != Contact::none) continue;
    const bool are_aligned = claim.is_aligned && contact.placement == Contact::none;
    if (!are_aligned && placement_of(contact).hash() != wanted.hash()) continue;
    contact.kind = claim.kind;
    contact.walls = std::int8_t(own.walls & claim.walls);
    return c;
  }
  fail(name(), "that block does not name it in turn, ", wanted.text());
}

// Every contact is a claim on its neighbour, and is answered by one of that neighbour's. So once
// all ranks have accepted their claims, all contacts are matched.
void Neighbourhoods::match(const Communicator& comm) {
  std::map<int, std::vector<Claim>> claims;
  std::map<int, std::vector<KindField>> fields;
  for (const Contact& contact : contacts_) {
    if (contact.rank != rank_) claims[contact.rank].push_back(claim_of(contact));
  }
  for (const auto& [rank, of_rank] : claims) {
    std::set<int> sent;
    for (const Claim& claim : of_rank) {
      if (!sent.insert(claim.kind).second) continue;
      for (const FieldOutline& outline : kinds_[claim.kind].fields)
        fields[rank].push_back({claim.kind, kinds_[claim.kind].hash, outline});
    }
  }
  claims = comm.deliver(claims);
  fields = comm.deliver(fields);

  comm.together([&] {
    for (auto& [rank, of_rank] : claims) {
      std::map<int, std::pair<std::uint64_t, std::vector<FieldOutline>>> outlines;
      for (const KindField& field : fields[rank]) {
        outlines[field.kind].first = field.hash;
        outlines[field.kind].second.push_back(field.outline);
      }
      std::map<int, int> own_numbers;
      for (auto& [kind, each] : outlines)
        own_numbers[kind] = kinds_.of_outlines(each.first, std::move(each.second));
      std::vector<int>& order = of_peers_[rank];
      for (Claim& claim : of_rank) {
        claim.kind = own_numbers.at(claim.kind);
        order.push_back(accept(claim, rank));
      }
    }
    match_within_rank();
  });
}

void Neighbourhoods::match_within_rank() {
  for (int c = 0; c < int(contacts_.size()); ++c) {
    Contact& contact = contacts_[c];
    if (contact.rank != rank_ || contact.counterpart != Contact::none) continue;
    // One search serves both ends.
    Contact& other = contacts_[contact.counterpart = accept(claim_of(contact), rank_)];
    other.counterpart = c;
    contact.kind = own_[other.block].kind;
    contact.walls = other.walls;
  }
}

}  // namespace Sundog::Impl
