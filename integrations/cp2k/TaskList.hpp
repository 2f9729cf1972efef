#pragma once

#include <Sundog_GridTaskList.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace Sundog::Cp2k {

/// Laid out as CP2K's offload_buffer. Sundog uses the host's values alone.
struct OffloadBuffer {
  std::size_t size;  // in bytes
  double *host_buffer, *device_buffer;
};

struct IntegrateArguments {
  bool tau;
  const OffloadBuffer* pab;
  const OffloadBuffer* const* grids;
  OffloadBuffer* hab;
  double *forces, *virial;  // may be null
};

/// A plan behind CP2K's synchronous calls on host memory. The buffers must be large enough.
class TaskList {
 public:
  static std::unique_ptr<TaskList> make(bool on_host, bool validate);

  TaskList() = default;
  virtual ~TaskList() = default;
  TaskList(const TaskList&) = delete;
  TaskList& operator=(const TaskList&) = delete;

  /// Returns the least length of pab and hab.
  virtual std::int64_t rebuild(const GridTaskList& list) = 0;
  virtual void collocate(int func, const OffloadBuffer& pab, OffloadBuffer* const* grids) = 0;
  virtual void integrate(const IntegrateArguments& arguments) = 0;
};

/// Starts Kokkos, unless the program has. A negative `device` leaves the choice to Kokkos, which
/// goes by the rank on the node.
void start_kokkos(int device);
void stop_kokkos();
const char* default_back_end();

/// Pinned in a GPU build, so that copies run at the speed of the link.
double* allocate_host_values(std::size_t count);
void free_host_values(double* values);

}  // namespace Sundog::Cp2k
