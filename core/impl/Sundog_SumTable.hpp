#pragma once

#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_LaneTeam.hpp>
#include <impl/Sundog_SumPieces.hpp>

#include <vector>

namespace Sundog::Impl {

/// The GPU shape of a sum: one team for each piece.
template <class Exec>
struct SumKernel {
  static constexpr int width = 256;
  using Team = LaneTeam<Exec, width, char>;

  const SumPiece* pieces;
  const PiecePlace* sources;
  char* const* arrays;

  void launch(const Exec& exec, const char* label, int piece_count) const {
    Kokkos::parallel_for(label, Team::template policy<4>(exec, piece_count), *this);
  }

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    const SumPiece piece = pieces[team.index()];
    team.last_step([&](int lane) {
      for (unsigned word = lane; word < piece.shape.words(); word += width) {
        piece.with_scalar([&](auto zero) { add_word<decltype(zero)>(piece, word); });
      }
    });
  }

  template <class T>
  SUNDOG_IMPL_INLINE void add_word(const SumPiece& piece, unsigned word) const {
    const auto at = [&](const PiecePlace& place) {
      return reinterpret_cast<T*>(place.start(arrays) + place.offset_of(piece.shape, word));
    };
    T sum = *at(piece.target);
    for (int s = 0; s < piece.source_count; ++s) sum += *at(sources[piece.first_source + s]);
    *at(piece.target) = sum;
  }
};

/// Any number of box sums, done in one launch.
template <class Exec>
class SumTable {
 public:
  void assign(const Exec& exec, const std::vector<BoxSum>& sums) {
    const SumPieces cut(sums);
    pieces_.assign(exec, cut.pieces);
    sources_.assign(exec, cut.sources);
  }

  void run(const Exec& exec, const char* label, char* const* arrays) const {
    const int count = int(pieces_.size());
    if (count == 0) return;
    if constexpr (runs_on_host<Exec>) {
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, count), [&](int piece) {
        sum_piece_on_host(pieces_.data()[piece], sources_.data(), arrays);
      });
    } else {
      SumKernel<Exec>{pieces_.data(), sources_.data(), arrays}.launch(exec, label, count);
    }
  }

 private:
  Buffer<SumPiece, typename Exec::memory_space> pieces_{"Sundog::SumTable::pieces"};
  Buffer<PiecePlace, typename Exec::memory_space> sources_{"Sundog::SumTable::sources"};
};

}  // namespace Sundog::Impl
