#include <io/Sundog_GromacsText.hpp>
#include <io/top/Sundog_ForceField.hpp>

#include <algorithm>
#include <bitset>
#include <cctype>
#include <cmath>
#include <tuple>

namespace Sundog::Impl {
namespace {

constexpr int wildcard = -1;
constexpr int largest_function = 99;

void require_words(const Words& words, std::size_t least, const char* layout,
                   const SourceLine& where) {
  if (words.size() < least) where.fail("the line is too short for ", layout);
}

bool is_particle_type(const Words& words, std::size_t w) {
  return w < words.size() && words[w].size() == 1 &&
         std::isalpha(static_cast<unsigned char>(words[w][0])) != 0;
}

}  // namespace

bool ForceField::Key::operator<(const Key& b) const {
  return std::tie(types, section, function) < std::tie(b.types, b.section, b.function);
}

ForceField::Key ForceField::key_of(BondedSection section, int function, BondedTypes types) {
  BondedTypes backwards = types;
  std::reverse(backwards.begin(), backwards.begin() + atoms_in(section));
  const bool shares_table = section == BondedSection::dihedrals && function == 9;
  return {section, shares_table ? 1 : function, std::min(types, backwards)};
}

int ForceField::bonded_type_named(std::string_view name) {
  const auto [entry, is_new] =
      bonded_type_index_.try_emplace(std::string(name), int(bonded_type_names_.size()));
  if (is_new) bonded_type_names_.emplace_back(name);
  return entry->second;
}

void ForceField::read_defaults(const Words& words, const SourceLine& where) {
  if (std::exchange(has_defaults_, true)) where.fail("there is a second line of [ defaults ]");
  require_words(words, 2, "[ defaults ]: nbfunc comb-rule [gen-pairs fudgeLJ fudgeQQ]", where);
  const auto choice = [&](std::string_view word, const char* meaning,
                          std::initializer_list<std::string_view> names) {
    const auto* named = std::find(names.begin(), names.end(), to_lower(word));
    return named != names.end()
               ? int(named - names.begin()) + 1
               : int(where.integer(integer_part(word), meaning, 1, std::int64_t(names.size())));
  };
  const bool is_buckingham = choice(words[0], "nbfunc", {"lj", "buckingham"}) == 2;
  combination_rule_ = choice(words[1], "comb-rule", {"geometric", "arithmetic", "geomsigeps"});
  generate_pairs_ = words.size() > 2 && to_lower(words[2])[0] == 'y';
  if (generate_pairs_ && is_buckingham) where.fail("gen-pairs needs nbfunc 1, Lennard-Jones");
  const std::vector<double> numbers = leading_numbers(words, 3);
  if (!numbers.empty()) fudge_lj_ = numbers[0];
  if (numbers.size() > 1) fudge_qq_ = numbers[1];
  if (numbers.size() > 2) repulsion_power_ = numbers[2];
}

void ForceField::read_atom_type(const Words& words, const SourceLine& where) {
  if (!has_defaults_) where.fail("[ atomtypes ] needs a [ defaults ] line before it");
  const std::size_t ptype = is_particle_type(words, 5) ? 5 : is_particle_type(words, 3) ? 3 : 4;
  require_words(words, ptype + 3,
                "[ atomtypes ]: name [bonded-type] [atomic-number] mass charge ptype V W", where);
  const bool has_bonded_type = ptype == 5 || (ptype == 4 && !parse_integer(words[1]));
  const auto [entry, is_new] =
      atom_type_index_.try_emplace(std::string(words[0]), int(atom_types_.size()));
  if (is_new) atom_types_.emplace_back();
  atom_types_[entry->second] = {entry->first,
                                bonded_type_named(words[has_bonded_type ? 1 : 0]),
                                where.real(words[ptype - 2], "the mass"),
                                where.real(words[ptype - 1], "the charge"),
                                where.real(words[ptype + 1], "sigma or c6"),
                                leading_number(words[ptype + 2], "epsilon or c12", where)};
}

int ForceField::find_atom_type(std::string_view name, const SourceLine& where) const {
  const auto entry = atom_type_index_.find(name);
  if (entry == atom_type_index_.end()) where.fail("there is no atom type ", quote(name));
  return entry->second;
}

void ForceField::read_pair_entry(PairTable& table, const Words& words, const SourceLine& where) {
  require_words(words, 5, "a pair of types: type type function V W", where);
  const auto function = where.integer(integer_part(words[2]), "the function", 1, largest_function);
  if (function > (&table == &pair_types_ ? 2 : 1)) return;
  const int a = find_atom_type(words[0], where);
  const int b = find_atom_type(words[1], where);
  table[std::minmax(a, b)] = {leading_number(words[3], "sigma or c6", where),
                              leading_number(words[4], "epsilon or c12", where)};
}

void ForceField::read_pair_type(const Words& words, const SourceLine& where) {
  read_pair_entry(pair_types_, words, where);
}

void ForceField::read_nonbonded_pair(const Words& words, const SourceLine& where) {
  read_pair_entry(nonbonded_pairs_, words, where);
}

void ForceField::read_bonded_type(BondedSection section, const Words& words,
                                  const SourceLine& where) {
  const bool dihedral = section == BondedSection::dihedrals;
  const bool two_names =
      dihedral && words.size() > 2 && words[2].size() == 1 && parse_integer(words[2]);
  const std::size_t names = two_names ? 2 : std::size_t(atoms_in(section));
  require_words(words, names + 1, "bonded types: types, function, parameters", where);
  const int function =
      int(where.integer(integer_part(words[names]), "the function", 1, largest_function));

  BondedTypes types = {};
  for (std::size_t n = 0; n < names; ++n) {
    types[n] = dihedral && words[n] == "X" ? wildcard : bonded_type_named(words[n]);
  }
  if (two_names) {
    types = function == 2 ? BondedTypes{types[0], wildcard, wildcard, types[1]}
                          : BondedTypes{wildcard, types[0], types[1], wildcard};
  }

  // Tables hold many entries that no molecule uses, so an entry's length is checked when it is
  // used.
  const FileParameters parameters = {leading_numbers(words, names + 1), where};
  const Key key = key_of(section, function, types);
  Entry& entry = entries_.try_emplace(key, Entry{entries_.size(), types, {}}).first->second;
  std::vector<FileParameters>& terms = entry.terms;
  if (!dihedral) entry.as_written = types;
  if (dihedral && key.function == 1 && terms.empty()) open_block_ = types;
  if (!dihedral || function != 9) {
    terms.assign(std::max<std::size_t>(1, terms.size()),
                 parameters);  // GROMACS keeps a block's length
    return;
  }
  const auto repeats = [&](const FileParameters& term) { return term.values == parameters.values; };
  if (open_block_ != types) {
    if (std::any_of(terms.begin(), terms.end(), repeats)) return;
    where.fail("these dihedral types already have other parameters at ", terms[0].where.text(),
               "; the terms of function 9 must be on adjacent lines");
  }
  constexpr std::size_t max_terms = 1000;
  if (terms.size() == max_terms) where.fail("a dihedral type has more than ", max_terms, " terms");
  terms.push_back(parameters);
}

std::optional<ForceField::Match> ForceField::find(BondedSection section, int function,
                                                  const AtomTypes& atom_types) const {
  std::optional<Match> best;
  std::tuple<std::size_t, std::size_t, bool>
      best_rank;  // the fewest wildcards, then the first in the file
  for (unsigned mask = 0; mask < (section == BondedSection::dihedrals ? 16U : 1U); ++mask) {
    const std::bitset<4> wild(mask);
    BondedTypes types = {};
    for (int a = 0; a < atoms_in(section); ++a)
      types[a] = wild[a] ? wildcard : atom_types_[atom_types[a]].bonded_type;
    const auto found = entries_.find(key_of(section, function, types));
    if (found == entries_.end()) continue;
    const Entry& entry = found->second;
    const Match match = {&entry.terms, types, types != entry.as_written};
    if (mask == 0) return match;
    const std::tuple rank(wild.count(), entry.order, match.is_reversed);
    if (!best || rank < best_rank) {
      best = match;
      best_rank = rank;
    }
  }
  return best;
}

ForceField::Match ForceField::look_up(BondedSection section, int function,
                                      const AtomTypes& atom_types, const SourceLine& where) const {
  if (const auto match = find(section, function, atom_types)) return *match;
  std::string names;
  for (int a = 0; a < atoms_in(section); ++a) names += ' ' + quote(bonded_type_name(atom_types[a]));
  where.fail("the line has no parameters, and no entry of function ", function,
             " matches the types", names);
}

std::array<std::string, 4> ForceField::names_in(const Match& match) const {
  std::array<std::string, 4> names;
  for (int a = 0; a < 4; ++a)
    names[a] = match.types[a] == wildcard ? "" : bonded_type_names_[match.types[a]];
  return names;
}

LennardJones ForceField::lennard_jones(double v, double w) const {
  if (combination_rule_ == 1) return {v, w};
  const double sigma6 = std::pow(v, 6);
  return {v < 0 ? 0 : 4 * w * sigma6, 4 * w * sigma6 * sigma6};  // a negative sigma only repels
}

LennardJones ForceField::pair_of(int a, int b, const SourceLine& where) const {
  if (const auto listed = pair_types_.find(std::minmax(a, b)); listed != pair_types_.end())
    return lennard_jones(listed->second[0], listed->second[1]);
  const AtomType& first = atom_types_[a];
  const AtomType& second = atom_types_[b];
  if (!generate_pairs_) {
    where.fail("the pair has no parameters, [ pairtypes ] has none for ", quote(first.name),
               " and ", quote(second.name), ", and gen-pairs is off");
  }
  double v = combination_rule_ == 2 ? (std::abs(first.v) + std::abs(second.v)) / 2
                                    : std::sqrt(std::abs(first.v * second.v));
  if (combination_rule_ != 1 && (first.v < 0 || second.v < 0)) v = -v;
  double w = std::sqrt(first.w * second.w);
  if (const auto given = nonbonded_pairs_.find(std::minmax(a, b));
      given != nonbonded_pairs_.end()) {
    v = given->second[0];
    w = given->second[1];
  }
  const LennardJones full = lennard_jones(v, w);
  return {fudge_lj_ * full.c6, fudge_lj_ * full.c12};
}

}  // namespace Sundog::Impl
