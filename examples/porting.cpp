// The four communication calls that a short-range particle code has, written with Sundog. The rest
// stands for that code: it moves some atoms, and checks that every ghost is reported back.

#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <array>
#include <cstdint>
#include <iostream>

namespace {

struct Atoms {
  Kokkos::View<double*[3]> x { "x", 0 }, v{"v", 0}, f{"f", 0};
  Kokkos::View<int*> type{"type", 0};
  std::int64_t home = 0, ghosts = 0;

  void grow(std::int64_t rows) {
    if (rows <= std::int64_t(type.size())) return;
    rows += rows / 8;
    for (auto* vectors : {&x, &v, &f}) Kokkos::resize(*vectors, rows);
    Kokkos::resize(type, rows);
  }
};

class Communication {
 public:
  Communication(Atoms& atoms, const Sundog::Box& box, const std::array<int, 3>& ranks, double range)
      : atoms_(atoms), domain_{box, ranks, range} {}

  void migrate() {
    migration_.assign(exec_, domain_, atoms_.x, atoms_.home);
    atoms_.grow(migration_.row_count());
    migration_.move(exec_, {atoms_.x, atoms_.v, atoms_.type});
    atoms_.home = migration_.home_count();
  }

  void find_ghosts() {
    halo_.rebuild(exec_, domain_, atoms_.x, atoms_.home);
    atoms_.grow(halo_.row_count());
    halo_.forward(exec_, {Sundog::shifted(atoms_.x, domain_.box), atoms_.type});
    atoms_.ghosts = halo_.ghost_count();
  }

  void update_ghosts() { halo_.forward(exec_, {Sundog::shifted(atoms_.x, domain_.box)}); }
  void sum_forces() { halo_.reverse(exec_, {atoms_.f}); }

 private:
  Atoms& atoms_;
  Kokkos::DefaultExecutionSpace exec_;
  Sundog::Context context_{MPI_COMM_WORLD};
  Sundog::ParticleDomain domain_;
  Sundog::ParticleMigration<> migration_{exec_, context_};
  Sundog::ParticleHalo<> halo_{exec_, context_};
};

bool ghosts_report_back() {
  int rank_count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
  Atoms atoms;
  Communication communication(atoms, Sundog::Box::rectangular(10, 10, 10 * rank_count),
                              {1, 1, rank_count}, 2.8);
  atoms.grow(atoms.home = 1000);
  double counts[2] = {};  // of rows, and of their forces' sum in the home rows
  for (int round = 0; round < 5; ++round) {
    const auto x = atoms.x;
    Kokkos::parallel_for(
        "move", atoms.home, KOKKOS_LAMBDA(int i) {
          for (int c = 0; c < 3; ++c) x(i, c) += 0.01 * (i * (7 + 4 * c) % 997);
        });
    communication.migrate();
    communication.find_ghosts();
    communication.update_ghosts();
    Kokkos::deep_copy(atoms.f, 1.0);
    communication.sum_forces();
    const auto f = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), atoms.f);
    counts[0] += double(atoms.home + atoms.ghosts);
    for (std::int64_t i = 0; i < atoms.home; ++i) counts[1] += f(i, 0);
  }
  MPI_Allreduce(MPI_IN_PLACE, counts, 2, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  std::cout << counts[0] << " rows gave " << counts[1] << " units of force\n";
  return counts[0] == counts[1] && atoms.ghosts > 0;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = ghosts_report_back();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
