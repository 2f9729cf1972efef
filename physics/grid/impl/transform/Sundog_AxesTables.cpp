#include <impl/transform/Sundog_AxesTables.hpp>

#include <cstddef>

namespace Sundog::Impl {
namespace {

/// Writes each Cartesian monomial in grid steps, as one of the degree below times x, y or z.
void fill_axes_table(const Matrix3& steps, int highest_degree, double* table) {
  const auto for_degree = [](int degree, const auto& visit) {
    for (int i = 0; i <= degree; ++i) {
      for (int j = 0; i + j <= degree; ++j) visit(i, j, degree - i - j);
    }
  };
  table[0] = 1;
  for (int degree = 1; degree <= highest_degree; ++degree) {
    const int first_lower = monomials_up_to(degree - 2);
    const int first = monomials_up_to(degree - 1);
    const int count = monomials_up_to(degree) - first;
    const double* lower_block = table + axes_block_start(degree - 1);
    double* block = table + axes_block_start(degree);
    for_degree(degree, [&](int x, int y, int z) {
      const int axis = z > 0 ? 2 : y > 0 ? 1 : 0;
      const std::ptrdiff_t lower_row = monomial_changed(x, y, z, axis, -1) - first_lower;
      const double* lower = lower_block + lower_row * (first - first_lower);
      double* row = block + std::ptrdiff_t(monomial(x, y, z) - first) * count;
      for (int yz = 0; yz < degree; ++yz) {
        for (int k = 0; k <= yz; ++k, ++lower) {
          const int place = yz * (yz + 1) / 2 + k;  // within its degree, whatever the power of x
          row[place] += steps[0][axis] * *lower;
          row[place + yz + 1] += steps[1][axis] * *lower;
          row[place + yz + 2] += steps[2][axis] * *lower;
        }
      }
    });
  }
}

}  // namespace

std::vector<double> axes_tables(const std::vector<GridLevel>& levels, int highest_degree) {
  const std::size_t size = axes_block_start(highest_degree + 1);
  std::vector<double> tables(levels.size() * size);
  for (std::size_t l = 0; l < levels.size(); ++l)
    fill_axes_table(levels[l].steps, highest_degree, &tables[l * size]);
  return tables;
}

}  // namespace Sundog::Impl
