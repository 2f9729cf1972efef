#pragma once

// A reverse exchange adds several ghosts to one owned value, in a fixed order and with no atomics.
// For that, boxes are split until their targets are disjoint.

#include <impl/pack/Sundog_BoxSplitter.hpp>

#include <optional>
#include <vector>

namespace Sundog::Impl {

/// One box on its way into an array. `target` is the place of that array's first element.
struct BoxAddend {
  BoxShape shape;
  FieldIndices begin = {};
  BoxPlace target;
  std::optional<BoxPlace> source;  // or else the box marks old values that are never replaced
};

struct BoxSum {
  BoxShape shape;
  BoxPlace target;
  std::vector<BoxPlace> sources;  // in the order of their addends
  bool replaces = false;          // the old value is left out
};

/// Addends without a source come last.
std::vector<BoxSum> split_overlaps(const std::vector<BoxAddend>& addends, bool replace);

struct SumChunk {
  ChunkPlace target;
  ChunkShape shape;
  int first_source, source_count;
  Scalar scalar;
  bool replaces;
};

/// Appends to `chunks` and `sources`. Chunks are in the order of their targets' addresses.
void split_sums(const std::vector<BoxSum>& sums, std::vector<SumChunk>& chunks,
                std::vector<ChunkPlace>& sources);

}  // namespace Sundog::Impl
