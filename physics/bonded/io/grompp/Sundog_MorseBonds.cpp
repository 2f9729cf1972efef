#include <io/Sundog_GromacsText.hpp>
#include <io/grompp/Sundog_RawMolecule.hpp>

#include <array>
#include <cmath>
#include <filesystem>

namespace Sundog::Impl {
namespace {

/// The letters that two names start with alike, and one more if that is all of both.
std::ptrdiff_t likeness(const std::string& a, const std::string& b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin() + int(a == b);
}

/// Without an entry of just these names, grompp goes through the table and takes each that is more
/// like them than the last that it took.
double energy_between(const std::vector<DissociationEnergy>& table, const std::string& a,
                      const std::string& b) {
  using Score = std::array<std::ptrdiff_t, 2>;
  double energy = 400;
  Score best = {};
  const auto is_better = [&](const Score& score) {
    return score != best && score[0] >= best[0] && score[1] >= best[1];
  };
  for (const DissociationEnergy& entry : table) {
    if (std::minmax(entry.first, entry.second) == std::minmax(a, b)) return entry.energy;
    const Score forwards = {likeness(entry.first, a), likeness(entry.second, b)};
    const Score score =
        is_better(forwards) ? forwards : Score{likeness(entry.first, b), likeness(entry.second, a)};
    if (!is_better(score) || score[0] == 0 || score[1] == 0) continue;
    best = score;
    energy = entry.energy;
  }
  return energy;
}

}  // namespace

std::vector<DissociationEnergy> dissociation_energies(const std::string& path) {
  std::error_code not_there;
  if (!std::filesystem::is_regular_file(path, not_there)) {
    return {{"c", "o", 743},   {"c", "oa", 360},    {"c", "om", 551},    {"c", "c", 348},
            {"c", "h", 412},   {"c", "n", 305},     {"c", "s", 259},     {"c", "cb", 348},
            {"cb", "cb", 480}, {"cr5", "cr5", 480}, {"cr6", "cr6", 480}, {"nr5", "cr5", 459},
            {"n", "h", 388},   {"o", "h", 463},     {"s", "s", 264}};
  }
  constexpr std::size_t most = 10'000;
  std::vector<DissociationEnergy> table;
  LineReader reader(path);
  Words words;
  while (const auto line = reader.next()) {
    split_into_words(*line, words);
    if (words.empty()) continue;
    if (words.size() != 3)
      reader.where().fail("expected two atom types and an energy, but found ", quote(*line));
    if (table.size() == most) reader.where().fail("there are more than ", most, " energies");
    table.push_back(
        {to_lower(words[0]), to_lower(words[1]), reader.where().real(words[2], "the energy")});
  }
  return table;
}

void turn_into_morse_bonds(const std::vector<DissociationEnergy>& energies, RawMolecule& molecule) {
  InteractionList morse{Potential::morse_bond};
  std::map<std::pair<std::string, std::string>, double> known;
  constexpr Potential others[] = {Potential::harmonic_bond, Potential::gromos_bond,
                                  Potential::cubic_bond};
  remove_interactions(molecule, others, [&](const Interaction& bond) {
    const std::pair names(to_lower(molecule.type_names[bond.atoms[0]]),
                          to_lower(molecule.type_names[bond.atoms[1]]));
    const auto [entry, is_new] = known.try_emplace(names);
    if (is_new) entry->second = energy_between(energies, names.first, names.second);
    const double depth = entry->second;
    if (depth == 0) return false;
    const double parameters[] = {bond.parameters[0], depth,
                                 std::sqrt(bond.parameters[1] / (2 * depth))};
    morse.add(bond.atoms, parameters);
    return true;
  });
  for_each_interaction(morse, [&](const Interaction& bond) {
    molecule.list_of(bond.potential).add(bond.atoms, bond.parameters);
  });
}

}  // namespace Sundog::Impl
