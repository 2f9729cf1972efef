#pragma once

#include <Sundog_Potential.hpp>
#include <impl/base/Sundog_Text.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace Sundog::Impl {

/// The [ cmaptypes ] of a .top file.
class MapTable {
 public:
  static constexpr std::size_t atoms = 5;
  static constexpr std::size_t max_maps = 10'000;
  using Names = std::array<std::string, atoms>;

  void read(const Words& words, const SourceLine& where);

  /// The first map for these bonded types and residues, forwards only.
  int find(const Names& types, const Names& residues, const SourceLine& where) const;

  const std::vector<CorrectionMap>& maps() const { return maps_; }

 private:
  std::vector<CorrectionMap> maps_;
  std::vector<Names> residues_;  // "*" for any
  std::map<Names, std::vector<int>> maps_of_types_;
  std::int64_t points_ = 0;
};

}  // namespace Sundog::Impl
