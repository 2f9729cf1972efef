#include <impl/base/Sundog_Inline.hpp>
#include <io/coordinates/Sundog_Coordinates.hpp>

#include <cmath>

namespace Sundog::Impl {
namespace {

constexpr double nm_per_angstrom = 0.1;

Box read_cell(std::string_view line, const SourceLine& where) {
  const std::vector<double> cell = leading_numbers(line.substr(6));
  if (cell.size() < 6)
    where.fail("CRYST1 needs three lengths and three angles, but is ", quote(line));
  if (cell[0] == 1 && cell[1] == 1 && cell[2] == 1) return {};  // the format's mark for no cell
  const auto cosine = [](double degrees) {
    return degrees == 90 ? 0 : std::cos(degrees * pi / 180);
  };
  const double a = nm_per_angstrom * cell[0];
  const double b = nm_per_angstrom * cell[1];
  const double c = nm_per_angstrom * cell[2];
  if (a == 0 && b == 0 && c == 0) return {};
  const double cos_gamma = cosine(cell[5]);
  const double sin_gamma = std::sin(cell[5] * pi / 180);
  const double cx = c * cosine(cell[4]);
  const double cy = (c * cosine(cell[3]) - cx * cos_gamma) / sin_gamma;
  const double cz2 = c * c - cx * cx - cy * cy;
  if (!(cz2 >= 0)) where.fail("no cell has the angles ", cell[3], ", ", cell[4], " and ", cell[5]);
  return box_of(
      {{{a, 0, 0}, {b * cos_gamma, b * sin_gamma, 0}, {cx, cy, std::copysign(std::sqrt(cz2), c)}}},
      where);
}

}  // namespace

// Serial numbers are not read, so they may wrap, or spill into the record's name.
Frame read_pdb(const std::string& path) {
  LineReader reader(path);
  Frame frame;
  while (const auto line = reader.next()) {
    const auto starts_with = [&](std::string_view name) {
      return line->substr(0, name.size()) == name;
    };
    if (starts_with("ENDMDL")) break;
    if (starts_with("CRYST1")) frame.box = read_cell(*line, reader.where());
    if (!starts_with("ATOM") && !starts_with("HETATM")) continue;
    const auto [x, y, z] = read_columns(*line, 30, 8, reader.where());
    append_atom({nm_per_angstrom * x, nm_per_angstrom * y, nm_per_angstrom * z}, reader.where(),
                frame);
  }
  if (frame.positions.empty()) reader.where().fail("there is no ATOM or HETATM record before here");
  return frame;
}

}  // namespace Sundog::Impl
