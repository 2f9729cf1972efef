#include <impl/Sundog_CopyKernel.hpp>
#include <impl/Sundog_CopyTable.hpp>
#include <impl/Sundog_Spaces.hpp>

namespace Sundog::Impl {

template <class Exec>
void CopyTable<Exec>::run(const Exec& exec, const char* label, char* const* arrays) const {
  const int count = int(pieces_.size());
  const CopyPiece* pieces = pieces_.data();
  if (count == 0) return;
  if constexpr (runs_on_host<Exec>) {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(exec, 0, count),
                         [=](int piece) { copy_piece_on_host(pieces[piece], arrays); });
  } else {
    CopyKernel<Exec>{pieces, arrays}.launch(exec, label, count);
  }
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) template class CopyTable<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog::Impl
