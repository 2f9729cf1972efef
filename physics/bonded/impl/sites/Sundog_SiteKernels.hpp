#pragma once

#include <impl/base/Sundog_Share.hpp>
#include <impl/call/Sundog_BondedOutput.hpp>
#include <impl/kernels/Sundog_LaneSums.hpp>
#include <impl/kernels/Sundog_NearestImages.hpp>
#include <impl/kokkos/Sundog_LaneTeam.hpp>
#include <impl/sites/Sundog_SiteBinder.hpp>
#include <impl/sites/Sundog_SiteFormulas.hpp>

// A vector that is passed to a call goes through the stack, and stalls the load behind it.
#define SUNDOG_IMPL_INLINE_LAMBDA __attribute__((always_inline))

namespace Sundog::Impl {

/// What placing and spreading share.
template <class Real>
struct SiteKernel {
  using V = Vec<Real>;

  BondedCall<Real> arguments;
  Span<const SiteRule> rules;
  Span<const Real> values;
  SiteLevel level;

  SUNDOG_IMPL_INLINE const BondedCall<Real>& call() const { return arguments; }
  SUNDOG_IMPL_INLINE BondedCall<Real>& call() { return arguments; }

  SUNDOG_IMPL_INLINE V position(int row) const {
    const auto& x = arguments.positions;
    return {x(row, 0), x(row, 1), x(row, 2)};
  }

  /// In the kernels' unit.
  SUNDOG_IMPL_INLINE V nearest(const V& difference) const {
    const V d = arguments.scale * difference;
    return SUNDOG_IMPL_RARELY(dot(d, d) >= arguments.box.unique_below2)
               ? NearestImages<Real, Real>::of(d, arguments.box)
               : d;
  }

  SUNDOG_IMPL_INLINE int row_of(const BoundSite& site, int k) const {
    return level.rows[site.first_row + k];
  }

  /// Calls use(site, rule, values) for a range of sites, on the CPU. Most sites are those of a
  /// solvent, so a run of means of three atoms has a loop of its own, in which the rule is a
  /// constant.
  template <class Use>
  SUNDOG_IMPL_INLINE void for_each_site(int begin, int end, const Use& use) const {
    for (int index = begin; index < end;) {
      const int which = level.sites[index].rule;
      const SiteRule rule = rules[which];
      if (rule.kind != SiteRule::weighted || rule.atom_count != 3) {
        use(level.sites[index++], rule, &values[rule.first]);
        continue;
      }
      const Real weights[3] = {0, values[rule.first + 1], values[rule.first + 2]};
      for (; index < end && level.sites[index].rule == which; ++index)
        use(level.sites[index], SiteRule{SiteRule::weighted, 0, 3, 0}, weights);
    }
  }
};

template <class Real>
struct PlaceSitesKernel : SiteKernel<Real> {
  using V = Vec<Real>;

  Strided<Real, 2> output;

  SUNDOG_IMPL_INLINE void operator()(std::int64_t index) const {
    const BoundSite site = this->level.sites[index];
    const SiteRule rule = this->rules[site.rule];
    place(site, rule, &this->values[rule.first]);
  }

  /// The CPU kernel.
  SUNDOG_IMPL_INLINE void place_share(Share share) const {
    this->for_each_site(share.begin_of(this->level.count), share.end_of(this->level.count),
                        [&](const BoundSite& site, const SiteRule& rule, const Real* p)
                            SUNDOG_IMPL_INLINE_LAMBDA { place(site, rule, p); });
  }

  SUNDOG_IMPL_INLINE void place(const BoundSite& site, const SiteRule& rule, const Real* p) const {
    const KernelBox<Real>& box = this->arguments.box;
    const Real unscale = 1 / this->arguments.scale;
    const V first = this->position(this->row_of(site, 0));
    const auto r = [&](int k) SUNDOG_IMPL_INLINE_LAMBDA {
      return this->nearest(this->position(this->row_of(site, k)) - first);
    };
    V x = first + unscale * SiteFormulas<Real>::offset(rule, p, r);

    // A position that was never set may be anything, and must not spoil the new one.
    const V jump = this->arguments.scale * (x - this->position(site.row));
    if (SUNDOG_IMPL_RARELY(dot(jump, jump) >= box.unique_below2) &&
        dot(jump, jump) < 16 * (box.ax * box.ax + box.by * box.by + box.cz * box.cz))
      x += unscale * (NearestImages<Real, Real>::of(jump, box) - jump);
    output(site.row, 0) = x.x;
    output(site.row, 1) = x.y;
    output(site.row, 2) = x.z;
  }
};

template <class Real>
struct SpreadSitesKernel : SiteKernel<Real> {
  using V = Vec<Real>;

