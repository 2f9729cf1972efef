#include <impl/Sundog_Text.hpp>
#include <support/Machine.hpp>

#include <sched.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>

namespace Sundog::Tools {

int launched_rank_count() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}) {
    if (const char* value = std::getenv(name)) return int(Impl::parse_integer(value).value_or(1));
  }
  return 1;
}

int usable_core_count() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void require_memory(double bytes, const std::string& what) {
  const double installed = double(sysconf(_SC_PHYS_PAGES)) * double(sysconf(_SC_PAGESIZE));
  SUNDOG_IMPL_REQUIRE(bytes <= installed, what, " needs about ", std::ceil(bytes / 1e9),
                      " GB, but this machine has ", std::floor(installed / 1e9), " GB");
}

}  // namespace Sundog::Tools
