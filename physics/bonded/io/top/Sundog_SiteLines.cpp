#include <impl/base/Sundog_Inline.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>
#include <io/Sundog_GromacsText.hpp>
#include <io/top/Sundog_SiteLines.hpp>

#include <numeric>

namespace Sundog::Impl {

int read_atom_number(std::string_view word, const MoleculeType& molecule, const SourceLine& where) {
  return int(where.integer(word, "an atom number", 1, molecule.atom_count)) - 1;
}

void read_site(int atom_count, const Words& words, const SourceLine& where, RawMolecule& molecule) {
  using C = SiteConstruction;
  static const std::vector<C> of_section[] = {{C::one},
                                              {C::two, C::two_fd},
                                              {C::three, C::three_fd, C::three_fad, C::three_out},
                                              {C::four_fd, C::four_fdn}};
  const std::vector<C>& constructions = of_section[atom_count - 1];
  if (int(words.size()) <= atom_count)
    where.fail("expected a site and ", atom_count, " atoms, but the line has ", words.size(),
               " numbers");
  VirtualSite site = {read_atom_number(words[0], molecule, where)};
  for (int a = 1; a <= atom_count; ++a)
    site.atoms.push_back(read_atom_number(words[a], molecule, where));

  const std::size_t at = atom_count + 1;
  const std::int64_t function =
      at < words.size() ? parse_integer(integer_part(words[at])).value_or(1) : 1;
  const bool is_mirrored = atom_count == 3 && (function == -3 || function == -4);
  if (!is_mirrored && (function < 1 || function > std::int64_t(constructions.size())))
    where.fail("there is no function ", function, " in [ virtual_sites", atom_count, " ]");
  site.construction = constructions[std::abs(function) - 1];
  site.parameters = leading_numbers(words, at + 1);
  const std::size_t count = shape_of(site.construction).parameters;
  if (site.parameters.empty() && count > 0) {
    molecule.unset_sites.push_back({molecule.virtual_sites.size(), is_mirrored, where});
  } else if (site.parameters.size() != count) {
    where.fail("expected ", count, " parameters, but found ", site.parameters.size());
  } else if (site.construction == C::three_fad) {
    site.parameters[0] *= pi / 180;
  }
  molecule.virtual_sites.push_back(std::move(site));
}

void read_weighted_site(const Words& words, const SourceLine& where, RawMolecule& molecule) {
  enum { of_geometry = 1, of_mass, of_weights };
  if (words.size() < 3)
    where.fail("the line is too short for [ virtual_sitesn ]: site, function, atoms");
  VirtualSite site = {read_atom_number(words[0], molecule, where), SiteConstruction::weighted};
  const auto centre = where.integer(words[1], "the function", of_geometry, of_weights);
  for (std::size_t w = 2; w < words.size() && (w == 2 || parse_integer(words[w])); ++w) {
    const int atom = site.atoms.emplace_back(read_atom_number(words[w], molecule, where));
    if (centre == of_weights && ++w == words.size())
      where.fail("atom ", atom + 1, " has no weight");
    site.parameters.push_back(centre == of_weights ? leading_number(words[w], "a weight", where)
                              : centre == of_mass  ? molecule.masses[atom]
                                                   : 1);
  }
  if (std::accumulate(site.parameters.begin(), site.parameters.end(), 0.0) == 0)
    where.fail("the weights of the site add up to zero");
  molecule.virtual_sites.push_back(std::move(site));
}

}  // namespace Sundog::Impl
