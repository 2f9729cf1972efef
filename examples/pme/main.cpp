// The two halo steps of particle-mesh Ewald. Charges are spread on a mesh that is cut into slabs,
// the halos are reduced, and after a broadcast each charge gathers the mesh's value at its place.
// A real code would solve Poisson's equation between the two.

#include <Sundog_MeshHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Mesh = Kokkos::View<double***, Kokkos::LayoutRight>;

constexpr int points[3] = {45, 40, 24};
constexpr int order = 4;  // of the splines, which reach one line down and two up

struct Charge {
  double position[3];  // in lines, from the first that this rank owns
  double value;
  int id;
};

std::vector<Charge> all_charges() {
  std::mt19937 engine(1);
  std::uniform_real_distribution<double> uniform;
  std::vector<Charge> charges(5000);
  for (int id = 0; id < int(charges.size()); ++id) {
    charges[id] = {{}, uniform(engine) - 0.5, id};
    for (int axis = 0; axis < 3; ++axis)
      charges[id].position[axis] = points[axis] * uniform(engine);
  }
  return charges;
}

/// Calls visit(mesh point, weight) around a charge. The lower halo lies at the far end of the View,
/// so one modulo serves both an axis that is cut and one that is periodic.
template <class Visit>
KOKKOS_FUNCTION void for_spline_points(const Charge& charge, const Mesh& mesh, const Visit& visit) {
  int lines[3][order];
  double weights[3][order];
  for (int axis = 0; axis < 3; ++axis) {
    const int below = int(charge.position[axis]);
    const double t = charge.position[axis] - below;
    const double u = 1 - t;
    const double cubic[order] = {u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t),
                                 t * t * t};
    for (int i = 0; i < order; ++i) {
      lines[axis][i] = (below - 1 + i + mesh.extent_int(axis)) % mesh.extent_int(axis);
      weights[axis][i] = cubic[i] / 6;
    }
  }
  for (int n = 0; n < order * order * order; ++n) {
    const int i = n / order / order;
    const int j = n / order % order;
    const int k = n % order;
    visit(mesh(lines[0][i], lines[1][j], lines[2][k]),
          weights[0][i] * weights[1][j] * weights[2][k]);
  }
}

/// One rank's slab, with the charges above it.
struct Slab {
  Mesh mesh;
  Kokkos::View<Charge*> charges;

  Slab(const Sundog::MeshSlabs& slabs, int rank) {
    const auto extent = [&](int axis) {
      return std::min(points[axis], slabs.width(rank, axis) + 2 * slabs.halo[axis]);
    };
    mesh = Mesh("mesh", extent(0), extent(1), points[2]);
    std::vector<Charge> own;
    for (Charge charge : all_charges()) {
      bool is_inside = true;
      for (int axis = 0; axis < 2; ++axis) {
        const double line = charge.position[axis] -= slabs.first(rank, axis);
        is_inside = is_inside && line >= 0 && line < slabs.width(rank, axis);
      }
      if (is_inside) own.push_back(charge);
    }
    charges = Kokkos::View<Charge*>("charges", own.size());
    Kokkos::deep_copy(charges, Kokkos::View<Charge*, Kokkos::HostSpace>(own.data(), own.size()));
  }
};

void spread(const Exec& exec, const Slab& slab) {
  Kokkos::parallel_for(
      "spread", Kokkos::RangePolicy<Exec>(exec, 0, slab.charges.size()), KOKKOS_LAMBDA(int i) {
        for_spline_points(slab.charges(i), slab.mesh, [&](double& point, double weight) {
          Kokkos::atomic_add(&point, weight * slab.charges(i).value);
        });
      });
}

/// By the charge's id; zero for those of other ranks.
Kokkos::View<double*, Kokkos::HostSpace> gather(const Exec& exec, const Slab& slab) {
  const Kokkos::View<double*> values("values", all_charges().size());
  Kokkos::parallel_for(
      "gather", Kokkos::RangePolicy<Exec>(exec, 0, slab.charges.size()), KOKKOS_LAMBDA(int i) {
        for_spline_points(slab.charges(i), slab.mesh, [&](double point, double weight) {
          values(slab.charges(i).id) += weight * point;
        });
      });
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), values);
}

bool equals_one_rank() {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  Sundog::MeshSlabs slabs = {{0, 0}, {points[0], points[1]}, {order / 2, order / 2}};
  MPI_Dims_create(context.size(), 2, slabs.ranks.data());
  const Slab slab(slabs, context.rank());
  Sundog::MeshHalo<> halo(exec, context, slabs, {slab.mesh});

  spread(exec, slab);
  halo.reverse(exec, {slab.mesh});  // the owners add up what fell into the halos
  halo.forward(exec, {slab.mesh});  // and the halos get those sums
  const auto values = gather(exec, slab);
  MPI_Allreduce(MPI_IN_PLACE, values.data(), int(values.size()), MPI_DOUBLE, MPI_SUM,
                MPI_COMM_WORLD);

  const Slab whole({{1, 1}, slabs.points}, 0);
  spread(exec, whole);
  const auto expected = gather(exec, whole);
  int wrong = 0;
  for (std::size_t id = 0; id < values.size(); ++id)
    wrong += std::abs(values(id) - expected(id)) < 1e-14 && expected(id) != 0 ? 0 : 1;
  if (context.rank() == 0) {
    std::cout << values.size() << " charges on " << slabs.ranks[0] << " x " << slabs.ranks[1]
              << " slabs; " << wrong << " differ from one rank's result\n";
  }
  return wrong == 0;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const bool right = equals_one_rank();
  Kokkos::finalize();
  MPI_Finalize();
  return right ? 0 : 1;
}
