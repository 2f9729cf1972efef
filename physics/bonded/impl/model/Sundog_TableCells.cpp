#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_TableCells.hpp>

#include <algorithm>
#include <cmath>

namespace Sundog::Impl {
namespace {

constexpr std::size_t least_spline_points = 4;

/// The points that a spline runs through. Zeros at either end stand for no value, but for the first
/// after the last value, where the spline ends flat.
struct SplineRange {
  std::size_t first, count;
  bool ends_flat;

  explicit SplineRange(const std::vector<double>& values) {
    const auto is_set = [](double value) { return value != 0; };
    first = std::find_if(values.begin(), values.end(), is_set) - values.begin();
    const std::size_t end = values.rend() - std::find_if(values.rbegin(), values.rend(), is_set);
    ends_flat = end + 2 <= values.size();
    count = end == 0 ? 0 : (ends_flat ? end + 1 : values.size()) - first;
  }
};

/// For a spacing of 1. At a free end, the third derivative is that of the four values there.
void solve_spline(const double* v, std::size_t count, bool ends_flat, double* slopes) {
  const auto free_end = [&](std::size_t step, std::size_t cubic) {
    const double* w = v + cubic;
    return 2 * (v[step + 1] - v[step]) + (w[3] - 3 * w[2] + 3 * w[1] - w[0]) / 6;
  };
  std::vector<double> factors(count, 1.0);
  slopes[0] = free_end(0, 0);
  for (std::size_t i = 1; i + 1 < count; ++i) {
    factors[i] = 1 / (4 - factors[i - 1]);
    slopes[i] = (3 * (v[i + 1] - v[i - 1]) - slopes[i - 1]) * factors[i];
  }
  slopes[count - 1] =
      ends_flat ? 0
                : (free_end(count - 2, count - 4) - slopes[count - 2]) / (1 - factors[count - 2]);
  for (std::size_t i = count - 1; i > 0; --i) slopes[i - 1] -= factors[i - 1] * slopes[i];
}

}  // namespace

bool is_even_step(const std::vector<double>& coordinates, std::size_t count, double next) {
  constexpr double tolerance = 0.005;  // GROMACS's, for coordinates that were rounded in print
  const double step = next - coordinates[count - 1];
  const double before = count > 1 ? coordinates[count - 1] - coordinates[count - 2] : step;
  return std::abs(step - before) < tolerance * (step + before);
}

std::string fault_in_function(const TabulatedFunction& function) {
  const auto& [x, values, slopes] = function;
  if (x.size() < 2 || x.size() > TabulatedFunction::max_points)
    return concatenate("it has ", x.size(), " points, but must have 2 to ",
                       TabulatedFunction::max_points);
  if (values.size() != x.size() || (!slopes.empty() && slopes.size() != x.size()))
    return concatenate("it has ", x.size(), " coordinates, ", values.size(), " values and ",
                       slopes.size(), " slopes");
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (!std::isfinite(x[i] + values[i] + (slopes.empty() ? 0 : slopes[i])))
      return concatenate("point ", i, " is not finite");
    if (i > 0 && !is_even_step(x, i, x[i]))
      return concatenate("its coordinates must rise evenly, but ", x[i], " follows ", x[i - 1]);
  }
  const std::size_t known = SplineRange(values).count;
  if (slopes.empty() && known > 0 && known < least_spline_points)
    return concatenate("it has no slopes, and a spline needs ", least_spline_points, " values");
  return "";
}

double spacing_of(const TabulatedFunction& function) {
  const std::vector<double>& x = function.coordinates;
  return (x.back() - x.front()) / double(x.size() - 1);
}

std::vector<double> slopes_of(const TabulatedFunction& function) {
  if (!function.slopes.empty()) return function.slopes;
  std::vector<double> slopes(function.values.size());
  const SplineRange range(function.values);
  if (range.count > 0)
    solve_spline(&function.values[range.first], range.count, range.ends_flat, &slopes[range.first]);
  for (double& slope : slopes) slope /= spacing_of(function);
  return slopes;
}

void append_cells(const TabulatedFunction& function, std::vector<double>& cells) {
  const std::vector<double>& x = function.coordinates;
  const std::vector<double>& v = function.values;
  const std::vector<double> slopes = slopes_of(function);
  double width = 0;
  for (std::size_t i = 0; i + 1 < x.size(); ++i) {
    width = x[i + 1] - x[i];
    const double rise = v[i + 1] - v[i];
    const double left = width * slopes[i];
    const double right = width * slopes[i + 1];
    cells.insert(cells.end(), {v[i], left, 3 * rise - 2 * left - right, left + right - 2 * rise});
  }
  cells.insert(cells.end(), {v.back(), width * slopes.back(), 0, 0});
}

}  // namespace Sundog::Impl
