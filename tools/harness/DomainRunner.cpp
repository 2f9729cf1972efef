#include <Sundog_ParticleMigration.hpp>
#include <harness/DomainRunner.hpp>
#include <harness/HaloRunner.hpp>
#include <harness/Replay.hpp>
#include <impl/context/Sundog_Communicator.hpp>

#include <algorithm>

namespace Sundog::Tools {
namespace {

void sum_over_ranks(double* values, int count) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

/// Open axes span the atoms. The plan finds nearest images itself, so an uncut axis needs no
/// ghosts.
ParticleDomain domain_for(const BondedSystem& system, int rank_count) {
  Box box = system.box;
  for (int axis = 0; axis < 3; ++axis) {
    if (box.periodic[axis]) continue;
    double least = 0;
    double most = 0;
    for (const Vector3& x : system.positions) {
      least = std::min(least, x[axis]);
      most = std::max(most, x[axis]);
    }
    box.origin[axis] = least;
    box.vectors[axis] = {};
    box.vectors[axis][axis] = most > least ? most - least : 1;
  }
  ParticleDomain domain = ParticleDomain::split(box, rank_count);
  domain.cutoff = 0;
  for (int axis = 0; axis < 3; ++axis) domain.box.periodic[axis] &= domain.ranks[axis] > 1;
  return domain;
}

template <class Table>
void fill(const Table& table, const std::vector<Vector3>& points, const std::vector<int>& atoms) {
  const auto mirror = Kokkos::create_mirror_view(table);
  for (std::size_t row = 0; row < atoms.size() && !points.empty(); ++row) {
    for (int c = 0; c < 3; ++c) mirror(row, c) = typename Table::value_type(points[atoms[row]][c]);
  }
  Kokkos::deep_copy(table, mirror);
}

template <class View>
auto on_host(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

}  // namespace

template <class Real>
DomainRunner<Real>::DomainRunner(const Context& context, const BondedSystem& system,
                                 const std::vector<int>& order, const HaloOptions& options)
    : context_(context),
      system_(system),
      domain_(domain_for(system, context.size())),
      home_count_(migrate(order, options)),
      halo_(exec_, context, domain_, in_box_, home_count_, {options, ParticleRouting::direct}),
      plan_(exec_, system.topology),
      sites_(exec_, system.topology) {
  fit_halo();
}

template <class Real>
std::int64_t DomainRunner<Real>::migrate(const std::vector<int>& order,
                                         const HaloOptions& options) {
  const auto first_of = [&](int rank) { return system_.positions.size() * rank / context_.size(); };
  std::vector<int> atoms;
  for (std::size_t i = first_of(context_.rank()); i < first_of(context_.rank() + 1); ++i)
    atoms.push_back(order.empty() ? int(i) : order[i]);
  resize(std::int64_t(atoms.size()));
  Kokkos::deep_copy(ids_, Kokkos::View<int*, Kokkos::HostSpace>(atoms.data(), atoms.size()));
  fill(in_box_, with_sites_placed(system_.topology, system_.positions, system_.box), atoms);
  fill(positions_, system_.positions, atoms);
  fill(restraint_positions_, system_.options.restraint_positions, atoms);
  fill(restraint_positions_b_, system_.options.restraint_positions_b, atoms);

  ParticleMigration<> migration(exec_, context_, options);
  migration.assign(exec_, domain_, in_box_, std::int64_t(atoms.size()));
  resize(migration.row_count());
  migration.move(exec_, {ids_, in_box_, positions_, restraint_positions_, restraint_positions_b_});
  exec_.fence();
  return migration.home_count();
}

template <class Real>
void DomainRunner<Real>::resize(std::int64_t rows) {
  context_.impl_communicator()->together([&] {
    Kokkos::resize(ids_, rows);
    Kokkos::resize(in_box_, rows);
    for (Table* table : {&positions_, &restraint_positions_, &restraint_positions_b_, &forces_})
      Kokkos::resize(*table, rows);
  });
}

/// A halo of no width loses all that cross a face, and the check then says what they need.
template <class Real>
void DomainRunner<Real>::fit_halo() {
  for (;;) {
    resize(halo_.row_count());
    halo_.forward(exec_, {ids_});
    halo_.wait();
    bind();
    try {
      const RankGroup ranks = {context_.rank(), context_.size(), sum_over_ranks};
      plan_.check_complete(exec_, in_box_, system_.box, ranks);
      return sites_.check_complete(exec_, in_box_, system_.box, ranks);
    } catch (const LostInteractions& lost) {
      const double least = 1e-4 * domain_.box.vectors[0][0];  // the two atoms may coincide
      domain_.cutoff = 1.01 * std::max({lost.cutoff, domain_.cutoff, least});
      halo_.rebuild(exec_, domain_, in_box_, home_count_);
    }
  }
}

template <class Real>
void DomainRunner<Real>::bind() {
  plan_.bind(exec_, {ids_, home_count_, halo_.ghost_count()});
  if (sites_.has_sites()) sites_.bind(exec_, {ids_, home_count_, halo_.ghost_count()});
}

template <class Real>
std::vector<RankShare> DomainRunner<Real>::shares() const {
  std::vector<RankShare> all(context_.size());
  const RankShare own = {home_count_, halo_.ghost_count(), plan_.interaction_count()};
  MPI_Allgather(&own, sizeof own, MPI_BYTE, all.data(), sizeof own, MPI_BYTE, MPI_COMM_WORLD);
  return all;
}

template <class Real>
template <class AnyBox>
void DomainRunner<Real>::add_forces(const AnyBox& box, BondedOptions options) {
  options = with_settings_of(system_, options);
  options.restraint_positions = restraint_positions_;
  if (!system_.options.restraint_positions_b.empty())
    options.restraint_positions_b = restraint_positions_b_;
  if (sites_.has_sites()) {
    halo_.forward(exec_, {positions_});
    sites_.place(exec_, positions_, box);
  }
  halo_.start_forward(exec_, {positions_});
  plan_.start_forces(exec_, positions_, box, forces_, options);
  halo_.finish(exec_);
  plan_.finish_forces(exec_);
  halo_.reverse(exec_, {forces_});
  if (!sites_.has_sites()) return;
  sites_.spread(exec_, positions_, box, forces_, options);
  halo_.reverse(exec_, {forces_});
}

template <class Real>
BondedReference DomainRunner<Real>::evaluate(const BondedOptions& options) {
  Kokkos::deep_copy(forces_, Real(0));
  add_forces(system_.box, options);
  BondedReference out = {{}, std::vector<Vector3>(system_.positions.size())};
  context_.impl_communicator()->together([&] {
    halo_.wait();
    plan_.check(exec_);
    if (options.energies_and_virial) static_cast<BondedResults&>(out) = plan_.results(exec_);
    if (options.energies_and_virial && sites_.has_sites())
      add_virial_of(sites_.results(exec_), out);
  });
  const auto ids = on_host(ids_);
  const auto f = on_host(forces_);
  for (std::int64_t row = 0; row < home_count_; ++row)
    out.forces[ids(row)] = {f(row, 0), f(row, 1), f(row, 2)};
  sum_over_ranks(reinterpret_cast<double*>(out.forces.data()), 3 * int(out.forces.size()));
  sum_over_ranks(out.energies.data(), term_count);
  for (Vector3& row : out.virial) sum_over_ranks(row.data(), 3);
  sum_over_ranks(&out.dvdl, 1);
  return out;
}

template <class Real>
double DomainRunner<Real>::time_forces(const BondedOptions& options, int calls) {
  const auto all = [&] {
    for (int call = 0; call < calls; ++call) add_forces(system_.box, options);
  };
  return time_on_all_ranks(exec_, all) / calls;
}

template <class Real>
double DomainRunner<Real>::time_replays(int calls, bool box_changes) {
  DeviceBox box(exec_, system_.box);
  const auto step = [&] { box_changes ? add_forces(box, {}) : add_forces(system_.box, {}); };
  step();
  const std::function<void()> replay = replay_of(exec_, step);
  replay();
  const auto all = [&] {
    for (int call = 0; call < calls; ++call) {
      if (box_changes) box.set(exec_, system_.box);
      replay();
    }
  };
  return time_on_all_ranks(exec_, all) / calls;
}

template <class Real>
double DomainRunner<Real>::time_bind() {
  return time_on_all_ranks(exec_, [&] { bind(); });
}

template <class Real>
double DomainRunner<Real>::time_rebuild() {
  return time_on_all_ranks(exec_, [&] {
    plan_.rebuild(exec_, system_.topology);
    bind();
  });
}

template class DomainRunner<float>;
template class DomainRunner<double>;

}  // namespace Sundog::Tools
