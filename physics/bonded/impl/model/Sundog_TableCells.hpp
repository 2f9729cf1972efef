#pragma once

#include <Sundog_Potential.hpp>

#include <string>
#include <vector>

namespace Sundog::Impl {

/// Whether `next` may follow the first `count` coordinates, of which there is at least one.
bool is_even_step(const std::vector<double>& coordinates, std::size_t count, double next);

/// What is wrong with a function, or nothing.
std::string fault_in_function(const TabulatedFunction& function);

/// Those that a valid function has, or else those of GROMACS's spline through its values.
std::vector<double> slopes_of(const TabulatedFunction& function);

/// The mean distance between its points.
double spacing_of(const TabulatedFunction& function);

/// For each point, the four coefficients of the cubic in t that runs from there (t = 0) to the next
/// (t = 1). As in GROMACS, the last goes on straight.
void append_cells(const TabulatedFunction& function, std::vector<double>& cells);

}  // namespace Sundog::Impl
