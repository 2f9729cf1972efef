#pragma once

#include <lammps/Adapter.hpp>

#include <dihedral.h>
#include <modify.h>
#include <neighbor.h>
#include <pair.h>

#include <map>

namespace Sundog::Lammps {

/// A CHARMM dihedral with a weight also has a pair of its outer atoms. That takes its parameters
/// from the pair style, and adds to that style's energies and virial.
class DihedralAdapter final : public ManyBodyAdapter<LAMMPS_NS::Dihedral> {
 public:
  DihedralAdapter(LAMMPS_NS::LAMMPS* lammps, const Style& style, int unused = 0)
      : ManyBodyAdapter(lammps, style, lammps->force->new_dihedral(style.name, 0, unused),
                        lammps->force->dihedral, lammps->force->dihedral_style,
                        &LAMMPS_NS::Atom::ndihedraltypes) {}

  void init_style() override {
    ManyBodyAdapter::init_style();
    // Sundog has no dielectric that grows with distance, and no call for each pair.
    const int* is_implicit = is_charmm() ? of_pair_style<int>("implicit") : nullptr;
    needs_stock_ = is_implicit != nullptr &&
                   (*is_implicit != 0 || !modify->get_compute_by_style("/tally$").empty());
  }

  void born_matrix(int type, int i, int j, int k, int l, double& slope,
                   double& curvature) override {
    stock_->born_matrix(type, i, j, k, l, slope, curvature);
  }

 private:
  static constexpr int no_pair = -1;

  bool is_charmm() const { return std::string_view(style_.name) == "charmm"; }
  List list() const override { return list_of(neighbor->dihedrallist, neighbor->ndihedrallist); }

  template <class T>
  T* of_pair_style(const char* name) const {
    int rank = 0;
    return force->pair != nullptr ? static_cast<T*>(force->pair->extract(name, rank)) : nullptr;
  }

  /// A pair has a type for each weight and each two types of atom.
  void load() override {
    ManyBodyAdapter::load();
    pair_forces_.reset();
    if (!is_charmm()) return;
    TypeTable table{Potential::pair_14};
    std::map<double, int> first_of_weight = {{0, no_pair}};
    first_pair_types_.clear();
    for (const Coefficients& of_type : coefficients_) {
      const double weight = of_type[3];
      const auto [first, is_new] =
          first_of_weight.try_emplace(weight, int(table.parameters.size() / 3));
      first_pair_types_.push_back(first->second);
      if (is_new) append_pair_types(weight, table.parameters);
    }
    if (!table.parameters.empty()) pair_forces_.emplace(table, comm->nthreads);
  }

  void append_pair_types(double weight, std::vector<double>& parameters) const {
    double* const* c12 = of_pair_style<double*>("lj14_3");
    double* const* c6 = of_pair_style<double*>("lj14_4");
    for (int i = 1; i <= atom->ntypes; ++i) {
      for (int j = 1; j <= atom->ntypes; ++j) {
        parameters.insert(parameters.end(),
                          {weight * c6[i][j], weight * c12[i][j], weight * force->qqrd2e});
      }
    }
  }

  void add_forces(const List& dihedrals) override {
    add_own_terms(dihedrals);
    if (!pair_forces_) return;
    LAMMPS_NS::Pair& pair = *force->pair;
    // A pair style that took its virial from the forces did so before these were added.
    if (vflag_global == LAMMPS_NS::VIRIAL_FDOTR) pair.vflag_either = pair.vflag_global = 1;
    const auto if_asked = [&](int flag, double* tally) {
      return evflag != 0 && flag != 0 ? tally : nullptr;
    };
    pair_forces_->add(
        pairs_of(dihedrals), atoms(),
        {if_asked(pair.eflag_global, &pair.eng_vdwl), if_asked(pair.eflag_global, &pair.eng_coul),
         if_asked(pair.vflag_global, pair.virial), if_asked(pair.eflag_atom, pair.eatom),
         if_asked(pair.vflag_atom, pair.vflag_atom != 0 ? *pair.vatom : nullptr)});
  }

  /// In every step, as Monte Carlo moves change the atoms' types without a word.
  List pairs_of(const List& dihedrals) {
    if (pairs_.size() < 3 * std::size_t(dihedrals.count))
      pairs_.resize(3 * std::size_t(dihedrals.count));
    const int* atom_types = atom->type;
    const int types = atom->ntypes;
    int* pair = pairs_.data();
    const int* end = dihedrals.rows + 5 * std::size_t(dihedrals.count);
    for (const int* dihedral = dihedrals.rows; dihedral < end; dihedral += 5) {
      const int i = dihedral[0];
      const int l = dihedral[3];
      const int first = first_pair_types_[dihedral[4]];
      pair[0] = i;
      pair[1] = l;
      pair[2] = first + (atom_types[i] - 1) * types + atom_types[l] - 1;
      pair += first == no_pair ? 0 : 3;
    }
    return {pairs_.data(), int((pair - pairs_.data()) / 3)};
  }

  std::optional<Forces> pair_forces_;
  std::vector<int> first_pair_types_;  // of each type of dihedral
  std::vector<int> pairs_;
};

}  // namespace Sundog::Lammps
