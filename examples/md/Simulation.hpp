#pragma once

// Velocity Verlet on bonded forces, over any number of ranks. Read it from the top.
//
// The box is cut into a cell for each rank. A rank moves its home atoms, and keeps copies of its
// neighbours' nearest atoms, the ghosts, in the rows behind them. Four plans do the work:
//
//   ParticleMigration  hands atoms that have left a cell to their new owner
//   ParticleHalo       sends positions to the ghosts, and their forces back
//   DomainBondedPlan   computes this rank's share of the interactions
//   VirtualSitePlan    places the atoms without mass, and hands the forces on them to the others
//
// Units are GROMACS's: nm, ps, u and kJ/mol.

#include <Sundog_DomainBondedPlan.hpp>
#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>
#include <Sundog_VirtualSitePlan.hpp>

#include <mpi.h>
#include <Kokkos_Core.hpp>

#include <cstdint>
#include <vector>

namespace Md {

using Exec = Kokkos::DefaultExecutionSpace;
using Vectors = Kokkos::View<double* [3], Kokkos::LayoutRight>;

/// What only an atom's owner needs. Sundog moves Views of any plain type.
struct Motion {
  double velocity[3];
  double mass;     // zero for a virtual site
  int crossed[3];  // how often it has left the box, along each box vector
};

struct Atom {
  std::int64_t id;  // its place in the topology
  Sundog::Vector3 position;
  Motion motion;
};

struct Energies {
  double potential, kinetic;
  double total() const { return potential + kinetic; }
};

inline void sum_over_ranks(double* values, int count) {
  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

class Simulation {
 public:
  static constexpr double time_step = 0.0005;
  static constexpr int steps_per_partition = 100;

  /// Each atom must be given to one rank, no matter which.
  Simulation(const Sundog::Context& context, const Sundog::BondedTopology& topology,
             const Sundog::Box& box, const std::vector<Atom>& atoms,
             const Sundog::HaloOptions& options = {})
      : ranks_{context.rank(), context.size(), sum_over_ranks},
        box_(box),
        domain_(cut_into_cells(box, context.size())),
        migration_(exec_, context, options),
        halo_(exec_, context, {options, Sundog::ParticleRouting::direct}),
        bonded_(exec_, topology),
        sites_(exec_, topology) {
    upload(atoms);
    repartition();
    compute_forces(false);
  }

  /// Nothing here waits for the device, unless the transport does.
  void step() {
    kick_and_drift();
    if (++steps_ % steps_per_partition == 0) repartition();
    compute_forces(false);
    kick();
  }

  /// The positions travel while the interactions among home atoms are computed.
  void compute_forces(bool with_energies) {
    Sundog::BondedOptions options;
    options.energies_and_virial = with_energies;
    options.restraint_positions = starts_;
    options.sites_are_placed = true;
    Kokkos::deep_copy(exec_, f_, 0.0);
    if (sites_.has_sites()) place_sites();

    halo_.start_forward(exec_, {x_});
    bonded_.start_forces(exec_, x_, box_, f_, options);
    halo_.finish(exec_);
    bonded_.finish_forces(exec_);
    halo_.reverse(exec_, {f_});
    if (sites_.has_sites()) spread_sites();
  }

  /// A site may be built on ghosts, so each of these two needs an exchange of its own.
  void place_sites() {
    halo_.forward(exec_, {x_});
    sites_.place(exec_, x_, box_);
  }

  void spread_sites() {
    sites_.spread(exec_, x_, box_, f_);
    halo_.reverse(exec_, {f_});
  }

  /// Sundog first says how many rows there will be. We make room, and it then fills them.
  void repartition() {
    migration_.assign(exec_, domain_, x_, home_count_);
    make_room(migration_.row_count());
    migration_.move(exec_, {ids_, x_, starts_, motions_});
    home_count_ = migration_.home_count();
    count_crossings();
    while (!find_ghosts_and_bind()) {
    }
  }

  /// Returns false, on all ranks alike, if the halo had to be widened for another try.
  bool find_ghosts_and_bind() {
    // The bonded plan finds nearest images itself, so an axis that is not cut needs no ghosts.
    Sundog::ParticleDomain cells = domain_;
    for (int axis = 0; axis < 3; ++axis) cells.box.periodic[axis] &= cells.ranks[axis] > 1;
    halo_.rebuild(exec_, cells, x_, home_count_);
    make_room(halo_.row_count());
    halo_.forward(exec_, {ids_});

    bonded_.bind(exec_, {ids_, home_count_, halo_.ghost_count()});
    if (sites_.has_sites()) sites_.bind(exec_, {ids_, home_count_, halo_.ghost_count()});
    try {
      bonded_.check_complete(exec_, x_, box_, ranks_);
      sites_.check_complete(exec_, x_, box_, ranks_);
      return true;
    } catch (const Sundog::LostInteractions& lost) {
      domain_.cutoff = 1.1 * lost.cutoff;
      return false;
    }
  }

  void kick_and_drift() {
    Kokkos::parallel_for("kick and drift", home_atoms(), Advance{x_, f_, motions_, time_step});
  }

  void kick() { Kokkos::parallel_for("kick", home_atoms(), Advance{x_, f_, motions_, 0}); }

  void count_crossings() {
    const auto moves = migration_.moves();
    const auto motions = motions_;
    Kokkos::parallel_for(
        "count crossings", home_atoms(), KOKKOS_LAMBDA(int i) {
          for (int axis = 0; axis < 3; ++axis) motions(i).crossed[axis] += moves(i).image[axis];
        });
  }

  /// Of the whole system.
  Energies energies() {
    compute_forces(true);
    const auto motions = motions_;
    double sums[2] = {bonded_.results(exec_).total_energy(), 0};
    Kokkos::parallel_reduce(
        "kinetic energy", home_atoms(),
        KOKKOS_LAMBDA(int i, double& sum) {
          for (const double v : motions(i).velocity) sum += 0.5 * motions(i).mass * v * v;
        },
        sums[1]);
    sum_over_ranks(sums, 2);
    return {sums[0], sums[1]};
  }

  /// This rank's, where they would be if they had never been put back into the box.
  std::vector<Atom> download() const {
    const auto ids = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), ids_);
    const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), x_);
    const auto motions = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), motions_);
    std::vector<Atom> atoms;
    for (std::int64_t i = 0; i < home_count_; ++i) {
      Atom& atom = atoms.emplace_back(Atom{ids(i), {x(i, 0), x(i, 1), x(i, 2)}, motions(i)});
      for (int axis = 0; axis < 3; ++axis) {
        for (int c = 0; c < 3; ++c)
          atom.position[c] += atom.motion.crossed[axis] * box_.vectors[axis][c];
      }
    }
    return atoms;
  }

  const Sundog::ParticleDomain& domain() const { return domain_; }
  std::int64_t home_count() const { return home_count_; }
  std::int64_t ghost_count() const { return halo_.ghost_count(); }

  /// Half a step's push, and then a flight of this length.
  struct Advance {
    Vectors x, f;
    Kokkos::View<Motion*> motions;
    double flight;

    KOKKOS_FUNCTION void operator()(int i) const {
      Motion& motion = motions(i);
      const double push = motion.mass > 0 ? 0.5 * time_step / motion.mass : 0;
      for (int c = 0; c < 3; ++c) {
        motion.velocity[c] += push * f(i, c);
        if (flight > 0) x(i, c) += flight * motion.velocity[c];
      }
    }
  };

 private:
  static Sundog::ParticleDomain cut_into_cells(Sundog::Box box, int rank_count) {
    for (int axis = 0; axis < 3; ++axis) {  // the outer cells of an open axis have no end
      if (!box.periodic[axis]) box.vectors[axis][axis] = 1;
    }
    Sundog::ParticleDomain domain = Sundog::ParticleDomain::split(box, rank_count);
    domain.cutoff = 0.2;  // a guess, which the first check corrects
    return domain;
  }

  using Range = Kokkos::RangePolicy<Exec>;
  Range home_atoms() const { return {exec_, 0, Range::member_type(home_count_)}; }

  void make_room(std::int64_t rows) {
    if (rows <= std::int64_t(ids_.size())) return;
    rows += rows / 16;
    Kokkos::resize(ids_, rows);
    Kokkos::resize(motions_, rows);
    for (Vectors* vectors : {&x_, &f_, &starts_}) Kokkos::resize(*vectors, rows);
  }

  void upload(const std::vector<Atom>& atoms) {
    home_count_ = std::int64_t(atoms.size());
    make_room(home_count_);
    const auto ids = Kokkos::create_mirror_view(ids_);
    const auto x = Kokkos::create_mirror_view(x_);
    const auto motions = Kokkos::create_mirror_view(motions_);
    for (std::int64_t i = 0; i < home_count_; ++i) {
      ids(i) = atoms[i].id;
      motions(i) = atoms[i].motion;
      for (int c = 0; c < 3; ++c) x(i, c) = atoms[i].position[c];
    }
    Kokkos::deep_copy(ids_, ids);
    Kokkos::deep_copy(motions_, motions);
    Kokkos::deep_copy(x_, x);
    Kokkos::deep_copy(starts_, x);
  }

  Exec exec_;
  Sundog::RankGroup ranks_;
  Sundog::Box box_;
  Sundog::ParticleDomain domain_;
  Sundog::ParticleMigration<> migration_;
  Sundog::ParticleHalo<> halo_;
  Sundog::DomainBondedPlan<double> bonded_;
  Sundog::VirtualSitePlan<double> sites_;

  std::int64_t steps_ = 0, home_count_ = 0;
  Kokkos::View<std::int64_t*> ids_{"ids", 0};
  Kokkos::View<Motion*> motions_{"motions", 0};
  Vectors x_{"positions", 0}, f_{"forces", 0};
  Vectors starts_{"starting positions", 0};  // position restraints pull towards these
};

}  // namespace Md
