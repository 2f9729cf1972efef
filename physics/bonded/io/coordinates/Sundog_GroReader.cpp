#include <io/coordinates/Sundog_Coordinates.hpp>

namespace Sundog {
namespace {

constexpr std::size_t first_coordinate_column = 20;

/// Fields may touch, so they are cut by column. Their width is the distance between decimal points.
std::size_t coordinate_width(std::string_view line, const Impl::SourceLine& where) {
  const std::size_t first = line.find('.', first_coordinate_column);
  const std::size_t second = first == std::string_view::npos ? first : line.find('.', first + 1);
  if (second == std::string_view::npos) {
    where.fail("expected an atom with x, y and z from column 21, but found ", Impl::quote(line));
  }
  return second - first;
}

}  // namespace

Frame read_gro(const std::string& path) {
  const Impl::CallName call("Sundog::read_gro");
  Impl::refuse_run_input(path);
  Impl::LineReader reader(path);
  const auto next_line = [&](const char* expected) {
    const auto line = reader.next();
    if (!line) reader.where().fail("the file ends before ", expected);
    return *line;
  };
  next_line("the title of a .gro file");
  const std::string_view count_line = Impl::trim(next_line("the number of atoms"));
  const std::int64_t count = reader.where().integer(
      Impl::integer_part(count_line), "the number of atoms, on the second line of a .gro file,", 0,
      BondedTopology::max_atoms);

  Frame frame;  // it grows with the lines that are there, not with the count
  std::size_t width = 0;
  for (std::int64_t atom = 0; atom < count; ++atom) {
    const std::string_view line = next_line("the last of its atoms");
    if (atom == 0) width = coordinate_width(line, reader.where());
    frame.positions.push_back(
        Impl::read_columns(line, first_coordinate_column, width, reader.where()));
  }
  const std::string_view box_line = next_line("the box");
  frame.box = Impl::read_box(box_line, reader.where());
  return frame;
}

}  // namespace Sundog
