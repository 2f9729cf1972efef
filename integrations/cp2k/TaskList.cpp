#include <Sundog_GridPlan.hpp>
#include <cp2k/TaskList.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_KokkosCompat.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace Sundog::Cp2k {
namespace {

/// An array of CP2K's as an instance sees it: itself on the host, and a copy on a device.
template <class Exec>
class Mirror {
  using Memory = typename Exec::memory_space;

 public:
  using View = Kokkos::View<double*, Memory, Kokkos::MemoryUnmanaged>;

  View as_output(const Exec& exec, double* values, std::size_t count) {
    on_host_ = HostView(values, count);
    if (!Impl::runs_on_host<Exec>) copy_.resize(exec, count);
    return View(Impl::runs_on_host<Exec> ? values : copy_.data(), count);
  }

  View as_input(const Exec& exec, double* values, std::size_t count) {
    View view = as_output(exec, values, count);
    copy_in(exec);
    return view;
  }

  void copy_in([[maybe_unused]] const Exec& exec) const {
    if constexpr (!Impl::runs_on_host<Exec>)
      Kokkos::deep_copy(exec, View(copy_.data(), copy_.size()), on_host_);
  }

  void copy_back([[maybe_unused]] const Exec& exec) const {
    if constexpr (!Impl::runs_on_host<Exec>)
      Kokkos::deep_copy(exec, on_host_, View(copy_.data(), copy_.size()));
  }

 private:
  using HostView = Kokkos::View<double*, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  HostView on_host_;
  Impl::Buffer<double, Memory> copy_{"Sundog::Cp2k::copy"};
};

template <class Exec>
class TaskListOn final : public TaskList {
 public:
  explicit TaskListOn(bool validate) : plan_(Exec(), {}, {validate}) {}

  std::int64_t rebuild(const GridTaskList& list) override {
    plan_.rebuild(exec_, list);
    matrix_size_ = plan_.matrix_size();
    atom_count_ = list.positions.size();
    grid_sizes_.clear();
    for (const GridLevel& level : list.levels) grid_sizes_.push_back(level.local_size());
    return plan_.matrix_size();
  }

  void collocate(int func, const OffloadBuffer& pab, OffloadBuffer* const* grids) override {
    mirror_grids(grids);
    const Field matrix = pab_.as_input(exec_, pab.host_buffer, matrix_size_);
    const CollocateOptions options = {false, GridFunc(func)};
    if constexpr (Impl::runs_on_host<Exec>) {
      plan_.collocate(exec_, matrix, fields_, options);
    } else {
      plan_.collocate(exec_, matrix, fields_, options,
                      {copies_, [&](int level) { grids_[level].copy_back(copies_); }});
      Impl::fence(copies_, "Sundog::Cp2k (the call is synchronous)");
    }
    Impl::fence(exec_, "Sundog::Cp2k (the call is synchronous)");
  }

  void integrate(const IntegrateArguments& in) override {
    using Table = Kokkos::View<double* [3], Kokkos::LayoutRight, typename Exec::memory_space>;
    mirror_grids(in.grids);
    IntegrateOptions options;
    options.tau = in.tau;
    if (in.forces != nullptr) {
      options.pab = pab_.as_input(exec_, in.pab->host_buffer, matrix_size_);
      options.forces =
          Table(forces_.as_output(exec_, in.forces, 3 * atom_count_).data(), atom_count_);
    }
    if (in.virial != nullptr)
      options.virial = Table(virial_.as_output(exec_, in.virial, 9).data(), 3);
    double* hab = in.hab->host_buffer;
    const Field matrix = hab_.as_output(exec_, hab, matrix_size_);
    if constexpr (Impl::runs_on_host<Exec>) {
      plan_.integrate(exec_, fields_, matrix, options);
    } else {
      plan_.integrate(exec_, fields_, matrix, options,
                      {copies_, [&](int level) { grids_[level].copy_in(copies_); }});
    }
    hab_.copy_back(exec_);
    std::fill(hab + matrix_size_, hab + in.hab->size / sizeof(double), 0.0);
    if (in.forces != nullptr) forces_.copy_back(exec_);
    if (in.virial != nullptr) virial_.copy_back(exec_);
    Impl::fence(exec_, "Sundog::Cp2k (the call is synchronous)");
  }

 private:
  void mirror_grids(const OffloadBuffer* const* grids) {
    fields_.clear();
    for (std::size_t l = 0; l < grid_sizes_.size(); ++l)
      fields_.emplace_back(grids_[l].as_output(exec_, grids[l]->host_buffer, grid_sizes_[l]));
  }

  Exec exec_;
  Exec copies_ = Impl::runs_on_host<Exec> ? exec_ : Impl::side_instances(exec_, 1).at(0);
  GridPlan<Exec> plan_;
  std::size_t matrix_size_ = 0, atom_count_ = 0;
  std::vector<std::int64_t> grid_sizes_;
  Mirror<Exec> pab_, hab_, forces_, virial_, grids_[GridTaskList::max_levels];
  std::vector<Field> fields_;
};

bool owns_kokkos = false;

}  // namespace

std::unique_ptr<TaskList> TaskList::make(bool on_host, bool validate) {
  if (on_host) return std::make_unique<TaskListOn<Kokkos::DefaultHostExecutionSpace>>(validate);
  return std::make_unique<TaskListOn<Kokkos::DefaultExecutionSpace>>(validate);
}

void start_kokkos(int device) {
  owns_kokkos = !Kokkos::is_initialized();
  if (!owns_kokkos) return;
  if (device >= 0) setenv("KOKKOS_DEVICE_ID", std::to_string(device).c_str(), 0);
  Impl::initialize_kokkos_quietly(0);
}

void stop_kokkos() {
  if (owns_kokkos) Kokkos::finalize();
}

const char* default_back_end() { return Kokkos::DefaultExecutionSpace::name(); }

double* allocate_host_values(std::size_t count) {
  return static_cast<double*>(
      Kokkos::kokkos_malloc<Impl::PinnedSpace>("Sundog::Cp2k::buffer", count * sizeof(double)));
}

void free_host_values(double* values) {
  if (values != nullptr) Kokkos::kokkos_free<Impl::PinnedSpace>(values);
}

}  // namespace Sundog::Cp2k
