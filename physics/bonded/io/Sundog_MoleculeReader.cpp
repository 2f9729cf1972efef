#include <impl/Sundog_Inline.hpp>
#include <io/Sundog_MoleculeReader.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace Sundog::Impl {
namespace {

constexpr const char* perturbed = "free-energy perturbation (a B state)";

struct Function {
  BondedSection section;
  int number;
  const char* name;
  std::optional<Potential> potential;  // none if Sundog lacks it
};

constexpr int connection_function = 5;  // a bond with no energy

const Function& find_function(BondedSection section, int number, const SourceLine& where) {
  using S = BondedSection;
  static constexpr Function functions[] = {
      {S::bonds, 1, "Bond", Potential::harmonic_bond},
      {S::bonds, 2, "G96Bond", {}},
      {S::bonds, 3, "Morse", {}},
      {S::bonds, 4, "Cubic_Bonds", {}},
      {S::bonds, 6, "Harmonic_Pot", {}},
      {S::bonds, 7, "FENE_Bonds", {}},
      {S::bonds, 8, "Tab_Bonds", {}},
      {S::bonds, 9, "Tab_Bonds_NC", {}},
      {S::bonds, 10, "Restraint_Pot", {}},
      {S::angles, 1, "Angle", Potential::harmonic_angle},
      {S::angles, 2, "G96Angle", {}},
      {S::angles, 3, "Bond-Cross", {}},
      {S::angles, 4, "BA-Cross", {}},
      {S::angles, 5, "U-B", Potential::urey_bradley},
      {S::angles, 6, "Quartic_Angles", {}},
      {S::angles, 8, "Tab_Angles", {}},
      {S::angles, 9, "Lin_Angle", {}},
      {S::angles, 10, "Restr_Angles", {}},
      {S::dihedrals, 1, "Proper_Dih", Potential::proper_dihedral},
      {S::dihedrals, 2, "Improper_Dih", Potential::harmonic_improper},
      {S::dihedrals, 3, "Ryckaert-Bell", Potential::ryckaert_bellemans},
      {S::dihedrals, 4, "Per_Imp_Dih", Potential::periodic_improper},
      {S::dihedrals, 5, "Fourier_Dih", {}},
      {S::dihedrals, 8, "Tab_Dih", {}},
      {S::dihedrals, 9, "Proper_Dih", Potential::proper_dihedral},
      {S::dihedrals, 10, "Restr_Dih", {}},
      {S::dihedrals, 11, "CBT_Dih", {}},
  };
  for (const Function& function : functions) {
    if (function.section == section && function.number == number) return function;
  }
  where.fail("there is no function ", number, " in this section");
}

const char* name_of(BondedSection section) {
  return section == BondedSection::bonds    ? "bonds"
         : section == BondedSection::angles ? "angles"
                                            : "dihedrals";
}

}  // namespace

MoleculeReader::MoleculeReader(std::string name, const ForceField& force_field)
    : force_field_(force_field), molecule_{std::move(name), 0, {}} {}

void MoleculeReader::read_atom(const Words& words, const SourceLine& where) {
  if (words.size() < 5) {
    where.fail("the line is too short for [ atoms ]: nr type resnr residue atom cgnr [charge]");
  }
  if (parse_integer(words[0]) != atom_count() + 1) {
    where.fail("expected atom number ", atom_count() + 1, ", but found ", quote(words[0]));
  }
  const auto charge_of = [&](int type, std::size_t word) {
    return word < words.size() ? where.real(words[word], "the charge")
                               : force_field_.atom_type(type).charge;
  };
  const int type = force_field_.find_atom_type(words[1], where);
  Atom atom = {type, type, charge_of(type, 6), charge_of(type, 6)};
  if (words.size() > 8) {
    atom.type_b = force_field_.find_atom_type(words[8], where);
    atom.charge_b = charge_of(atom.type_b, 9);
  }
  atoms_.push_back(atom);
  ++molecule_.atom_count;
}

MoleculeReader::InteractionLine MoleculeReader::parse(int atom_count, const Words& words,
                                                      const SourceLine& where) const {
  if (int(words.size()) < atom_count) {
    where.fail("expected ", atom_count, " atom numbers, but the line has ", words.size());
  }
  InteractionLine line;
  for (int a = 0; a < atom_count; ++a) {
    const int atom = int(where.integer(words[a], "an atom number", 1, molecule_.atom_count)) - 1;
    if (std::count(line.atoms.begin(), line.atoms.begin() + a, atom) > 0) {
      where.fail("atom ", atom + 1, " is repeated");
    }
    line.atoms[a] = atom;
    line.types[a] = atoms_[atom].type;
    line.changes_type |= atoms_[atom].type != atoms_[atom].type_b;
  }
  if (int(words.size()) > atom_count) {
    line.function = int(where.integer(words[atom_count], "the function", 1, 99));
  }
  line.parameters.where = where;
  for (std::size_t w = atom_count + 1; w < words.size(); ++w) {
    const auto value = parse_real(words[w]);
    if (!value) where.fail(quote(words[w]), " is neither a finite number nor a defined macro");
    line.parameters.values.push_back(*value);
  }
  return line;
}

