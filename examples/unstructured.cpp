// Diffusion along the edges of an unstructured mesh, on the link plan alone. Each rank says only
// what it sends. Ghost vertices are read forwards, and their share of the fluxes goes back.

#include <Sundog_LinkHalo.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <random>
#include <set>
#include <vector>

namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Values = Kokkos::View<double*>;

struct Edge {
  int from, to;
};

constexpr int side = 40, vertex_count = side * side, steps = 50;

/// A square of triangles, whose diagonals are chosen at random.
std::vector<Edge> make_mesh() {
  std::mt19937 engine(1);
  std::vector<Edge> edges;
  for (int v = 0; v < vertex_count; ++v) {
    const bool has_right = v % side + 1 < side;
    const bool has_above = v + side < vertex_count;
    if (has_right) edges.push_back({v, v + 1});
    if (has_above) edges.push_back({v, v + side});
    if (has_right && has_above)
      edges.push_back(engine() % 2 == 0 ? Edge{v, v + side + 1} : Edge{v + 1, v + side});
  }
  return edges;
}

/// Rings about a corner, in place of a partitioner. An edge belongs to the owner of `from`.
int owner_of(int vertex, int ranks) {
  return int(std::hypot(vertex % side, vertex / side) / 5) % ranks;
}

template <class T>
Kokkos::View<T*> to_device(const std::vector<T>& values) {
  Kokkos::View<T*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

/// Returns this rank's values by vertex.
std::map<int, double> diffuse(const std::vector<Edge>& mesh) {
  const Exec exec;
  const Sundog::Context context(MPI_COMM_WORLD);
  const auto is_mine = [&](int vertex) {
    return owner_of(vertex, context.size()) == context.rank();
  };
  std::vector<int> vertices;
  std::map<int, int> row_of;
  for (int v = 0; v < vertex_count; ++v) {
    if (!is_mine(v)) continue;
    row_of[v] = int(vertices.size());
    vertices.push_back(v);
  }
  const int owned = int(vertices.size());

  std::map<int, std::set<int>> rows_for_peer;
  for (const auto& [from, to] : mesh) {
    if (is_mine(to) && !is_mine(from))
      rows_for_peer[owner_of(from, context.size())].insert(row_of[to]);
  }
  Sundog::Links links;
  links.row_count = owned;
  for (const auto& [peer, rows] : rows_for_peer)
    links.sends.push_back({peer, std::vector<int>(rows.begin(), rows.end())});
  Sundog::find_receives(context, links);  // puts the ghosts behind the owned rows
  Sundog::LinkHalo<> halo(exec, context, links);

  // A first exchange tells which vertices the ghosts are.
  vertices.resize(links.row_count);
  const Kokkos::View<int*> ids = to_device(vertices);
  halo.forward(exec, {ids});
  const auto all_ids = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ids);
  for (int row = owned; row < links.row_count; ++row) row_of[all_ids(row)] = row;
  std::vector<Edge> local;
  for (const auto& [from, to] : mesh) {
    if (is_mine(from)) local.push_back({row_of.at(from), row_of.at(to)});
  }

  const Kokkos::View<Edge*> edges = to_device(local);
  const Values u("u", links.row_count);
  const Values change("change", links.row_count);
  const Kokkos::RangePolicy<Exec> owned_rows(exec, 0, owned);
  Kokkos::parallel_for(
      "start", owned_rows, KOKKOS_LAMBDA(int row) { u(row) = ids(row) % 97; });
  for (int step = 0; step < steps; ++step) {
    halo.forward(exec, {u});
    Kokkos::deep_copy(exec, change, 0.0);
    Kokkos::parallel_for(
        "fluxes", Kokkos::RangePolicy<Exec>(exec, 0, edges.size()), KOKKOS_LAMBDA(int e) {
          const double flux = 0.1 * (u(edges(e).from) - u(edges(e).to));
          Kokkos::atomic_add(&change(edges(e).from), -flux);
          Kokkos::atomic_add(&change(edges(e).to), flux);
        });
    halo.reverse(exec, {change});
    Kokkos::parallel_for(
        "update", owned_rows, KOKKOS_LAMBDA(int row) { u(row) += change(row); });
  }

  const auto result = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), u);
  std::map<int, double> by_vertex;
  for (int row = 0; row < owned; ++row) by_vertex[vertices[row]] = result(row);
  return by_vertex;
}

/// The same steps on the whole mesh, without Sundog.
std::vector<double> diffuse_plainly(const std::vector<Edge>& mesh) {
  std::vector<double> u(vertex_count);
  for (int v = 0; v < vertex_count; ++v) u[v] = v % 97;
  for (int step = 0; step < steps; ++step) {
    const std::vector<double> old = u;
    for (const auto& [from, to] : mesh) {
      u[from] -= 0.1 * (old[from] - old[to]);
      u[to] += 0.1 * (old[from] - old[to]);
    }
  }
  return u;
}

}  // namespace

int main(int argc, char** argv) {
  Kokkos::initialize(argc, argv);
  MPI_Init(&argc, &argv);
  const std::vector<Edge> mesh = make_mesh();
  const std::vector<double> expected = diffuse_plainly(mesh);
  double worst = 0;
  for (const auto& [vertex, value] : diffuse(mesh))
    worst = std::max(worst, std::abs(value - expected[vertex]));
  std::cout << "largest difference from the whole mesh on one rank: " << worst << '\n';
  Kokkos::finalize();
  MPI_Finalize();
  return worst < 1e-11 ? 0 : 1;
}
