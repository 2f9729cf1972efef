#include <command/Commands.hpp>
#include <command/Report.hpp>

namespace Sundog::Tools {

ExitStatus run_info(bool json) {
  const Runtime runtime(Runtime::Mpi::with);
  const BuildInfo info = build_info();
  Report report;
  report.json = {{"version", info.version},       {"kokkos_version", info.kokkos_version},
                 {"cpu_arch", info.cpu_arch},     {"mpi", info.mpi_library},
                 {"transports", info.transports}, {"gpu_aware_mpi", info.gpu_aware_mpi}};
  std::string transports;
  for (const std::string& name : info.transports)
    transports += (transports.empty() ? "" : ", ") + name;

  report.line("Sundog", info.version);
  report.line("Kokkos", info.kokkos_version);
  report.add_back_end();
  report.line("CPU kernels",
              info.cpu_arch.empty() ? "the compiler's default target" : "-march=" + info.cpu_arch);
  report.line("MPI", info.mpi_library.empty() ? "not built" : info.mpi_library);
  report.line("GPU-aware MPI", info.gpu_aware_mpi ? "yes" : "no");
  report.line("transports", transports.empty() ? "none" : transports);
  if (runtime.rank() == 0) report.print(json);
  return fine;
}

}  // namespace Sundog::Tools
