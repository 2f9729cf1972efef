#include <impl/base/Sundog_Require.hpp>
#include <lammps/Coefficients.hpp>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <string>

namespace Sundog::Lammps {
namespace {

std::string bytes_written_by(const std::function<void(std::FILE*)>& write) {
  char* data = nullptr;
  std::size_t size = 0;
  std::FILE* stream = open_memstream(&data, &size);
  SUNDOG_IMPL_REQUIRE(stream != nullptr, "there is no memory for the coefficients");
  write(stream);
  std::fclose(stream);
  std::string bytes(data, size);
  std::free(data);
  return bytes;
}

template <class T>
double take(std::string_view& bytes) {
  SUNDOG_IMPL_REQUIRE(
      bytes.size() >= sizeof(T),
      "this LAMMPS writes fewer coefficients to a restart file than Sundog expects");
  T value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace

std::vector<Coefficients> read_coefficients(const Style& style, int types, const int* is_set,
                                            const std::function<void(std::FILE*)>& write_restart) {
  const std::string written = bytes_written_by(write_restart);
  std::string_view bytes = written;
  std::vector<Coefficients> all(types + 1);
  for (std::size_t c = 0; c < style.columns.size(); ++c) {
    for (int type = 1; type <= types; ++type)
      all[type][c] = style.columns[c] == 'd' ? take<double>(bytes) : take<int>(bytes);
  }
  const int* first_set = std::find(is_set + 1, is_set + types, 1);
  for (int type = 0; type <= types; ++type) {
    if (type == 0 || is_set[type] == 0) all[type] = all[first_set - is_set];
  }
  return all;
}

TypeTable table_of(const Style& style, const std::vector<Coefficients>& coefficients) {
  TypeTable table{style.potential};
  for (const Coefficients& of_type : coefficients) {
    const Coefficients row = style.parameters(of_type);
    table.parameters.insert(table.parameters.end(), row.begin(),
                            row.begin() + parameters_per_interaction(style.potential));
  }
  return table;
}

}  // namespace Sundog::Lammps
