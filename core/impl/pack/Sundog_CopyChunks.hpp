#pragma once

// Packing, unpacking and local copies are all copies between strided boxes.

#include <impl/pack/Sundog_BoxSplitter.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace Sundog::Impl {

struct BoxCopy {
  BoxShape shape;
  BoxPlace source, target;
  bool adds = false;  // to the target's old values
};

/// All of a chunk but its place. Chunks of like boxes share one.
struct CopyLayout {
  using HostKernel = void (*)(const CopyLayout&, const char* source, char* target);

  std::int64_t source_strides[3], target_strides[3];
  ChunkShape shape;
  int word_bytes;
  Scalar scalar;  // if it adds or negates
  bool adds, negates;
  HostKernel on_host;
};

struct CopyChunk {
  std::int64_t source_offset, target_offset;
  int source_array, target_array;
  int layout;
};

/// Which end lies in the caller's fields.
enum class FieldEnd { source, target };

/// Splits copies into chunks, and collects their distinct layouts.
class CopySplitter {
 public:
  /// Appends to `chunks`, in the order of their addresses in the caller's fields, so that those
  /// that share cache lines come one after the other.
  void split(const std::vector<BoxCopy>& copies, FieldEnd field_end,
             std::vector<CopyChunk>& chunks);

  const std::vector<CopyLayout>& layouts() const { return layouts_; }

 private:
  int number_of(CopyLayout layout);

  std::vector<CopyLayout> layouts_;
  std::map<std::array<std::int64_t, 13>, int> numbers_;
};

/// The loops that suit a layout on a CPU.
CopyLayout::HostKernel host_kernel_for(const CopyLayout& layout);

}  // namespace Sundog::Impl
