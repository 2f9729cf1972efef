#include <Sundog_GromacsFiles.hpp>
#include <impl/base/Sundog_Inline.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_ParameterChecks.hpp>
#include <impl/model/Sundog_TableCells.hpp>
#include <io/Sundog_GromacsText.hpp>

#include <algorithm>

namespace Sundog {

TabulatedFunction read_xvg(const std::string& path, Potential potential) {
  const Impl::CallName call("Sundog::read_xvg");
  SUNDOG_IMPL_REQUIRE(Impl::is_tabulated(potential), name_of(term_of(potential)),
                      " is not a tabulated potential");
  const double unit = atoms_per_interaction(potential) == 2 ? 1 : Impl::pi / 180;
  Impl::LineReader reader(path);
  std::vector<TabulatedFunction> read(1);
  auto& [coordinates, values, slopes] = read[0];
  while (const auto line = reader.next()) {
    const std::string_view text = Impl::trim(line->substr(0, line->find_first_of("#@")));
    if (text.empty()) continue;
    if (text[0] == '&') break;  // the end of a data set
    const std::vector<double> row = Impl::leading_numbers(text);
    if (row.size() != 3)
      reader.where().fail("expected a coordinate, a value and minus its slope, but found ",
                          Impl::quote(text));
    if (values.size() == TabulatedFunction::max_points)
      reader.where().fail("there are more than ", TabulatedFunction::max_points, " points");
    if (!coordinates.empty() && !Impl::is_even_step(coordinates, coordinates.size(), unit * row[0]))
      reader.where().fail("the coordinates must rise evenly, but ", row[0], " follows ",
                          coordinates.back() / unit);
    coordinates.push_back(unit * row[0]);
    values.push_back(row[1]);
    slopes.push_back(-row[2] / unit);
  }
  if (std::all_of(slopes.begin(), slopes.end(), [](double slope) { return slope == 0; }))
    slopes.clear();
  const std::string fault = Impl::fault_in_function(read[0]);
  if (!fault.empty()) reader.where().fail("the table ends here, and ", fault);
  const double parameters[] = {0, 1};
  if (!Impl::fault_in_parameters(potential, parameters, nullptr, {0, read}).empty()) {
    reader.where().fail("the table runs from ", coordinates.front() / unit, " to ",
                        coordinates.back() / unit,
                        ", but a bond's must start at 0, an angle's run from 0 to 180, and a "
                        "dihedral's from -180 to 180");
  }
  return std::move(read[0]);
}

}  // namespace Sundog
