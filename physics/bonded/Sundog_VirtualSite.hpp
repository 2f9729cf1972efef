#pragma once

#include <cstdint>
#include <vector>

namespace Sundog {

/// GROMACS's constructions of a site from the atoms i, j, k and l. r_j is the vector from i to j,
/// and each formula gives that from i to the site.
enum class SiteConstruction : std::uint8_t {
  one,        ///< 1 atom: zero
  two,        ///< 2 atoms; a: a r_j
  two_fd,     ///< 2 atoms; d: the distance d along r_j
  three,      ///< 3 atoms; a, b: a r_j + b r_k
  three_fd,   ///< 3 atoms; a, d: the distance d along (1 - a) r_j + a r_k
  three_fad,  ///< 3 atoms; theta, d: the distance d, at the angle theta from r_j towards k
  three_out,  ///< 3 atoms; a, b, c: a r_j + b r_k + c r_j x r_k
  four_fd,    ///< 4 atoms; a, b, d: the distance d along (1 - a - b) r_j + a r_k + b r_l
  four_fdn,   ///< 4 atoms; a, b, d: the distance d along (a r_k - r_j) x (b r_l - r_j)
  weighted,   ///< any atoms; a weight for each: their weighted mean
};

/// An atom without mass, whose position follows from those of others. They may be sites too.
struct VirtualSite {
  static constexpr int max_nesting = 32;  ///< of sites that are built on sites

  int site = 0;
  SiteConstruction construction = SiteConstruction::one;
  std::vector<int> atoms = {};
  std::vector<double> parameters = {};
};

}  // namespace Sundog
