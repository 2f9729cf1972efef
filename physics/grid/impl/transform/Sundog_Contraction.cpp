#include <impl/kokkos/Sundog_AtomicAdd.hpp>
#include <impl/transform/Sundog_Contraction.hpp>

#include <KokkosBatched_Gemm_Decl.hpp>
#include <Kokkos_Core.hpp>

namespace Sundog::Impl {
namespace {

template <class Exec, bool ToCartesian>
struct ContractionKernel {
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::Schedule<Kokkos::Dynamic>>;
  using Member = typename Policy::member_type;
  using Matrix =
      Kokkos::View<double**, Kokkos::LayoutStride, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

  ContractionArguments in;

  void launch(const Exec& exec, const char* label) const {
    if (in.pair_count == 0) return;
    Kokkos::parallel_for(label, Policy(exec, in.pair_count, runs_on_host<Exec> ? 1 : 64), *this);
  }

  KOKKOS_FORCEINLINE_FUNCTION static Matrix matrix(const double* data, int rows,
                                                   std::int64_t row_stride, int columns,
                                                   std::int64_t column_stride) {
    return Matrix(const_cast<double*>(data),
                  Kokkos::LayoutStride(rows, row_stride, columns, column_stride));
  }

  KOKKOS_FORCEINLINE_FUNCTION static void multiply(const Member& team, const Matrix& a,
                                                   const Matrix& b, const Matrix& product) {
    using AsGiven = KokkosBatched::Trans::NoTranspose;
    using Algorithm = KokkosBatched::Algo::Gemm;
    if constexpr (runs_on_host<Exec>) {
      KokkosBatched::SerialGemm<AsGiven, AsGiven, Algorithm::Blocked>::invoke(1.0, a, b, 0.0,
                                                                              product);
    } else {
      KokkosBatched::TeamGemm<Member, AsGiven, AsGiven, Algorithm::Unblocked>::invoke(
          team, 1.0, a, b, 0.0, product);
      team.team_barrier();
    }
  }

  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const SetPair pair = in.pairs[team.league_rank()];
    const SetPair::Side& a = pair.a;
    const SetPair::Side& b = pair.b;
    if (!ToCartesian && (a.functions == 0 || b.functions == 0)) return;
    double* block = in.matrix.data() + pair.block * in.matrix.stride(0);
    const std::int64_t stride_a = a.block_stride * in.matrix.stride(0);
    const std::int64_t stride_b = b.block_stride * in.matrix.stride(0);
    const double* sphi_a = in.sphi.data() + a.sphi;
    const double* sphi_b = in.sphi.data() + b.sphi;
    double* scratch = in.scratch.data() + pair.scratch;
    const Matrix half = matrix(scratch, a.functions, b.cartesians, b.cartesians, 1);
    const Matrix cartesian =
        matrix(in.cartesian.data() + pair.cartesian, a.cartesians, b.cartesians, b.cartesians, 1);

    if constexpr (ToCartesian) {
      multiply(team, matrix(block, a.functions, stride_a, b.functions, stride_b),
               matrix(sphi_b, b.functions, b.sphi_stride, b.cartesians, 1), half);
      multiply(team, matrix(sphi_a, a.cartesians, 1, a.functions, a.sphi_stride), half, cartesian);
    } else {
      double* sums = scratch + std::int64_t(a.functions) * b.cartesians;
      multiply(team, matrix(sphi_a, a.functions, a.sphi_stride, a.cartesians, 1), cartesian, half);
      multiply(team, half, matrix(sphi_b, b.cartesians, 1, b.functions, b.sphi_stride),
               matrix(sums, a.functions, b.functions, b.functions, 1));
      // Blocks may share their place in the matrix.
      Kokkos::parallel_for(Kokkos::TeamThreadRange(team, a.functions * b.functions), [&](int i) {
        Impl::atomic_add(in.matrix(pair.block + i / b.functions * a.block_stride +
                                   i % b.functions * b.block_stride),
                         sums[i]);
      });
    }
  }
};

}  // namespace

template <class Exec>
void Contraction<Exec>::to_cartesian(const Exec& exec, const ContractionArguments& arguments) {
  ContractionKernel<Exec, true>{arguments}.launch(exec, "Sundog::GridPlan::blocks_to_cartesian");
}

template <class Exec>
void Contraction<Exec>::add_to_blocks(const Exec& exec, const ContractionArguments& arguments) {
  ContractionKernel<Exec, false>{arguments}.launch(exec, "Sundog::GridPlan::cartesian_to_blocks");
}

SUNDOG_IMPL_INSTANTIATE(Contraction)

}  // namespace Sundog::Impl
