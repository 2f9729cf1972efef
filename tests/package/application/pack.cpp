// The least that needs Sundog::core: packs the middle row of a table.

#include <Sundog_Packer.hpp>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<double**> table("table", 3, 4);
  const Kokkos::View<double*> buffer("buffer", 4);
  Kokkos::deep_copy(Kokkos::subview(table, 1, 2), 7.0);

  Sundog::Packer<> packer(exec, {table}, {{0, {1, 0}, {1, 4}}});
  packer.pack(exec, {table}, buffer);

  double packed = 0;
  Kokkos::deep_copy(packed, Kokkos::subview(buffer, 2));
  return packed == 7 ? 0 : 1;
}
