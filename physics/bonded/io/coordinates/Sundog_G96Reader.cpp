#include <io/coordinates/Sundog_Coordinates.hpp>

#include <algorithm>

namespace Sundog::Impl {
namespace {

/// Names may touch each other, so they are skipped by column, unless tabs have spoilt those.
std::vector<double> numbers_after_names(std::string_view line) {
  constexpr std::size_t name_columns = 24;
  if (trim(line).find('\t') == std::string_view::npos)
    return leading_numbers(line.substr(std::min(name_columns, line.size())));
  Words words;
  split_into_words(line, words);
  return leading_numbers(words, 4);
}

/// Calls visit(line) for the rest of a block, but for its comments.
template <class Visit>
void read_block(LineReader& reader, const std::string& name, const Visit& visit) {
  while (const auto line = reader.next()) {
    const std::string_view text = trim(*line);
    if (text == "END") return;
    if (!text.empty() && text[0] != '#') visit(*line);
  }
  reader.where().fail("the file ends before the END of the block ", quote(name));
}

}  // namespace

Frame read_g96(const std::string& path) {
  LineReader reader(path);
  Frame frame;
  bool has_positions = false;
  while (const auto first_line = reader.next()) {
    const std::string name(trim(*first_line));
    if (name.empty() || name[0] == '#') continue;
    const bool is_positions = name == "POSITION" || name == "POSITIONRED";
    if (has_positions && (is_positions || name == "TIMESTEP")) break;  // the next frame
    has_positions |= is_positions;
    read_block(reader, name, [&](std::string_view line) {
      if (name == "BOX") frame.box = read_box(line, reader.where());
      if (!is_positions) return;
      const std::vector<double> x =
          name == "POSITION" ? numbers_after_names(line) : leading_numbers(line);
      if (x.size() < 3)
        reader.where().fail("expected an atom's x, y and z, but found ", quote(line));
      append_atom({x[0], x[1], x[2]}, reader.where(), frame);
    });
  }
  if (!has_positions) reader.where().fail("the file has no POSITION block");
  return frame;
}

}  // namespace Sundog::Impl
