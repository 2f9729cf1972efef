#include <harness/VerletRunner.hpp>

#include <mpi.h>

#include <cmath>
#include <random>

namespace Sundog::Tools {
namespace {

using Exec = VerletRunner::Exec;
using Motion = VerletRunner::Motion;
using Motions = Kokkos::View<Motion*>;
using Vectors = VerletRunner::Vectors;

constexpr double time_step = 0.0005;
constexpr double kt_at_300_kelvin = 2.494339;

Kokkos::RangePolicy<Exec> first_rows(const Exec& exec, std::int64_t count) {
  return {exec, 0, Kokkos::RangePolicy<Exec>::member_type(count)};
}

std::vector<double> masses_of(const BondedTopology& topology) {
  std::vector<double> all;
  for (const auto& [type, count] : topology.molecules) {
    const std::vector<double>& masses = topology.molecule_types[type].masses;
    for (std::int64_t n = 0; n < count; ++n) all.insert(all.end(), masses.begin(), masses.end());
  }
  return all;
}

/// Half a step's change of the velocities, and then this time's change of the positions.
void advance(const Exec& exec, std::int64_t count, const Motions& motions, const Vectors& f,
             const Vectors& x, double time) {
  Kokkos::parallel_for(
      "advance", first_rows(exec, count), KOKKOS_LAMBDA(int i) {
        const double scale = 0.5 * time_step / motions(i).mass;
        for (int c = 0; c < 3; ++c) {
          const double velocity = motions(i).velocity[c] += scale * f(i, c);
          if (time > 0) x(i, c) += time * velocity;
        }
      });
}

void count_crossings(const Exec& exec, const ParticleMigration<>& migration,
                     const Motions& motions) {
  const auto moves = migration.moves();
  Kokkos::parallel_for(
      "crossings", first_rows(exec, migration.home_count()), KOKKOS_LAMBDA(int i) {
        for (int c = 0; c < 3; ++c) motions(i).crossed[c] += moves(i).image[c];
      });
}

}  // namespace

void sum_over_world(double* values, int count) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

VerletRunner::VerletRunner(const Context& context, const BondedSystem& system,
                           const HaloOptions& options, double wind)
    : ranks_{context.rank(), context.size(), sum_over_world},
      box_(system.box),
      domain_(ParticleDomain::split(box_, context.size())),
      migration_(exec_, context, options),
      halo_(exec_, context, {options, ParticleRouting::direct}),
      bonded_(exec_, system.topology) {
  domain_.cutoff = 0.2;  // the first completeness check corrects it
  const std::vector<double> masses = masses_of(system.topology);
  const auto first_of = [&](int rank) { return std::int64_t(masses.size()) * rank / ranks_.size; };
  home_count_ = first_of(ranks_.rank + 1) - first_of(ranks_.rank);
  make_room(home_count_);
  const auto ids = Kokkos::create_mirror_view(ids_);
  const auto x = Kokkos::create_mirror_view(x_);
  const auto motions = Kokkos::create_mirror_view(motions_);
  for (std::int64_t row = 0; row < home_count_; ++row) {
    const std::int64_t id = ids(row) = first_of(ranks_.rank) + row;
    std::minstd_rand engine(std::uint64_t(id + 1) * 0x9e3779b97f4a7c15 >> 33);
    std::normal_distribution<double> thermal(wind, std::sqrt(kt_at_300_kelvin / masses[id]));
    motions(row) = {{thermal(engine), thermal(engine), thermal(engine)}, masses[id], {}};
    for (int c = 0; c < 3; ++c) x(row, c) = system.positions[id][c];
  }
  Kokkos::deep_copy(ids_, ids);
  Kokkos::deep_copy(x_, x);
  Kokkos::deep_copy(motions_, motions);
  repartition();
  compute_forces(false);
}

void VerletRunner::step() {
  advance(exec_, home_count_, motions_, f_, x_, time_step);
  if (++steps_ % steps_per_partition == 0) repartition();
  compute_forces(false);
  advance(exec_, home_count_, motions_, f_, x_, 0);
}

VerletRunner::Energies VerletRunner::energies() {
  compute_forces(true);
  double sums[2] = {bonded_.results(exec_).total_energy(), 0};
  const auto motions = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), motions_);
  for (std::int64_t row = 0; row < home_count_; ++row) {
    for (const double v : motions(row).velocity) sums[1] += 0.5 * motions(row).mass * v * v;
  }
  sum_over_world(sums, 2);
  return {sums[0], sums[1]};
}

std::vector<std::int64_t> VerletRunner::home_ids() const {
  const auto ids = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ids_);
  return {ids.data(), ids.data() + home_count_};
}

int VerletRunner::crossings() const {
  const auto motions = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), motions_);
  int sum = 0;
  for (std::int64_t row = 0; row < home_count_; ++row) {
    for (const int periods : motions(row).crossed) sum += periods;
  }
  return sum;
}

void VerletRunner::make_room(std::int64_t rows) {
  if (rows <= std::int64_t(ids_.size())) return;
  const std::int64_t capacity = rows + rows / 16;
  Kokkos::resize(ids_, capacity);
  Kokkos::resize(motions_, capacity);
  Kokkos::resize(x_, capacity);
  Kokkos::resize(f_, capacity);
}

void VerletRunner::repartition() {
  migration_.assign(exec_, domain_, x_, home_count_);
  make_room(migration_.row_count());
  migration_.move(exec_, {ids_, x_, motions_});
  home_count_ = migration_.home_count();
  count_crossings(exec_, migration_, motions_);
  for (;;) {
    ParticleDomain cells = domain_;  // an axis that is not cut needs no ghosts
    for (int axis = 0; axis < 3; ++axis) cells.box.periodic[axis] &= cells.ranks[axis] > 1;
    halo_.rebuild(exec_, cells, x_, home_count_);
    make_room(halo_.row_count());
    halo_.forward(exec_, {ids_});
    try {
      bonded_.bind(exec_, {ids_, home_count_, halo_.ghost_count()});
      return bonded_.check_complete(exec_, x_, box_, ranks_);
    } catch (const LostInteractions& lost) {
      domain_.cutoff = 1.1 * lost.cutoff;
    }
  }
}

void VerletRunner::compute_forces(bool with_energies) {
  Kokkos::deep_copy(exec_, f_, 0.0);
  halo_.start_forward(exec_, {x_});
  bonded_.start_forces(exec_, x_, box_, f_, {with_energies});
  halo_.finish(exec_);
  bonded_.finish_forces(exec_);
  halo_.reverse(exec_, {f_});
}

}  // namespace Sundog::Tools
