#include <impl/Sundog_Monomials.hpp>
#include <impl/Sundog_Text.hpp>
#include <io/Sundog_GridReaders.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <utility>
#include <variant>

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, ".gridwl files are little-endian");

namespace Sundog::Impl {
namespace {

/// The named arrays of a file.
class Arrays {
 public:
  explicit Arrays(std::istream& stream) {
    struct Header {
      char name[48];
      std::uint32_t type, zero;
      std::uint64_t count;
    } header{};
    while (stream.read(reinterpret_cast<char*>(&header), sizeof header)) {
      const std::string name(header.name, std::find(header.name, std::end(header.name), '\0'));
      SUNDOG_IMPL_REQUIRE(header.type == 1 || header.type == 2, "the array ", quote(name),
                          " has the unknown type ", header.type);
      SUNDOG_IMPL_REQUIRE(!has(name), "the array ", quote(name), " is there twice");
      if (header.type == 1) {
        arrays_[name] = read_values<int>(stream, name, header.count);
      } else {
        arrays_[name] = read_values<double>(stream, name, header.count);
      }
    }
    SUNDOG_IMPL_REQUIRE(stream.gcount() == 0, "the file is cut off within the header of an array");
  }

  bool has(const std::string& name) const { return arrays_.count(name) > 0; }

  template <class T>
  std::vector<T> take(const std::string& name) {
    auto entry = arrays_.extract(name);
    SUNDOG_IMPL_REQUIRE(entry, "the array '", name, "' is missing");
    auto* values = std::get_if<std::vector<T>>(&entry.mapped());
    SUNDOG_IMPL_REQUIRE(values != nullptr, "the array '", name, "' has the wrong type");
    return std::move(*values);
  }

  template <class T>
  std::vector<T> take(const std::string& name, std::int64_t count) {
    std::vector<T> values = take<T>(name);
    SUNDOG_IMPL_REQUIRE(std::int64_t(values.size()) == count, "the array '", name, "' has ",
                        values.size(), " values, but ", count, " are expected");
    return values;
  }

  /// The file counts from one.
  std::vector<int> take_indices(const std::string& name, std::int64_t count) {
    std::vector<int> indices = take<int>(name, count);
    for (int& index : indices) index = std::max(index, -std::numeric_limits<int>::max()) - 1;
    return indices;
  }

 private:
  /// Memory grows with the bytes that arrive, not with the count that the header claims.
  template <class T>
  static std::vector<T> read_values(std::istream& stream, const std::string& name,
                                    std::uint64_t count) {
    constexpr std::uint64_t chunk = 1 << 20;
    std::vector<T> values;
    while (values.size() < count) {
      const std::size_t done = values.size();
      values.resize(done + std::min(chunk, count - done));
      stream.read(reinterpret_cast<char*>(&values[done]),
                  std::streamsize((values.size() - done) * sizeof(T)));
      SUNDOG_IMPL_REQUIRE(stream, "the file is cut off within the ", count, " values of the array ",
                          quote(name));
    }
    stream.ignore(std::streamsize(count * sizeof(T) % 8));
    return values;
  }

