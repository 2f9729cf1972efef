// grompp's rules are not those of geometry: it keeps some terms that are constant, and removes some
// that are not. Its numbers need just these.

#include <impl/model/Sundog_SiteLevels.hpp>
#include <io/grompp/Sundog_RawMolecule.hpp>

namespace Sundog::Impl {
namespace {

using C = SiteConstruction;

bool has_fixed_distance(const VirtualSite* site) {
  return site->construction == C::three_fd || site->construction == C::three_fad ||
         site->construction == C::four_fd || site->construction == C::four_fdn;
}

/// The atoms of a term, sorted into sites and others. A weighted site counts as neither.
class SortedAtoms {
 public:
  SortedAtoms(const RawMolecule& molecule, const std::vector<int>& site_of_atom,
              const Interaction& term)
      : constraints_(molecule.constraints) {
    for (int a = 0; a < term.atom_count; ++a) {
      const int index = site_of_atom[term.atoms[a]];
      if (index == no_site) {
        others_.push_back(term.atoms[a]);
      } else if (molecule.virtual_sites[index].construction != C::weighted) {
        sites_.push_back(&molecule.virtual_sites[index]);
      }
    }
    if (!sites_.empty()) frame_ = sites_[0]->atoms;
  }

  bool is_constant_bond() const {
    if (sites_.empty()) return false;
    const bool are_fixed = std::all_of(sites_.begin(), sites_.end(), has_fixed_distance);
    return is_within_frame(true) && ((are_fixed && are_first_two()) || is_frame_rigid());
  }

  bool is_constant_angle() const {
    const bool are_fixed = std::all_of(sites_.begin(), sites_.end(), [](const VirtualSite* site) {
      return site->construction == C::three_fad;
    });
    return is_within_frame(true) && ((are_fixed && are_first_two()) || is_frame_rigid());
  }

  bool is_constant_dihedral() const { return !sites_.empty() && is_within_frame(false); }

 private:
  bool are_among_first(const std::vector<int>& atoms, std::size_t count) const {
    const auto end = frame_.begin() + std::ptrdiff_t(std::min(count, frame_.size()));
    return std::all_of(atoms.begin(), atoms.end(),
                       [&](int atom) { return std::find(frame_.begin(), end, atom) != end; });
  }

  bool are_first_two() const { return are_among_first(others_, 2); }

  bool is_within_frame(bool minds_other_sizes) const {
    return are_among_first(others_, frame_.size()) &&
           std::all_of(sites_.begin(), sites_.end(), [&](const VirtualSite* site) {
             return site->atoms.size() == frame_.size()
                        ? are_among_first(site->atoms, frame_.size())
                        : !minds_other_sizes;
           });
  }

  /// Whether constraints form a ring through its atoms.
  bool is_frame_rigid() const {
    for (std::size_t a = 0; a < frame_.size(); ++a) {
      if (constraints_.count(pair_of(frame_[a], frame_[(a + 1) % frame_.size()])) == 0)
        return false;
    }
    return true;
  }

  const PairLengths& constraints_;
  std::vector<const VirtualSite*> sites_;
  std::vector<int> others_;
  std::vector<int> frame_;  // what the first site is built on
};

}  // namespace

void remove_constant_terms(RawMolecule& molecule) {
  if (molecule.virtual_sites.empty()) return;
  const std::vector<int> site_of_atom = sites_of_atoms(molecule);
  const auto remove = [&](const auto& potentials, bool (SortedAtoms::*is_constant)() const) {
    remove_interactions(molecule, potentials, [&](const Interaction& term) {
      return (SortedAtoms(molecule, site_of_atom, term).*is_constant)();
    });
  };
  constexpr Potential dihedral_potentials[] = {Potential::proper_dihedral,
                                               Potential::harmonic_improper};
  remove(bond_potentials, &SortedAtoms::is_constant_bond);
  remove(angle_potentials, &SortedAtoms::is_constant_angle);
  remove(dihedral_potentials, &SortedAtoms::is_constant_dihedral);
}

}  // namespace Sundog::Impl
