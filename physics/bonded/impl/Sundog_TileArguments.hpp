#pragma once

#include <impl/Sundog_BondedCall.hpp>
#include <impl/Sundog_BondedTiles.hpp>

#include <cstdint>

namespace Sundog::Impl {

/// What the two shapes of the fused kernel are given.
template <class Real>
struct TileArguments {
  BondedCall<Real> call;

  const TileCounts* counts;
  const int* atoms;
  const std::uint16_t* slot_ends;
  const bool* is_contended;  // like atoms, or null: whether another thread may add to it
  int tile_count;

  const Shorts<Node::atoms>* node_atoms;
  const Shorts<Node::atoms>* node_slots;
  const NodeTag* node_tags;
  const Quad<Real>* node_rows;
  int node_row_count;
  bool has_urey_bradley;

  const LooseRecord* loose;
  bool is_general;  // or else there are no charges, and all loose records are plain torsions

  bool with_sums;
};

/// The CPU shape: one tile on the calling thread, with a record in each vector lane. It sets
/// `sums` if the call has any.
template <class Real>
void evaluate_tile_on_host(const TileArguments<Real>& arguments, int tile, double* sums);

}  // namespace Sundog::Impl
