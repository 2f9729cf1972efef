#include <cp2k/Library.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <utility>

namespace Sundog::Cp2k {
namespace {

constexpr const char* not_live = " was freed, or does not come from this library";

template <class Tally, class Work>
void count_and_time(Tally& tally, const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  ++tally.calls;
  tally.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void require_room(const OffloadBuffer* buffer, std::int64_t values, const char* name) {
  SUNDOG_IMPL_REQUIRE(buffer != nullptr, "the buffer of ", name, " is null");
  SUNDOG_IMPL_REQUIRE(std::int64_t(buffer->size / sizeof(double)) >= values, "the buffer of ", name,
                      " has ", buffer->size / sizeof(double), " values, but the list needs ",
                      values);
}

void require_grids(const std::vector<GridLevel>& levels, int count, const int* points,
                   const OffloadBuffer* const* grids) {
  SUNDOG_IMPL_REQUIRE(count == int(levels.size()), "there are ", count,
                      " levels, but the list has ", levels.size());
  for (std::size_t l = 0; l < levels.size(); ++l) {
    const auto& planned = levels[l].local_points;
    SUNDOG_IMPL_REQUIRE(std::equal(planned.begin(), planned.end(), points + 3 * l), "level ", l,
                        " has ", Impl::format_extents(points + 3 * l), " points, but had ",
                        Impl::format_extents(planned), " when the list was created");
    require_room(grids[l], levels[l].local_size(), "a grid");
  }
}

void clear(OffloadBuffer* buffer) {
  if (buffer != nullptr) std::fill_n(buffer->host_buffer, buffer->size / sizeof(double), 0.0);
}

}  // namespace

Library::~Library() {
  for (const auto& entry : buffers_) free_host_values(entry.second->host_buffer);
}

void Library::configure(int backend, bool validate) {
  constexpr int ref = 11;
  constexpr int dgemm = 13;
  on_host_ = backend >= ref && backend <= dgemm;
  validate_ = validate;
}

void Library::create_buffer(int length, OffloadBuffer*& buffer) {
  SUNDOG_IMPL_REQUIRE(length >= 0, "the length is ", length);
  if (buffer == nullptr) {
    auto made = std::make_unique<OffloadBuffer>();
    buffer = made.get();
    buffers_[buffer] = std::move(made);
  }
  SUNDOG_IMPL_REQUIRE(buffers_.count(buffer) > 0, "the buffer", not_live);
  const std::size_t bytes = length * sizeof(double);
  if (length > 0 && bytes <= buffer->size) return;
  free_host_values(std::exchange(*buffer, {}).host_buffer);
  double* values = length > 0 ? allocate_host_values(length) : nullptr;
  *buffer = {bytes, values, values};
}

void Library::free_buffer(OffloadBuffer* buffer) {
  if (buffer == nullptr) return;
  create_buffer(0, buffer);
  buffers_.erase(buffer);
}

const Impl::Cp2kBasis* Library::create_basis(const Impl::Cp2kBasis& given) {
  SUNDOG_IMPL_REQUIRE(std::min({given.nset, given.nsgf, given.maxco, given.maxpgf}) >= 0,
                      "a size is negative");
  auto basis = std::make_unique<OwnedBasis>(OwnedBasis{given, {}, {}, {}});
  const auto keep = [](auto& pointer, std::size_t count, auto& storage) {
    storage.assign(pointer, pointer + count);
    pointer = storage.data();
  };
  Impl::Cp2kBasis& view = basis->view;
  std::vector<int>* storage = basis->of_sets;
  for (const int** array : {&view.lmin, &view.lmax, &view.npgf, &view.nsgf_set, &view.first_sgf})
    keep(*array, view.nset, *storage++);
  keep(view.sphi, std::size_t(view.nsgf) * view.maxco, basis->sphi);
  keep(view.zet, std::size_t(view.nset) * view.maxpgf, basis->zet);
  bases_[&view] = std::move(basis);
  return &view;
}

void Library::free_basis(const Impl::Cp2kBasis* basis) {
  SUNDOG_IMPL_REQUIRE(basis == nullptr || bases_.erase(basis) > 0, "the basis set", not_live);
}

Library::LiveList& Library::find(const void* handle) {
  const auto found = lists_.find(handle);
  SUNDOG_IMPL_REQUIRE(found != lists_.end(), "the task list ", handle, not_live);
  return found->second;
}

void Library::create_list(const Impl::Cp2kList& given, int kinds,
                          const Impl::Cp2kBasis* const* bases, void*& handle) {
  SUNDOG_IMPL_REQUIRE(
      std::min({given.ntasks, given.nlevels, given.natoms, given.nblocks, kinds}) >= 0,
      "a count is negative");
  if (handle == nullptr) {
    // An address could be given out again after it was freed, and an odd number is none of CP2K's.
    handle = reinterpret_cast<void*>(2 * ++lists_made_ + 1);  // NOLINT(performance-no-int-to-ptr)
    lists_[handle].tasks = TaskList::make(on_host_, validate_);
  }
  LiveList& list = find(handle);
  list.is_empty = given.ntasks == 0 || given.nblocks == 0 || given.nlevels == 0;
  if (list.is_empty) return;
  count_and_time(builds_, [&] {
    Impl::fill_from(given, staging_);
    staging_.basis_sets.clear();
    for (int kind = 0; kind < kinds; ++kind) {
      SUNDOG_IMPL_REQUIRE(bases_.count(bases[kind]) > 0, "basis set ", kind, not_live);
      staging_.basis_sets.push_back(Impl::basis_from(*bases[kind], kind));
    }
    list.matrix_size = list.tasks->rebuild(staging_);
    list.levels = staging_.levels;
    list.atom_count = given.natoms;
  });
}

void Library::free_list(const void* handle) {
  if (handle == nullptr) return;
  find(handle);
  lists_.erase(handle);
}

void Library::collocate(const void* handle, int func, int levels, const int* points,
                        const OffloadBuffer* pab, OffloadBuffer* const* grids) {
  if (handle == nullptr) return;
  const LiveList& list = find(handle);
  count_and_time(collocates_, [&] {
    if (list.is_empty) return void(std::for_each(grids, grids + levels, clear));
    require_grids(list.levels, levels, points, grids);
    require_room(pab, list.matrix_size, "pab");
    list.tasks->collocate(func, *pab, grids);
  });
}

void Library::integrate(const void* handle, int atoms, int levels, const int* points,
                        const IntegrateArguments& arguments) {
  if (handle == nullptr) return;
  const LiveList& list = find(handle);
  count_and_time(integrates_, [&] {
    if (list.is_empty) {
      clear(arguments.hab);
      if (arguments.forces != nullptr) std::fill_n(arguments.forces, 3 * std::int64_t(atoms), 0.0);
      if (arguments.virial != nullptr) std::fill_n(arguments.virial, 9, 0.0);
      return;
    }
    SUNDOG_IMPL_REQUIRE(atoms == list.atom_count, "there are ", atoms, " atoms, but the list has ",
                        list.atom_count);
    require_grids(list.levels, levels, points, arguments.grids);
    require_room(arguments.hab, list.matrix_size, "hab");
    if (arguments.forces != nullptr) require_room(arguments.pab, list.matrix_size, "pab");
    list.tasks->integrate(arguments);
  });
}

std::string Library::report() const {
  const auto text_of = [](const Tally& tally, const char* what) {
    return Impl::concatenate(tally.calls, what, " in ", std::round(1e3 * tally.seconds) / 1e3,
                             " s");
  };
  return Impl::concatenate("sundog: ", text_of(collocates_, " collocate"), ", ",
                           text_of(integrates_, " integrate"), ", ", text_of(builds_, " lists"),
                           ", on ", on_host_ ? "the host" : default_back_end());
}

}  // namespace Sundog::Cp2k