  /// add(row, force) adds to `forces`. `virial` is added to, unless it is null.
  template <class Target, class Add>
  SUNDOG_IMPL_INLINE void spread(const BoundSite& site, const SiteRule& rule, const Real* p,
                                 const Strided<Target, 2>& forces, const Add& add,
                                 Real* virial) const {
    const V force = {Real(forces(site.row, 0)), Real(forces(site.row, 1)),
                     Real(forces(site.row, 2))};
    forces(site.row, 0) = forces(site.row, 1) = forces(site.row, 2) = 0;
    const auto r = [&](int k) SUNDOG_IMPL_INLINE_LAMBDA {
      return this->nearest(this->position(this->row_of(site, k)) -
                           this->position(this->row_of(site, 0)));
    };

    // A weighted mean leaves the virial as it is.
    const bool changes_virial = virial != nullptr && rule.kind != SiteRule::weighted;
    const Real unscale = 1 / this->arguments.scale;
    if (changes_virial)
      add_virial(virial, -unscale * SiteFormulas<Real>::offset(rule, p, r), force);
    V rest = force;
    SiteFormulas<Real>::spread(rule, p, r, force,
                               [&](int k, const V& share) SUNDOG_IMPL_INLINE_LAMBDA {
                                 add(this->row_of(site, k), share);
                                 rest -= share;
                                 if (changes_virial) add_virial(virial, unscale * r(k), share);
                               });
    add(this->row_of(site, 0), rest);
  }

  /// The CPU kernel. Threads take whole blocks of molecules, so they need no atomics.
  template <class Target>
  SUNDOG_IMPL_INLINE void spread_share(Share share, const Strided<Target, 2> forces,
                                       bool with_virial) const {
    const auto add = [&](int row, const V& force) SUNDOG_IMPL_INLINE_LAMBDA {
      forces(row, 0) += Target(force.x);
      forces(row, 1) += Target(force.y);
      forces(row, 2) += Target(force.z);
    };
    double totals[virial_sums] = {};
    this->for_each_site(0, this->level.count,
                        [&](const BoundSite& site, const SiteRule& rule, const Real* p)
                            SUNDOG_IMPL_INLINE_LAMBDA {
                              if (share.count > 1 && int(site.block % share.count) != share.index)
                                return;
                              if (!with_virial || rule.kind == SiteRule::weighted)
                                return spread(site, rule, p, forces, add, nullptr);
                              Real virial[virial_sums] = {};
                              spread(site, rule, p, forces, add, virial);
                              for (int s = 0; s < virial_sums; ++s) totals[s] += virial[s];
                            });
    for (int s = 0; with_virial && s < virial_sums; ++s)
      add_to_sum(this->arguments, 0, s, totals[s]);
  }
};

/// The GPU kernel: a site in each lane.
template <class Exec, class Real>
struct GpuSpreadKernel : SpreadSitesKernel<Real> {
  static constexpr int width = 128;
  using Team = LaneTeam<Exec, width, LaneSums<Real, virial_sums, width>, 4>;

  bool with_virial;

  SUNDOG_IMPL_INLINE void operator()(const typename Team::Member& member) const {
    const Team team(member);
    const BondedCall<Real>& call = this->arguments;
    const auto add = [&](int row, const Vec<Real>& force) {
      add_atomically(call.forces, row, 0, force.x);
      add_atomically(call.forces, row, 1, force.y);
      add_atomically(call.forces, row, 2, force.z);
    };
    team.step([&](int lane) {
      Real virial[virial_sums] = {};
      if (const int index = team.index() * width + lane; index < this->level.count) {
        const BoundSite site = this->level.sites[index];
        const SiteRule rule = this->rules[site.rule];
        const Real* p = &this->values[rule.first];
        call.forces.floats
            ? this->spread(site, rule, p, call.forces.floats, add, with_virial ? virial : nullptr)
            : this->spread(site, rule, p, call.forces.doubles, add, with_virial ? virial : nullptr);
      }
      SUNDOG_IMPL_UNROLLED(s, virial_sums) {
        team.scratch()(s, lane) = virial[s];
      }
    });
    if (with_virial)
      team.scratch().add_up(
          team, [&](int sum, double total) { add_to_sum(call, team.index(), sum, total); });
  }
};

struct ClearGhostForcesKernel {
  RealTable forces;
  int home_count;

  KOKKOS_FUNCTION void operator()(std::int64_t ghost) const {
    for (int axis = 0; axis < 3; ++axis) {
      if (forces.floats) {
        forces.floats(home_count + ghost, axis) = 0;
      } else {
        forces.doubles(home_count + ghost, axis) = 0;
      }
    }
  }
};

}  // namespace Sundog::Impl
