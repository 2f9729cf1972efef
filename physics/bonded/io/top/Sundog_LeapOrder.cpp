#include <io/top/Sundog_LeapOrder.hpp>

#include <algorithm>
#include <tuple>

namespace Sundog::Impl {

LeapOrder::Atoms LeapOrder::reorder(int function, Atoms atoms, Names names, bool has_force) {
  if (has_force && std::tie(names[0], names[1]) > std::tie(names[3], names[2])) {
    std::reverse(atoms.begin(), atoms.end());
    std::reverse(names.begin(), names.end());
  }
  // The first improper of each type stays as it is.
  if (names_seen_.count({function, names}) == 0 && atoms_seen_.count({function, atoms}) == 0) {
    names_seen_.emplace(function, names);
    atoms_seen_.emplace(function, atoms);
    return atoms;
  }
  std::array outer = {std::pair(names[0], atoms[0]), std::pair(names[1], atoms[1]),
                      std::pair(names[3], atoms[3])};
  std::sort(outer.begin(), outer.end());
  return {outer[0].second, outer[1].second, atoms[2], outer[2].second};
}

}  // namespace Sundog::Impl
