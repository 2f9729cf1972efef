// Chunks on a CPU.

#include <impl/pack/Sundog_Chunks.hpp>

#include <cstring>

namespace Sundog::Impl {
namespace {

// What is done at each step of a chunk's loops. `bytes` is the length of a run.

template <std::size_t Bytes>
struct CopyFixed {
  static void run(const char* in, char* out, std::size_t /*bytes*/) { std::memcpy(out, in, Bytes); }
};

/// For runs of 16 bytes or more that are too short to pay for a call. The last step overlaps.
struct CopyShort {
  static constexpr std::size_t step = 16, most = 256;

  static void run(const char* in, char* out, std::size_t bytes) {
    for (std::size_t at = 0; at + step < bytes; at += step) std::memcpy(out + at, in + at, step);
    std::memcpy(out + bytes - step, in + bytes - step, step);
  }
};

struct CopyAny {
  static void run(const char* in, char* out, std::size_t bytes) { std::memcpy(out, in, bytes); }
};

/// Of `Count` values, or if that is zero, of any number.
template <class T, int Count, bool Adds, bool Negates>
struct Combine {
  static void run(const char* in, char* out, std::size_t bytes) {
    const T* __restrict values = reinterpret_cast<const T*>(in);
    T* __restrict results = reinterpret_cast<T*>(out);
    const std::size_t count = Count > 0 ? Count : bytes / sizeof(T);
    for (std::size_t i = 0; i < count; ++i) {
      const T value = Negates ? -values[i] : values[i];
      results[i] = Adds ? results[i] + value : value;
    }
  }
};

struct Loop {
  int extent;
  std::int64_t source_stride, target_stride;

