#include <Sundog_ParticleHalo.hpp>
#include <Sundog_ParticleMigration.hpp>
#include <harness/HaloRunner.hpp>
#include <harness/ParticleCycle.hpp>
#include <impl/context/Sundog_Communicator.hpp>

#include <cmath>
#include <random>

namespace Sundog::Tools {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;

/// The most that an atom moves along each axis between two repartitions, in lattice spacings.
constexpr double most_drift = 0.28;

class WithSundog final : public ParticleCode {
 public:
  WithSundog(const Context& context, const ParticleDomain& domain,
             const ParticleHaloOptions& options, Atoms& atoms)
      : atoms_(atoms),
        domain_(domain),
        migration_(exec_, context, options),
        halo_(exec_, context, domain, atoms.x, atoms.home, options) {}

  void migrate() override {
    migration_.assign(exec_, domain_, atoms_.x, atoms_.home);
    migration_.move(exec_, {atoms_.x, atoms_.v, atoms_.ids});
    atoms_.home = int(migration_.home_count());
  }

  void find_ghosts() override {
    halo_.rebuild(exec_, domain_, atoms_.x, atoms_.home);
    halo_.forward(exec_, {shifted(atoms_.x, domain_.box), atoms_.ids});
    atoms_.rows = int(halo_.row_count());
  }

  void send_positions() override { halo_.forward(exec_, {shifted(atoms_.x, domain_.box)}); }
  void return_forces() override { halo_.reverse(exec_, {atoms_.f}); }

 private:
  Exec exec_;
  Atoms& atoms_;
  ParticleDomain domain_;
  ParticleMigration<> migration_;
  ParticleHalo<> halo_;
};

Atoms atoms_in(const CubicCell& cell, int count) {
  const double cells = std::pow(1 + 2 * cell.cutoff / cell.edge, 3);
  const double room = 2 * count * cells + 4096;
  SUNDOG_IMPL_REQUIRE(room < 3e8, "a cycle of ", count * cells,
                      " rows a rank is too large to time");
  const auto vectors = [&](const std::string& label) {
    return Atoms::Vectors(label, std::size_t(room));
  };
  Atoms atoms = {vectors("x"), vectors("v"), vectors("f"),
                 Kokkos::View<std::int64_t*>("ids", std::size_t(room)), count};
  const auto x = Kokkos::create_mirror_view(atoms.x);
  const auto v = Kokkos::create_mirror_view(atoms.v);
  const auto ids = Kokkos::create_mirror_view(atoms.ids);
  const auto side = std::int64_t(std::ceil(std::cbrt(count) - 1e-9));
  const double spacing = cell.edge / double(side);
  std::mt19937_64 engine(cell.rank);
  const auto unit = [&] { return double(engine() >> 11) * 0x1p-53; };
  for (int i = 0; i < count; ++i) {
    ids(i) = std::int64_t(cell.rank) * count + i;
    std::int64_t site = i * side * side * side / count;
    for (int c = 0; c < 3; ++c, site /= side) {
      x(i, c) = cell.low(c) + (double(site % side) + unit()) * spacing;
      v(i, c) = most_drift * spacing * (2 * unit() - 1);
    }
  }
  Kokkos::deep_copy(atoms.x, x);
  Kokkos::deep_copy(atoms.v, v);
  Kokkos::deep_copy(atoms.ids, ids);
  return atoms;
}

struct Drift {
  Atoms atoms;
  double sign;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (int c = 0; c < 3; ++c) atoms.x(i, c) += sign * atoms.v(i, c);
  }
};

CubicCell cell_for(const Context& context, const ParticleProblem& problem) {
  const RankGrid grid = rank_grid_for(problem.ranks, context.size());
  return {context.rank(), grid.ranks, grid.position_of(context.rank()), problem.cell_edge(),
          problem.cutoff};
}

}  // namespace

