#pragma once

#include <impl/base/Sundog_Require.hpp>

#include <mpi.h>

namespace Sundog::Impl {

/// The tags of a context's communicator.
enum Tags { sparse_exchange_tag, notice_tag, count_tag, first_plan_tag };

/// Throws with MPI's own text unless `status` is success.
inline void check_mpi(int status) {
  if (status == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING] = {};
  int length = 0;
  MPI_Error_string(status, text, &length);
  fail("MPI failed: ", text);
}

inline bool mpi_is_running() {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

/// Has MPI_Finalize call `hook` while MPI still works. Later hooks run first.
template <void (*hook)()>
void at_mpi_finalize() {
  const auto on_delete = [](MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
    hook();
    return MPI_SUCCESS;
  };
  int key = MPI_KEYVAL_INVALID;
  check_mpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, nullptr));
  check_mpi(MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr));
  check_mpi(MPI_Comm_free_keyval(&key));
}

}  // namespace Sundog::Impl
