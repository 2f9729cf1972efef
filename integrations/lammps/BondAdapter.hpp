#pragma once

#include <impl/model/Sundog_Interactions.hpp>
#include <lammps/Adapter.hpp>

#include <bond.h>
#include <neighbor.h>
#include <update.h>

#include <cmath>

namespace Sundog::Lammps {

class BondAdapter final : public Adapter<LAMMPS_NS::Bond> {
 public:
  BondAdapter(LAMMPS_NS::LAMMPS* lammps, const Style& style, int unused = 0)
      : Adapter(lammps, style, lammps->force->new_bond(style.name, 0, unused), lammps->force->bond,
                lammps->force->bond_style, &LAMMPS_NS::Atom::nbondtypes) {}

  double equilibrium_distance(int type) override { return stock_->equilibrium_distance(type); }

  double single(int type, double square, int i, int j, double& force_factor) override {
    return stock_->single(type, square, i, j, force_factor);
  }

  void born_matrix(int type, double square, int i, int j, double& slope,
                   double& curvature) override {
    stock_->born_matrix(type, square, i, j, slope, curvature);
  }

 private:
  List list() const override { return list_of(neighbor->bondlist, neighbor->nbondlist); }

  void add_forces(const List& bonds) override {
    if (!add_own_terms(bonds)) return;
    for (int b = 0; b < bonds.count; ++b) complain_if_too_long(neighbor->bondlist[b]);
  }

  /// In LAMMPS's words, which users' scripts look for.
  void complain_if_too_long(const int* bond) {
    const double* from = atom->x[bond[0]];
    const double* to = atom->x[bond[1]];
    const double length = std::hypot(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    const double share = length / std::abs(coefficients_[bond[2]][1]);
    if (1 - share * share < Impl::least_kremer_grest_slack) {
      error->warning(FLERR, "FENE bond too long: {} {} {} {}", update->ntimestep,
                     atom->tag[bond[0]], atom->tag[bond[1]], length);
    }
    if (share >= 2) error->one(FLERR, "Bad FENE bond");
  }
};

}  // namespace Sundog::Lammps