ParticleCycle::Code ParticleCycle::hand_written() {
  return Impl::runs_on_host<Exec> ? Code::loops : Code::kokkos;
}

bool ParticleCycle::suits_hand_written(const ParticleProblem& problem) {
  return !problem.eighth_shell && problem.cutoff > 0 && problem.cutoff < problem.cell_edge();
}

ParticleCycle::ParticleCycle(const Context& context, const ParticleProblem& problem, Code code,
                             const HaloOptions& options)
    : cell_(cell_for(context, problem)) {
  context.impl_communicator()->together([&] {
    atoms_ = atoms_in(cell_, problem.particles);
    if (code != Code::sundog)
      code_ = code == Code::loops ? plain_loops(cell_, atoms_) : plain_kokkos(cell_, atoms_);
  });
  if (code != Code::sundog) return;
  const ParticleDomain domain = {
      Box::rectangular(cell_.period(0), cell_.period(1), cell_.period(2)), cell_.ranks,
      cell_.cutoff, problem.eighth_shell ? Shell::eighth : Shell::full};
  code_ = std::make_unique<WithSundog>(
      context, domain,
      ParticleHaloOptions{options,
                          problem.direct ? ParticleRouting::direct : ParticleRouting::staged},
      atoms_);
}

void ParticleCycle::drift() {
  Impl::for_range("Sundog::Tools::drift", exec_, atoms_.home,
                  Drift{atoms_, cycles_++ % 2 == 0 ? 1.0 : -1.0});
  exec_.fence();
}

void ParticleCycle::step() {
  code_->send_positions();
  code_->return_forces();
}

CycleSeconds ParticleCycle::time_parts() {
  const auto time = [&](int calls, void (ParticleCode::*part)()) {
    return time_on_all_ranks(exec_,
                             [&] {
                               for (int call = 0; call < calls; ++call) (*code_.*part)();
                             }) /
           calls;
  };
  drift();
  CycleSeconds seconds;
  seconds.migrate = time(1, &ParticleCode::migrate);
  seconds.ghosts = time(1, &ParticleCode::find_ghosts);
  seconds.forward = time(CycleSeconds::steps, &ParticleCode::send_positions);
  seconds.reverse = time(CycleSeconds::steps, &ParticleCode::return_forces);
  seconds.step = time_on_all_ranks(exec_, [&] { step(); });
  seconds.cycle = time_whole();
  return seconds;
}

double ParticleCycle::time_whole() {
  drift();
  return time_on_all_ranks(exec_, [&] {
    code_->migrate();
    code_->find_ghosts();
    for (int s = 0; s < CycleSeconds::steps; ++s) step();
  });
}

std::array<double, 3> ParticleCycle::checksums() {
  Kokkos::deep_copy(atoms_.f, 1.0);
  code_->return_forces();
  exec_.fence();
  const auto x = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), atoms_.x);
  const auto f = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), atoms_.f);
  const auto ids = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), atoms_.ids);
  std::array<double, 3> sums = {double(atoms_.rows)};
  for (int i = 0; i < atoms_.rows; ++i) {
    const auto weight = double(ids(i) % 7 + 1);
    sums[1] += weight * (x(i, 0) * x(i, 0) + x(i, 1) * x(i, 1) + x(i, 2) * x(i, 2));
    sums[2] += i < atoms_.home ? weight * f(i, 0) : 0;
  }
  Kokkos::deep_copy(atoms_.f, 0.0);
  return sums;
}

void ParticleCycle::require_same(ParticleCycle& other) {
  const std::array<double, 3> own = checksums();
  const std::array<double, 3> theirs = other.checksums();
  double error = 0;
  for (int s = 0; s < 3; ++s) error = std::max(error, std::abs(own[s] - theirs[s]) / theirs[s]);
  SUNDOG_IMPL_REQUIRE(slowest(error) <= 1e-10,
                      "Sundog and the hand-written code disagree about the ghosts");
}

}  // namespace Sundog::Tools
