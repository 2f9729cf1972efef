#include <impl/model/Sundog_Interactions.hpp>
#include <io/top/Sundog_TableFiles.hpp>

#include <cmath>
#include <filesystem>
#include <limits>

namespace Sundog::Impl {

int TableFiles::note(Potential potential, double number, const SourceLine& where) {
  if (number != std::trunc(number) || number < 0 || number > std::numeric_limits<int>::max())
    where.fail("the number of a table must be a whole number from 0 on, but is ", number);
  const std::string ending =
      concatenate('_', "bad"[atoms_per_interaction(potential) - 2], int(number), ".xvg");
  const auto [entry, is_new] = by_ending_.try_emplace(ending, int(tables_.size()));
  if (is_new) tables_.push_back({ending, where});
  return entry->second;
}

std::string TableFiles::path_of(const Table& table) const {
  for (const std::string& path : given_) {
    if (path.substr(path.size() - std::min(path.size(), table.ending.size())) == table.ending)
      return path;
  }
  const auto beside = std::filesystem::path(folder_) / ("table" + table.ending);
  std::error_code not_there;
  if (!std::filesystem::exists(beside, not_there))
    table.where.fail("this needs ", beside.string(), ", or a table file whose name ends in ",
                     table.ending);
  return beside.string();
}

void TableFiles::read_for(MoleculeType& molecule, std::vector<TabulatedFunction>& functions) {
  for (InteractionList& list : molecule.lists) {
    for (std::size_t at = 0; is_tabulated(list.potential) && at < list.parameters.size(); at += 2) {
      Table& table = tables_[std::size_t(list.parameters[at])];
      if (table.index < 0) {
        table.index = int(functions.size());
        points_ += std::int64_t(
            functions.emplace_back(read_xvg(path_of(table), list.potential)).values.size());
        if (points_ > BondedTopology::max_table_points)
          table.where.fail("the tables have more than ", BondedTopology::max_table_points,
                           " points together");
      }
      list.parameters[at] = table.index;
      if (!list.parameters_b.empty()) list.parameters_b[at] = table.index;
    }
  }
}

}  // namespace Sundog::Impl
