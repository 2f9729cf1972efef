#pragma once

#include <lammps/Adapter.hpp>

#include <angle.h>
#include <neighbor.h>

namespace Sundog::Lammps {

class AngleAdapter final : public ManyBodyAdapter<LAMMPS_NS::Angle> {
 public:
  AngleAdapter(LAMMPS_NS::LAMMPS* lammps, const Style& style, int unused = 0)
      : ManyBodyAdapter(lammps, style, lammps->force->new_angle(style.name, 0, unused),
                        lammps->force->angle, lammps->force->angle_style,
                        &LAMMPS_NS::Atom::nangletypes) {}

  double equilibrium_angle(int type) override { return stock_->equilibrium_angle(type); }
  double single(int type, int i, int j, int k) override { return stock_->single(type, i, j, k); }

  void born_matrix(int type, int i, int j, int k, double& slope, double& curvature) override {
    stock_->born_matrix(type, i, j, k, slope, curvature);
  }

 private:
  List list() const override { return list_of(neighbor->anglelist, neighbor->nanglelist); }
};

}  // namespace Sundog::Lammps
