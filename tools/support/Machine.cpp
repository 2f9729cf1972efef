#include <impl/Sundog_Text.hpp>
#include <support/Machine.hpp>

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <initializer_list>

namespace Sundog::Tools {

namespace {

int first_count_among(std::initializer_list<const char*> variables) {
  for (const char* name : variables) {
    if (const char* value = std::getenv(name))
      return std::max(1, int(Impl::parse_integer(value).value_or(1)));
  }
  return 1;
}

}  // namespace

int launched_rank_count() {
  return first_count_among({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"});
}

int launched_ranks_on_node() {
  return first_count_among(
      {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_NTASKS_PER_NODE"});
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
