#include <impl/base/Sundog_Inline.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <io/Sundog_GromacsText.hpp>
#include <io/top/Sundog_MoleculeReader.hpp>
#include <io/top/Sundog_SiteLines.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iterator>
#include <set>

namespace Sundog::Impl {
namespace {

constexpr int connection_function = 5;  // a bond with no energy

/// One state of a line's parameters. Without a state B of their own, that equals state A.
const double* state_of(const FileParameters& parameters, std::size_t count, bool may_have_b,
                       bool state_b) {
  const std::size_t given = parameters.values.size();
  if (given != count && !(may_have_b && given == 2 * count)) {
    parameters.where.fail("expected ", count, " parameters, ",
                          may_have_b ? concatenate("or ", 2 * count, " with a B state, ") : "",
                          "but found ", given);
  }
  return &parameters.values[state_b ? given - count : 0];
}

std::array<double, max_parameters> converted(const TopFunction& function,
                                             const FileParameters& parameters, bool state_b,
                                             bool is_reversed = false) {
  const Potential potential = function.potential;
  const int count = function.file_parameters > 0 ? function.file_parameters
                                                 : parameters_per_interaction(potential);
  std::array<double, max_parameters> p = {};
  std::copy_n(
      state_of(parameters, count,
               has_state_b(potential) || function.has(TopFunction::ignores_state_b), state_b),
      count, p.begin());
  if (function.has(TopFunction::degrees)) p[0] *= pi / 180;
  if (function.has(TopFunction::more_degrees)) p[1] *= pi / 180;
  if (function.has(TopFunction::dropped_without_k) && std::abs(p[2] - std::round(p[2])) <= 0.01)
    p[2] = std::round(p[2]);
  if (is_reversed && potential == Potential::linear_angle) p[0] = 1 - p[0];
  return p;
}

}  // namespace

MoleculeReader::MoleculeReader(std::string name, const ForceField& force_field,
                               const TopOptions& options, TableFiles& tables)
    : force_field_(force_field), options_(options), tables_(tables), molecule_{{std::move(name)}} {
  molecule_.pair_charges =
      options.charges_from_call ? PairCharges::from_call : PairCharges::in_parameters;
}

void MoleculeReader::read_atom(const Words& words, const SourceLine& where) {
  if (words.size() < 5) {
    where.fail("the line is too short for [ atoms ]: nr type resnr residue atom cgnr [charge]");
  }
  if (parse_integer(integer_part(words[0])) != atom_count() + 1) {
    where.fail("expected atom number ", atom_count() + 1, ", but found ", quote(words[0]));
  }
  const int type = force_field_.find_atom_type(words[1], where);
  const ForceField::AtomType& defaults = force_field_.atom_type(type);
  const std::vector<double> given = leading_numbers(words, 6);  // the charge and the mass
  const double charge = given.empty() ? defaults.charge : given[0];
  Atom atom = {type, type, charge, charge, std::string(words[3])};
  if (given.size() >= 2 && words.size() > 8) {
    atom.type_b = force_field_.find_atom_type(words[8], where);
    const std::vector<double> of_state_b = leading_numbers(words, 9);
    atom.charge_b = of_state_b.empty() ? force_field_.atom_type(atom.type_b).charge : of_state_b[0];
  }
  molecule_.type_names.push_back(defaults.name);
  molecule_.initials.push_back(char(std::toupper(static_cast<unsigned char>(words[4][0]))));
  molecule_.masses.push_back(given.size() >= 2 ? given[1] : defaults.mass);
  molecule_.charges.push_back(atom.charge);
  atoms_.push_back(std::move(atom));
  ++molecule_.atom_count;
}

void MoleculeReader::append_copies(const MoleculeReader& molecule, std::int64_t count) {
  copies_from_atom_[atom_count()] = &molecule;
  molecule_.atom_count += int(count * std::int64_t(molecule.atoms_.size()));
}

const MoleculeReader::Atom& MoleculeReader::atom(int index) const {
  if (copies_from_atom_.empty()) return atoms_[index];
  const auto& [first, molecule] = *std::prev(copies_from_atom_.upper_bound(index));
  return molecule->atoms_[(index - first) % molecule->atoms_.size()];
}

MoleculeReader::InteractionLine MoleculeReader::parse(int atom_count, const Words& words,
                                                      const SourceLine& where,
                                                      bool may_repeat_atoms) const {
  if (int(words.size()) < atom_count) {
    where.fail("expected ", atom_count, " atom numbers, but the line has ", words.size());
  }
  InteractionLine line;
  for (int a = 0; a < atom_count; ++a) {
    const int index = read_atom_number(words[a], molecule_, where);
    if (!may_repeat_atoms && std::count(line.atoms.begin(), line.atoms.begin() + a, index) > 0) {
      where.fail("atom ", index + 1, " is repeated");
    }
    line.atoms[a] = index;
    line.types[a] = atom(index).type;
    line.types_b[a] = atom(index).type_b;
  }
  // As in GROMACS, the line ends at the first word that is no number.
  line.parameters.where = where;
  std::size_t next = atom_count;
  if (next < words.size() && parse_integer(integer_part(words[next]))) {
    line.function = int(where.integer(integer_part(words[next++]), "the function", 0, 99));
    line.parameters.values = leading_numbers(words, next);
  }
  if (next < words.size()) line.text = words[next];
  return line;
}

void MoleculeReader::add_bonded(Potential potential, const InteractionLine& line,
                                const Parameters& a, const Parameters& b) {
  const double* state_b = has_state_b(potential) ? b.data() : nullptr;
  const std::string fault = is_tabulated(potential)
                                ? ""
                                : fault_in_parameters(potential, a.data(), state_b,
                                                      {force_field_.maps().maps().size(), {}});
  if (!fault.empty()) line.parameters.where.fail(name_of(term_of(potential)), ": ", fault);
  molecule_.list_of(potential).add(line.atoms.data(), a.data(), state_b);
}

/// The constants follow from the shells' charges in state A.
MoleculeReader::Parameters MoleculeReader::polarization_parameters(Potential potential,
                                                                   const InteractionLine& line,
                                                                   const Parameters& given) const {
  const auto coupling = [&](int first, int second) {
    return gromacs_coulomb_constant * atom(line.atoms[first]).charge *
           atom(line.atoms[second]).charge;
  };
  if (potential == Potential::thole_polarization)
    return {coupling(1, 3), given[0] * std::pow(given[1] * given[2], -1.0 / 6)};
  if (potential == Potential::water_polarization)
    return {coupling(4, 4) / given[0], coupling(4, 4) / given[1], coupling(4, 4) / given[2],
            given[4]};
  return {coupling(1, 1) / given[0], given[1], given[2]};
}

/// `given` is the label, the type, low, up1, up2 and a factor. Adjacent lines of one label make one
/// restraint.
void MoleculeReader::add_distance_restraint(const InteractionLine& line, const Parameters& given) {
  const SourceLine& where = line.parameters.where;
  const auto [kind, constant, is_conservative] = options_.distance_restraints;
  const bool is_intermolecular = !copies_from_atom_.empty();  // grompp never removes those
  if (kind == DistanceRestraintOptions::off && !is_intermolecular) return;
  if (kind > DistanceRestraintOptions::simple)
    return note_unsupported(kind == DistanceRestraintOptions::ensemble
                                ? "ensemble distance restraints"
                                : "time-averaged distance restraints",
                            where);

  InteractionList& list = molecule_.list_of(Potential::distance_restraint);
  const std::size_t length = parameters_per_interaction(list.potential);
  const bool continues = last_restraint_ && (*last_restraint_)[0] == given[0];
  if (continues && *last_restraint_ != given)
    where.fail("the pairs of label ", given[0], " have different parameters");
  const double place =
      continues ? list.parameters[list.parameters.size() - length + RestraintPairs::count] : 0;
  const Parameters p = {given[2],
                        given[3],
                        given[4],
                        constant * given[5],
                        place + 1,
                        place,
                        is_conservative || given[1] == 2 ? 1.0 : 0.0};
  add_bonded(list.potential, line, p, p);
  for (std::size_t pair = list.size() - std::size_t(place + 1); pair < list.size(); ++pair)
    list.parameters[pair * length + RestraintPairs::count] = place + 1;
  if (std::set<int>(list.atoms.end() - 2 * std::ptrdiff_t(place + 1), list.atoms.end()).size() >
      BondedTopology::max_restraint_atoms)
    where.fail("the pairs of label ", given[0], " have more than ",
               BondedTopology::max_restraint_atoms, " atoms");
  last_restraint_ = given;
}

/// `a` and `b` are as in the file, but for their angles.
void MoleculeReader::add_function(const TopFunction& function, const InteractionLine& line,
                                  Parameters a, Parameters b) {
  const Potential potential = function.potential;
  const SourceLine& where = line.parameters.where;
  // GROMACS drops these, so the counts agree.
  if (function.has(TopFunction::dropped_if_zero) && a == Parameters{} && b == a) return;
  if (function.has(TopFunction::dropped_without_k) && a[1] == 0 && b[1] == 0) return;

  if (potential == Potential::distance_restraint) return add_distance_restraint(line, a);
  if (potential == Potential::periodic_improper) b[2] = a[2];
  if (potential >= Potential::polarization && potential <= Potential::water_polarization)
    a = polarization_parameters(potential, line, a);
  if (is_tabulated(potential)) {
    if (a[0] != b[0]) where.fail("the states A and B have different tables");
    a[0] = b[0] = tables_.note(potential, a[0], where);
  }
  add_bonded(potential, line, a, b);
}

/// Only virtual sites need its length, so it may have none.
void MoleculeReader::add_constraint(const InteractionLine& line) {
  const auto match = force_field_.find(BondedSection::constraints, line.function, line.types);
  const std::vector<double>& values = line.parameters.values.empty() && match
                                          ? match->terms->front().values
                                          : line.parameters.values;
  molecule_.constraints.emplace(pair_of(line.atoms[0], line.atoms[1]),
                                values.empty() ? NAN : values[0]);
}

/// grompp takes it for a constraint between the oxygen and the first hydrogen alone.
void MoleculeReader::read_settle(const Words& words, const SourceLine& where) {
  const int oxygen = read_atom_number(words[0], molecule_, where);
  molecule_.constraints.emplace(pair_of(oxygen, oxygen + 1), NAN);
}

/// State B is that of the entry for the B types, or if there is none, of the entry for the A types.
void MoleculeReader::add_looked_up(const TopFunction& function, const InteractionLine& line) {
  const SourceLine& where = line.parameters.where;
  if (!line.text.empty() && !force_field_.find(function.section, line.function, line.types))
    where.fail(quote(line.text), " is neither a finite number nor a defined macro");
  const ForceField::Match a =
      force_field_.look_up(function.section, line.function, line.types, where);
  const ForceField::Match b =
      line.types_b == line.types
          ? a
          : force_field_.find(function.section, line.function, line.types_b).value_or(a);
  if (a.terms != b.terms && (a.terms->size() > 1 || b.terms->size() > 1)) {
    where.fail(
        "the states A and B match different dihedral types with several terms; give each term its "
        "own line");
  }
  for (std::size_t t = 0; t < a.terms->size(); ++t) {
    add_function(function, line, converted(function, (*a.terms)[t], false, a.is_reversed),
                 converted(function, (*b.terms)[t], true, b.is_reversed));
  }
}

void MoleculeReader::read_bonded(BondedSection section, const Words& words, const SourceLine& where,
                                 LeapOrder* leap_order) {
  InteractionLine line =
      parse(atoms_in(section), words, where, section == BondedSection::angle_restraints);
  if (section == BondedSection::constraints) return add_constraint(line);
  if (section == BondedSection::bonds && line.function == connection_function) return;
  const TopFunction& function = find_function(section, line.function, where);

  const bool is_improper = function.potential == Potential::harmonic_improper ||
                           function.potential == Potential::periodic_improper;
  const auto match = leap_order != nullptr && is_improper
                         ? force_field_.find(section, line.function, line.types)
                         : std::nullopt;
  if (match) {
    const auto& [i, j, k, l, unused] = line.atoms;
    const bool has_force = converted(function, match->terms->front(), false)[1] != 0;
    const LeapOrder::Atoms atoms =
        leap_order->reorder(line.function, {i, j, k, l}, force_field_.names_in(*match), has_force);
    std::copy(atoms.begin(), atoms.end(), line.atoms.begin());
  }
  if (line.parameters.values.empty()) return add_looked_up(function, line);
  add_function(function, line, converted(function, line.parameters, false),
               converted(function, line.parameters, true));
}

MoleculeReader::Parameters MoleculeReader::pair_parameters(const InteractionLine& line,
                                                           bool state_b) const {
  const std::vector<double>& given = line.parameters.values;
  const auto charge_of = [&](int a) {
    return state_b ? atom(line.atoms[a]).charge_b : atom(line.atoms[a]).charge;
  };
  double charges = force_field_.charge_scale_14() * charge_of(0) * charge_of(1);
  LennardJones lj = {};
  if (given.empty() && line.function == 1) {
    const ForceField::AtomTypes& types = state_b ? line.types_b : line.types;
    lj = force_field_.pair_of(types[0], types[1], line.parameters.where);
  } else if (line.function == 1) {
    const double* p = state_of(line.parameters, 2, true, state_b);
    lj = force_field_.lennard_jones(p[0], p[1]);
  } else if (given.size() <= 1) {  // GROMACS gives such a pair no Lennard-Jones part
    if (!given.empty()) charges = given[0] * charge_of(0) * charge_of(1);
  } else {
    const double* p = state_of(line.parameters, 5, false, false);
    charges = p[0] * p[1] * p[2];
    lj = force_field_.lennard_jones(p[3], p[4]);
  }
  return {lj.c6, lj.c12, charges};
}

/// GROMACS softens a perturbed pair that has no repulsion in one of its states.
bool MoleculeReader::needs_soft_core(const InteractionLine& line, const Parameters& a,
                                     const Parameters& b) const {
  const bool is_perturbed = a != b || line.types != line.types_b;
  const bool is_nothing = a == Parameters{} && b == a;
  return options_.soft_core && line.function == 1 && is_perturbed && !is_nothing &&
         (a[1] == 0 || b[1] == 0);
}

void MoleculeReader::read_pair(const Words& words, const SourceLine& where) {
  const InteractionLine line = parse(2, words, where);
  if (line.function != 1 && line.function != 2)
    where.fail("there is no function ", line.function, " in [ pairs ]");
  Parameters a = pair_parameters(line, false);
  Parameters b = pair_parameters(line, line.function == 1);
  if (force_field_.repulsion_power() != 12)
    return note_unsupported(
        concatenate("pairs with a repulsion power of ", force_field_.repulsion_power()), where);
  if (needs_soft_core(line, a, b)) return note_unsupported("a pair with a soft core", where);
  if (molecule_.pair_charges == PairCharges::from_call) {
    if (line.function == 2 || a[2] != b[2]) {
      return note_unsupported(line.function == 2
                                  ? "a pair with its own charges under charges_from_call"
                                  : "charges with a state B under charges_from_call",
                              where);
    }
    a[2] = b[2] = force_field_.charge_scale_14();
  }
  add_bonded(Potential::pair_14, line, a, b);
}

void MoleculeReader::read_cmap(const Words& words, const SourceLine& where) {
  const InteractionLine line = parse(MapTable::atoms, words, where);
  const std::vector<double>& given = line.parameters.values;
  if (line.function != 1 || given.size() > 2)
    where.fail("a line of [ cmap ] is five atoms, the function 1, and perhaps the number of a map");
  const MapTable& table = force_field_.maps();
  MapTable::Names types;
  MapTable::Names residues;
  for (std::size_t a = 0; a < MapTable::atoms; ++a) {
    types[a] = force_field_.bonded_type_name(line.types[a]);
    residues[a] = atom(line.atoms[a]).residue;
  }
  const auto number = given.empty()
                          ? 0
                          : where.integer(words[MapTable::atoms + 1], "the number of the map", 0,
                                          std::int64_t(table.maps().size()));
  const Parameters map = {double(number > 0 ? number - 1 : table.find(types, residues, where))};
  add_bonded(Potential::cmap, line, map, map);
}

void MoleculeReader::note_unsupported(const std::string& what, const SourceLine& where) {
  constexpr std::size_t most_named = 32;
  const auto is_same = [&](const auto& noted) { return noted.first == what; };
  if (unsupported_.size() < most_named &&
      std::none_of(unsupported_.begin(), unsupported_.end(), is_same)) {
    unsupported_.emplace_back(what, where);
  }
}

std::string MoleculeReader::unsupported() const {
  std::string unsupported;
  for (const auto& [what, where] : unsupported_) {
    unsupported += concatenate(where.text(), ": molecule ", quote(molecule_.name), " needs ", what,
                               ", which is not supported\n");
  }
  return unsupported;
}

}  // namespace Sundog::Impl
