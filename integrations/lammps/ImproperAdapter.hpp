#pragma once

#include <lammps/Adapter.hpp>

#include <improper.h>
#include <neighbor.h>

namespace Sundog::Lammps {

class ImproperAdapter final : public ManyBodyAdapter<LAMMPS_NS::Improper> {
 public:
  ImproperAdapter(LAMMPS_NS::LAMMPS* lammps, const Style& style, int unused = 0)
      : ManyBodyAdapter(lammps, style, lammps->force->new_improper(style.name, 0, unused),
                        lammps->force->improper, lammps->force->improper_style,
                        &LAMMPS_NS::Atom::nimpropertypes) {
    std::copy_n(stock_->symmatoms, 4, symmatoms);
  }

  void born_matrix(int type, int i, int j, int k, int l, double& slope,
                   double& curvature) override {
    stock_->born_matrix(type, i, j, k, l, slope, curvature);
  }

 private:
  List list() const override { return list_of(neighbor->improperlist, neighbor->nimproperlist); }
};

}  // namespace Sundog::Lammps