  std::map<std::string, std::variant<std::vector<int>, std::vector<double>>> arrays_;
};

std::vector<int> take_sizes(Arrays& arrays, const std::string& name, int count) {
  std::vector<int> sizes = arrays.take<int>(name, count);
  for (const int size : sizes)
    SUNDOG_IMPL_REQUIRE(size >= 0, "the array '", name, "' holds ", size);
  return sizes;
}

BasisSet take_basis(Arrays& arrays, int kind) {
  const std::string prefix = concatenate("basis", kind, '/');
  const std::vector<int> sizes = take_sizes(arrays, prefix + "sizes", 4);
  const int set_count = sizes[0];
  const std::int64_t sphi_width = sizes[2];
  const std::int64_t zet_width = sizes[3];
  const auto l_min = take_sizes(arrays, prefix + "lmin", set_count);
  const auto l_max = take_sizes(arrays, prefix + "lmax", set_count);
  const auto primitives = take_sizes(arrays, prefix + "npgf", set_count);
  const auto functions = take_sizes(arrays, prefix + "nsgf_set", set_count);
  const auto first = arrays.take_indices(prefix + "first_sgf", set_count);
  const auto sphi = arrays.take<double>(prefix + "sphi", sizes[1] * sphi_width);
  const auto zet = arrays.take<double>(prefix + "zet", set_count * zet_width);

  BasisSet basis{sizes[1], {}};
  std::int64_t functions_left = basis.function_count;
  for (int s = 0; s < set_count; ++s) {
    SUNDOG_IMPL_REQUIRE(l_max[s] <= GridTaskList::max_l, "basis ", kind, ", set ", s, ": l is ",
                        l_max[s], "; the limit is ", GridTaskList::max_l);
    const std::int64_t width = std::int64_t(primitives[s]) * monomials_up_to(l_max[s]);
    functions_left -= functions[s];
    SUNDOG_IMPL_REQUIRE(primitives[s] <= zet_width && width <= sphi_width && functions_left >= 0 &&
                            first[s] >= 0 && functions[s] <= basis.function_count - first[s],
                        "basis ", kind, ", set ", s, ": ", primitives[s], " primitives and ",
                        functions[s], " functions from ", first[s], " on do not fit '", prefix,
                        "sizes'");
    const auto exponents = zet.begin() + s * zet_width;
    GaussianSet set{
        l_min[s], l_max[s], first[s], functions[s], {exponents, exponents + primitives[s]}, {}};
    for (int m = 0; width > 0 && m < functions[s]; ++m) {
      const auto row = sphi.begin() + (first[s] + m) * sphi_width;
      set.coefficients.insert(set.coefficients.end(), row, row + width);
    }
    basis.sets.push_back(std::move(set));
  }
  return basis;
}

std::vector<GridLevel> take_levels(Arrays& arrays, std::int64_t count) {
  SUNDOG_IMPL_REQUIRE(count <= GridTaskList::max_levels, "there are ", count,
                      " levels; the limit is ", GridTaskList::max_levels);
  std::vector<GridLevel> levels(count);
  for (const auto& [name, member] : {std::pair("npts_global", &GridLevel::global_points),
                                     std::pair("npts_local", &GridLevel::local_points),
                                     std::pair("shift_local", &GridLevel::shift),
                                     std::pair("border_width", &GridLevel::border)}) {
    const auto values = arrays.take<int>(name, 3 * count);
    for (std::size_t i = 0; i < values.size(); ++i) (levels[i / 3].*member)[i % 3] = values[i];
  }
  for (const auto& [name, member] :
       {std::pair("dh", &GridLevel::steps), std::pair("dh_inv", &GridLevel::inverse_steps)}) {
    const auto values = arrays.take<double>(name, 9 * count);
    for (std::size_t i = 0; i < values.size(); ++i)
      (levels[i / 9].*member)[i / 3 % 3][i % 3] = values[i];
  }
  return levels;
}

std::vector<Vector3> take_vectors(Arrays& arrays, const char* name, std::int64_t count) {
  const auto values = arrays.take<double>(name, 3 * count);
  std::vector<Vector3> vectors(count);
  for (std::size_t i = 0; i < values.size(); ++i) vectors[i / 3][i % 3] = values[i];
  return vectors;
}

std::vector<GridTask> take_tasks(Arrays& arrays, int count) {
  const auto radii = arrays.take<double>("radius", count);
  const auto masks = arrays.take<int>("border_mask", count);
  const auto rab = take_vectors(arrays, "rab", count);
  std::vector<GridTask> tasks(count);
  for (int t = 0; t < count; ++t) {
    tasks[t].radius = radii[t];
    tasks[t].border_mask = masks[t];
    tasks[t].rab = rab[t];
  }
  for (const auto& [name, member] :
       {std::pair("level", &GridTask::level), std::pair("block_num", &GridTask::block),
        std::pair("iatom", &GridTask::atom_a), std::pair("jatom", &GridTask::atom_b),
        std::pair("iset", &GridTask::set_a), std::pair("jset", &GridTask::set_b),
        std::pair("ipgf", &GridTask::primitive_a), std::pair("jpgf", &GridTask::primitive_b)}) {
    const auto indices = arrays.take_indices(name, count);
    for (int t = 0; t < count; ++t) tasks[t].*member = indices[t];
  }
  return tasks;
}

/// A call has all of its outputs and the inputs that gave them, or no outputs at all.
void take_call_data(Arrays& arrays, const GridRecording& file, std::size_t index, GridCall& call) {
  const std::string prefix = concatenate("call", index, '/');
  const auto& levels = file.list.levels;
  const auto grid_name = [&](std::size_t l) { return concatenate(prefix, "grid", l); };
  bool has_grids = false;
  for (std::size_t l = 0; l < levels.size(); ++l) has_grids |= arrays.has(grid_name(l));
  const bool has_outputs = call.is_integrate
                               ? arrays.has(prefix + "hab") || arrays.has(prefix + "forces") ||
                                     arrays.has(prefix + "virial")
                               : has_grids;
  for (std::size_t l = 0; (has_grids || has_outputs) && l < levels.size(); ++l) {
    call.grids.push_back(arrays.take<double>(grid_name(l), levels[l].local_size()));
  }
  if (arrays.has(prefix + "pab") || (has_outputs && (!call.is_integrate || call.with_forces))) {
    call.pab = arrays.take<double>(prefix + "pab", file.matrix_size);
  }
  if (!call.is_integrate || !has_outputs) return;
  call.hab = arrays.take<double>(prefix + "hab", file.matrix_size);
  const auto atoms = std::int64_t(file.list.positions.size());
  if (call.with_forces) call.forces = arrays.take<double>(prefix + "forces", 3 * atoms);
  if (call.with_virial) call.virial = arrays.take<double>(prefix + "virial", 9);
}

void take_calls(Arrays& arrays, GridRecording& file) {
  constexpr std::size_t max_calls = 1000;
  const auto kinds = arrays.take<int>("calls");
  SUNDOG_IMPL_REQUIRE(kinds.size() % 5 == 0 && kinds.size() <= 5 * max_calls,
                      "the array 'calls' has ", kinds.size(),
                      " values, and not five for each of at most ", max_calls, " calls");
  for (std::size_t c = 0; c < kinds.size() / 5; ++c) {
    const int* kind = &kinds[5 * c];
    GridCall call;
    call.is_integrate = kind[0] != 0;
    call.func = kind[1];
    call.with_tau = kind[2] != 0;
    call.with_forces = kind[3] != 0;
    call.with_virial = kind[4] != 0;
    SUNDOG_IMPL_REQUIRE(call.with_forces || !call.with_virial, "call ", c,
                        " asks for a virial without forces");
    take_call_data(arrays, file, c, call);
    file.calls.push_back(std::move(call));
  }
}

}  // namespace

GridRecording read_gridwl(std::istream& stream) {
  Arrays arrays(stream);
  const std::vector<int> sizes = take_sizes(arrays, "sizes", 7);
  const int task_count = sizes[1];
  const int atom_count = sizes[3];

  GridRecording file;
  GridTaskList& list = file.list;
  list.orthorhombic = sizes[0] != 0;
  list.levels = take_levels(arrays, sizes[2]);
  list.atom_kinds = arrays.take_indices("atom_kinds", atom_count);
  list.positions = take_vectors(arrays, "atom_positions", atom_count);
  for (int kind = 0; kind < sizes[4]; ++kind) list.basis_sets.push_back(take_basis(arrays, kind));
  if (task_count > 0) {
    const auto offsets = arrays.take<int>("block_offsets", sizes[5]);
    list.block_offsets.assign(offsets.begin(), offsets.end());
    list.tasks = take_tasks(arrays, task_count);
  }
  list.validate();

  file.matrix_size = sizes[6];
  SUNDOG_IMPL_REQUIRE(file.matrix_size >= list.matrix_size(), "the blocks end at ",
                      list.matrix_size(), ", but pab and hab have ", file.matrix_size, " values");
  take_calls(arrays, file);
  return file;
}

}  // namespace Sundog::Impl