const double* MoleculeReader::state_a(const FileParameters& parameters, std::size_t count,
                                      const SourceLine& user) {
  const std::vector<double>& values = parameters.values;
  if (values.size() != count && values.size() != 2 * count) {
    parameters.where.fail("expected ", count, " parameters, or ", 2 * count,
                          " with a B state, but found ", values.size());
  }
  if (!std::equal(values.data() + count, values.data() + values.size(), values.data())) {
    note_unsupported(perturbed, user);
  }
  return values.data();
}

void MoleculeReader::add_bonded(Potential potential, const InteractionLine& line,
                                const FileParameters& parameters) {
  const int count = parameters_per_interaction(potential);
  const double* p = state_a(parameters, count, line.parameters.where);
  const bool periodic =
      potential == Potential::proper_dihedral || potential == Potential::periodic_improper;
  if (periodic && (p[2] != std::trunc(p[2]) || std::abs(p[2]) > BondedTopology::max_multiplicity)) {
    parameters.where.fail("the multiplicity ", p[2], " is not a whole number within +-",
                          BondedTopology::max_multiplicity);
  }
  const bool is_bond = potential == Potential::harmonic_bond;
  const bool does_nothing = periodic ? p[1] == 0 : std::count(p, p + count, 0.0) == count;
  if (does_nothing && !is_bond) return;  // GROMACS drops these, so the counts agree

  InteractionList& list = molecule_.list_of(potential);
  list.atoms.insert(list.atoms.end(), line.atoms.begin(),
                    line.atoms.begin() + atoms_per_interaction(potential));
  const bool starts_with_angle = !is_bond && potential != Potential::ryckaert_bellemans;
  list.parameters.push_back(starts_with_angle ? p[0] * (pi / 180) : p[0]);
  list.parameters.insert(list.parameters.end(), p + 1, p + count);
}

void MoleculeReader::read_bonded(BondedSection section, const Words& words,
                                 const SourceLine& where) {
  const InteractionLine line = parse(int(section), words, where);
  if (section == BondedSection::bonds && line.function == connection_function) return;
  const Function& function = find_function(section, line.function, where);
  if (!function.potential) {
    return note_unsupported(
        concatenate(function.name, " ([ ", name_of(section), " ] function ", line.function, ')'),
        where);
  }
  if (!line.parameters.values.empty())
    return add_bonded(*function.potential, line, line.parameters);
  if (line.changes_type) note_unsupported(perturbed, where);
  for (const auto& term : force_field_.look_up(section, line.function, line.types, where)) {
    add_bonded(*function.potential, line, term);
  }
}

void MoleculeReader::read_pair(const Words& words, const SourceLine& where) {
  const InteractionLine line = parse(2, words, where);
  const std::vector<double>& given = line.parameters.values;
  const Atom& a = atoms_[line.atoms[0]];
  const Atom& b = atoms_[line.atoms[1]];
  LennardJones lj = {};
  double charges = 0;
  if (line.function == 1) {
    charges = force_field_.charge_scale_14() * a.charge * b.charge;
    if (a.charge * b.charge != a.charge_b * b.charge_b || (given.empty() && line.changes_type)) {
      note_unsupported(perturbed, where);
    }
    const FileParameters* listed =
        given.empty() ? force_field_.find_pair_type(a.type, b.type) : &line.parameters;
    const double* p = listed != nullptr ? state_a(*listed, 2, where) : nullptr;
    lj = p != nullptr ? force_field_.lennard_jones(p[0], p[1])
                      : force_field_.generate_pair(a.type, b.type, where);
  } else if (line.function == 2 && given.size() == 5) {
    charges = given[0] * given[1] * given[2];
    lj = force_field_.lennard_jones(given[3], given[4]);
  } else if (line.function == 2 && given.empty()) {
    return note_unsupported("[ pairs ] function 2 without parameters", where);
  } else {
    where.fail("a pair has function 1, or function 2 with fudgeQQ, two charges, V and W");
  }
  if (!std::isfinite(lj.c6 + lj.c12 + charges)) {
    where.fail("the pair's parameters come out as c6 = ", lj.c6, ", c12 = ", lj.c12,
               ", qq = ", charges);
  }
  molecule_.add(Potential::pair_14, {line.atoms[0], line.atoms[1]}, {lj.c6, lj.c12, charges});
}

void MoleculeReader::read_virtual_site(const Words& words, const SourceLine& where) {
  virtual_sites_[int(where.integer(words[0], "an atom number", 1, atom_count())) - 1] = where;
}

void MoleculeReader::note_unsupported(const std::string& what, const SourceLine& where) {
  constexpr std::size_t most_named = 32;
  const auto is_same = [&](const auto& noted) { return noted.first == what; };
  if (unsupported_.size() < most_named &&
      std::none_of(unsupported_.begin(), unsupported_.end(), is_same)) {
    unsupported_.emplace_back(what, where);
  }
}

MoleculeType MoleculeReader::take(std::string& unsupported) {
  // GROMACS places such an atom itself, spreads its force, and drops the terms that it makes
  // constant.
  for (const InteractionList& list : molecule_.lists) {
    for (const int atom : list.atoms) {
      const auto site = virtual_sites_.find(atom);
      if (site != virtual_sites_.end())
        note_unsupported("a bonded term on a virtual site", site->second);
    }
  }
  for (const auto& [what, where] : unsupported_) {
    unsupported += concatenate(where.text(), ": molecule ", quote(molecule_.name), " needs ", what,
                               ", which is not supported yet\n");
  }
  return std::move(molecule_);
}

}  // namespace Sundog::Impl
