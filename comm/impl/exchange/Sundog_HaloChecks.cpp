#include <impl/exchange/Sundog_HaloChecks.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/rows/Sundog_RowParts.hpp>
#include <impl/transport/Sundog_DefaultTransport.hpp>

#include <algorithm>
#include <cmath>

namespace Sundog::Impl {
namespace {

constexpr std::int64_t most_bytes_per_row = 1 << 24;

Transport usable_transport(Transport wanted, const HaloOptions& options, bool on_host,
                           const char* space) {
  const std::vector<Transport> built = built_transports();
  SUNDOG_IMPL_REQUIRE(std::count(built.begin(), built.end(), wanted) > 0, "the transport ",
                      name_of(wanted), " was asked for, but is not built");
  SUNDOG_IMPL_REQUIRE(
      wanted != Transport::gpu_aware || on_host || mpi_is_gpu_aware(),
      "the transport gpu-aware was asked for, but this MPI does not say that it can use ", space,
      " memory; use host-staged, or set SUNDOG_ASSUME_GPU_AWARE_MPI=1 if it can");
  if (wanted != (on_host ? Transport::nvshmem : Transport::shared_memory)) return wanted;
  // One default serves all of a program's plans, on the host and on the device.
  SUNDOG_IMPL_REQUIRE(!options.transport, "the transport ", name_of(wanted),
                      " was asked for, but cannot serve a plan on ", space);
  return Transport::host_staged;
}

}  // namespace

TransportChoice settle_options(const Communicator& comm, const HaloOptions& options, bool on_host,
                               const char* space) {
  Transport transport = Transport::host_staged;
  std::optional<Transport> named;
  comm.together([&] {
    SUNDOG_IMPL_REQUIRE(options.deadline_seconds > 0, "deadline_seconds is ",
                        options.deadline_seconds, ", but must be positive");
    SUNDOG_IMPL_REQUIRE(options.bytes_per_row > 0 && options.bytes_per_row <= most_bytes_per_row,
                        "bytes_per_row is ", options.bytes_per_row, ", outside [1, ",
                        most_bytes_per_row, ']');
    named = options.transport ? options.transport : named_default_transport();
    transport =
        named ? usable_transport(*named, options, on_host, space) : automatic_transport(on_host);
  });
  const auto [last, minus_first, most, minus_least, is_named] =
      comm.largest<5>({int(transport), -int(transport), options.bytes_per_row,
                       -options.bytes_per_row, named ? 1 : 0});
  SUNDOG_IMPL_REQUIRE(last == -minus_first, "some ranks have the transport ",
                      name_of(Transport(-minus_first)), ", and others ", name_of(Transport(last)));
  SUNDOG_IMPL_REQUIRE(most == -minus_least, "bytes_per_row is ", -minus_least,
                      " on some ranks, and ", most, " on others");
  return {transport, is_named == 0};
}

void require_rows(Fields fields, std::int64_t row_count, std::int64_t room) {
  std::int64_t bytes = 0;
  int shifted_fields = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldShape& shape = fields[i].impl_shape();
    const int dimension = shape.row_dimension;
    SUNDOG_IMPL_REQUIRE(
        dimension >= 0 && dimension < shape.rank && shape.extents[dimension] >= row_count,
        named(fields[i], "field ", i), " is ", describe(shape), ", but needs ", row_count,
        " rows or more along dimension ", dimension);
    bytes += bytes_per_row(shape);
    if (!shape.is_shifted) continue;
    SUNDOG_IMPL_REQUIRE(shape.rank == 2 && Scalar::exists_for(shape.element),
                        named(fields[i], "field ", i), " is ", describe(shape),
                        ", but a shifted one has rank 2, and numbers of 32 or 64 bits");
    SUNDOG_IMPL_REQUIRE(++shifted_fields <= max_shifted_fields, "more than ", max_shifted_fields,
                        " fields are shifted");
  }
  SUNDOG_IMPL_REQUIRE(bytes <= room, "the fields have ", bytes,
                      " bytes in a row, but the plan's option bytes_per_row is ", room);
}

void require_shifts(Fields fields, const std::array<bool, 3>& has_images) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].impl_shape().is_shifted) continue;
    const Box* box = fields[i].impl_box();
    for (int axis = 0; axis < 3; ++axis) {
      const Vector3& v = fields[i].impl_shift()[axis];
      SUNDOG_IMPL_REQUIRE(std::isfinite(v[0] + v[1] + v[2]), named(fields[i], "field ", i),
                          " is shifted by the vector (", v[0], ", ", v[1], ", ", v[2],
                          "), which is not finite");
      SUNDOG_IMPL_REQUIRE(box == nullptr || !has_images[axis] || v != Vector3{},
                          named(fields[i], "field ", i), " is shifted by a box that has no vector ",
                          "abc"[axis], ", but the plan has periodic images along it");
    }
    if (box != nullptr) box->validate();
  }
}

}  // namespace Sundog::Impl
