#pragma once

// A style keeps its coefficients to itself, but it writes them to a restart file without rounding.

#include <lammps/Styles.hpp>

#include <cstdio>
#include <functional>
#include <vector>

namespace Sundog::Lammps {

/// Indexed by type. Type 0, and any whose `is_set` is zero, gets those of another.
std::vector<Coefficients> read_coefficients(const Style& style, int types, const int* is_set,
                                            const std::function<void(std::FILE*)>& write_restart);

TypeTable table_of(const Style& style, const std::vector<Coefficients>& coefficients);

}  // namespace Sundog::Lammps
