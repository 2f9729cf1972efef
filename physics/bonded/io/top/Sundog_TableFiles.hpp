#pragma once

#include <Sundog_GromacsFiles.hpp>
#include <impl/base/Sundog_Text.hpp>

#include <map>
#include <string>
#include <vector>

namespace Sundog::Impl {

/// The .xvg files that a topology's tabulated terms name by number.
class TableFiles {
 public:
  TableFiles(std::string folder, std::vector<std::string> given)
      : folder_(std::move(folder)), given_(std::move(given)) {}

  /// Notes a line's table, and returns what stands for it until `read_for`.
  int note(Potential potential, double number, const SourceLine& where);

  /// Reads the tables of a molecule that is used, and gives its terms their indices in `functions`.
  void read_for(MoleculeType& molecule, std::vector<TabulatedFunction>& functions);

 private:
  struct Table {
    std::string ending;
    SourceLine where;
    int index = -1;
  };

  std::string path_of(const Table& table) const;

  std::string folder_;
  std::vector<std::string> given_;
  std::vector<Table> tables_;
  std::map<std::string, int> by_ending_;
  std::int64_t points_ = 0;
};

}  // namespace Sundog::Impl