  Loop(const CopyLayout& layout, int d)
      : extent(d < 3 ? layout.shape.extents[d] : 1),
        source_stride(d < 3 ? layout.source_strides[d] : 0),
        target_stride(d < 3 ? layout.target_strides[d] : 0) {}
};

bool has_runs(const CopyLayout& layout) {
  return layout.source_strides[0] == layout.word_bytes &&
         layout.target_strides[0] == layout.word_bytes;
}

/// With runs, the first loop is the step's own.
template <class Step, bool HasRuns>
void run_loops(const CopyLayout& layout, const char* source, char* target) {
  const std::size_t bytes = std::size_t(HasRuns ? layout.shape.extents[0] : 1) * layout.word_bytes;
  const Loop inner(layout, HasRuns ? 1 : 0);
  const Loop middle(layout, HasRuns ? 2 : 1);
  const Loop outer(layout, HasRuns ? 3 : 2);
  for (int k = 0; k < outer.extent; ++k) {
    for (int j = 0; j < middle.extent; ++j) {
      const char* in = source + k * outer.source_stride + j * middle.source_stride;
      char* out = target + k * outer.target_stride + j * middle.target_stride;
      for (int i = 0; i < inner.extent; ++i)
        Step::run(in + i * inner.source_stride, out + i * inner.target_stride, bytes);
    }
  }
}

/// The two faces across the fastest axis of a large block. They have a cache line for each pair of
/// runs, too far apart for the processor to fetch ahead by itself.
template <std::size_t Bytes, bool HasRuns>
void copy_pairs(const CopyLayout& layout, const char* source, char* target) {
  constexpr int ahead = 16;
  const Loop pair(layout, HasRuns ? 1 : 0);
  const Loop inner(layout, HasRuns ? 2 : 1);
  const Loop outer(layout, HasRuns ? 3 : 2);
  for (int j = 0; j < outer.extent; ++j) {
    const char* in = source + j * outer.source_stride;
    char* out = target + j * outer.target_stride;
    for (int i = 0; i < inner.extent; ++i, in += inner.source_stride, out += inner.target_stride) {
      __builtin_prefetch(in + ahead * inner.source_stride);
      __builtin_prefetch(out + ahead * inner.target_stride);
      std::memcpy(out, in, Bytes);
      std::memcpy(out + pair.target_stride, in + pair.source_stride, Bytes);
    }
  }
}

template <std::size_t Bytes>
CopyLayout::HostKernel fixed_copy_for(const CopyLayout& layout) {
  if (has_runs(layout))
    return layout.shape.extents[1] == 2 ? copy_pairs<Bytes, true>
                                        : run_loops<CopyFixed<Bytes>, true>;
  return layout.shape.extents[0] == 2 ? copy_pairs<Bytes, false>
                                      : run_loops<CopyFixed<Bytes>, false>;
}

CopyLayout::HostKernel copy_for(const CopyLayout& layout) {
  const std::size_t bytes =
      std::size_t(has_runs(layout) ? layout.shape.extents[0] : 1) * layout.word_bytes;
  switch (bytes) {
    case 4: return fixed_copy_for<4>(layout);
    case 8: return fixed_copy_for<8>(layout);
    case 16: return fixed_copy_for<16>(layout);
    case 24: return fixed_copy_for<24>(layout);
    case 32: return fixed_copy_for<32>(layout);
    case 64: return run_loops<CopyFixed<64>, true>;
    case 128: return run_loops<CopyFixed<128>, true>;
    default: break;
  }
  if (bytes > CopyShort::step && bytes < CopyShort::most) return run_loops<CopyShort, true>;
  return has_runs(layout) ? run_loops<CopyAny, true> : run_loops<CopyAny, false>;
}

template <class T>
CopyLayout::HostKernel arithmetic_for(const CopyLayout& layout) {
  if (layout.negates) {
    return layout.adds ? run_loops<Combine<T, 1, true, true>, false>
                       : run_loops<Combine<T, 1, false, true>, false>;
  }
  if (!has_runs(layout)) return run_loops<Combine<T, 1, true, false>, false>;
  switch (layout.shape.extents[0]) {
    case 2: return run_loops<Combine<T, 2, true, false>, true>;
    case 8: return run_loops<Combine<T, 8, true, false>, true>;
    default: return run_loops<Combine<T, 0, true, false>, true>;
  }
}

template <class T>
void add_plane(const ChunkShape& shape, const char* in, const ChunkPlace from, char* out,
               const ChunkPlace to, bool replaces) {
  const int columns = shape.extents[0];
  const int lines = shape.extents[1];
  const T sign = from.is_negated ? T(-1) : T(1);
  for (int j = 0; j < lines; ++j, in += from.strides[1], out += to.strides[1]) {
    for (int i = 0; i < columns; ++i) {
      T& sum = *reinterpret_cast<T*>(out + i * to.strides[0]);
      const T value = sign * *reinterpret_cast<const T*>(in + i * from.strides[0]);
      sum = replaces ? value : sum + value;
    }
  }
}

void sum_chunk(const SumChunk& chunk, Span<const ChunkPlace> sources, const Arrays& arrays) {
  const ChunkPlace& to = chunk.target;
  chunk.scalar.with_type([&](auto zero) {
    for (int s = 0; s < chunk.source_count; ++s) {
      const ChunkPlace& from = sources[chunk.first_source + s];
      for (int k = 0; k < chunk.shape.extents[2]; ++k) {
        add_plane<decltype(zero)>(chunk.shape, from.start(arrays) + k * from.strides[2], from,
                                  to.start(arrays) + k * to.strides[2], to,
                                  chunk.replaces && s == 0);
      }
    }
  });
}

}  // namespace

CopyLayout::HostKernel host_kernel_for(const CopyLayout& layout) {
  if (!layout.adds && !layout.negates) return copy_for(layout);
  CopyLayout::HostKernel kernel = nullptr;
  layout.scalar.with_type([&](auto zero) { kernel = arithmetic_for<decltype(zero)>(layout); });
  return kernel;
}

void run_chunks_on_host(const ChunkLists& lists, ChunkRange::Kind kind, int first, int end,
                        const Arrays& arrays) {
  if (kind == ChunkRange::sums) {
    for (int c = first; c < end; ++c) sum_chunk(lists.sums[c], lists.sources, arrays);
    return;
  }
  if (kind == ChunkRange::series) {
    first = lists.series_starts[first];
    end = lists.series_starts[end];
  }
  for (int c = first; c < end; ++c) {
    const CopyChunk& chunk = lists.copies[c];
    const CopyLayout& layout = lists.layouts[chunk.layout];
    layout.on_host(layout, arrays[chunk.source_array] + chunk.source_offset,
                   arrays[chunk.target_array] + chunk.target_offset);
  }
}

}  // namespace Sundog::Impl
