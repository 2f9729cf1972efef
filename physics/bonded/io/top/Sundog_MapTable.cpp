#include <Sundog_BondedTopology.hpp>
#include <io/top/Sundog_MapTable.hpp>

#include <algorithm>

namespace Sundog::Impl {

void MapTable::read(const Words& words, const SourceLine& where) {
  constexpr std::size_t first_energy = atoms + 3;
  if (words.size() < first_energy)
    where.fail(
        "the line is too short for [ cmaptypes ]: five types, 1, two sizes, and the energies");
  where.integer(words[atoms], "the function", 1, 1);
  const auto points =
      where.integer(words[atoms + 1], "the size of a map", 2, CorrectionMap::max_points);
  if (points % 2 != 0 || parse_integer(words[atoms + 2]) != points)
    where.fail("a map's two sizes must be equal and even, but are ", points, " and ",
               quote(words[atoms + 2]));
  if (words.size() != first_energy + points * points)
    where.fail("the map needs ", points * points, " energies, but has ",
               words.size() - first_energy);
  points_ += points * points;
  if (maps_.size() == max_maps || points_ > BondedTopology::max_map_points)
    where.fail("there are more than ", max_maps, " maps, or ", BondedTopology::max_map_points,
               " points in them");

  Names types;
  Names& residues = residues_.emplace_back();
  for (std::size_t a = 0; a < atoms; ++a) {
    const std::size_t hyphen = words[a].find('-');  // ff19SB writes type-residue
    types[a] = words[a].substr(0, hyphen);
    residues[a] = hyphen == std::string_view::npos ? "*" : words[a].substr(hyphen + 1);
  }
  maps_of_types_[types].push_back(int(maps_.size()));
  CorrectionMap& map = maps_.emplace_back(CorrectionMap{int(points), {}});
  for (std::size_t w = first_energy; w < words.size(); ++w)
    map.energies.push_back(where.real(words[w], "an energy of the map"));
}

int MapTable::find(const Names& types, const Names& residues, const SourceLine& where) const {
  const auto matches = [](const std::string& pattern, const std::string& residue) {
    return pattern == "*" || pattern == residue;
  };
  if (const auto candidates = maps_of_types_.find(types); candidates != maps_of_types_.end()) {
    for (const int map : candidates->second) {
      if (std::equal(residues_[map].begin(), residues_[map].end(), residues.begin(), matches))
        return map;
    }
  }
  std::string names;
  for (std::size_t a = 0; a < atoms; ++a) names += ' ' + quote(types[a] + '-' + residues[a]);
  where.fail("no entry of [ cmaptypes ] matches the types and residues", names);
}

}  // namespace Sundog::Impl
