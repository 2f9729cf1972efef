#pragma once

#include <Sundog_Event.hpp>
#include <Sundog_Field.hpp>
#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Places.hpp>

#include <array>
#include <cstddef>
#include <utility>
#include <vector>

namespace Sundog::Impl {

/// The fields of a plan, which may be other Views in each call. It keeps their addresses on the
/// device, and uploads them only when they change.
template <class Exec>
class BoundFields {
 public:
  using Buffers = std::array<char*, first_field>;

  const FieldShapes& shapes() const { return shapes_; }
  char* const* arrays() const { return arrays_.data(); }

  void plan_for(const Exec& exec, FieldShapes shapes) {
    uploaded_.wait();
    shapes_ = std::move(shapes);
    addresses_.assign(first_field + shapes_.size(), nullptr);
    arrays_.resize(exec, addresses_.size());
  }

  void check(const char* call, Fields fields, Access access, bool for_adding) const {
    SUNDOG_IMPL_REQUIRE(fields.size() == shapes_.size(), call, "got ", fields.size(),
                        " fields, but was planned for ", shapes_.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const FieldShape& given = fields[i].impl_shape();
      const FieldShape& planned = shapes_[i];
      SUNDOG_IMPL_REQUIRE(given.is_like(planned), call, "field ", i, " is ", describe(given),
                          ", but was planned as ", describe(planned));
      SUNDOG_IMPL_REQUIRE(!for_adding || can_be_added(given.element), call, "field ", i, " is ",
                          describe(given), ", which cannot be added");
      require_access<Exec>(fields[i], access, call, "field ", i);
    }
  }

  /// Returns whether any strides have changed, which outdates the pieces that were cut for them.
  bool bind(const Exec& exec, const Buffers& buffers, Fields fields) {
    bool moved = false;
    const auto place = [&](std::size_t array, void* address) {
      if (addresses_[array] == address) return;
      if (!std::exchange(moved, true)) uploaded_.wait();
      addresses_[array] = static_cast<char*>(address);
    };
    for (std::size_t b = 0; b < buffers.size(); ++b) place(b, buffers[b]);
    bool restrided = false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      place(first_field + i, fields[i].impl_data());
      const FieldIndices& strides = fields[i].impl_shape().strides;
      restrided |= std::exchange(shapes_[i].strides, strides) != strides;
    }
    if (moved) {
      arrays_.assign_async(exec, addresses_.data(), addresses_.size());
      uploaded_.record(exec);
    }
    return restrided;
  }

 private:
  FieldShapes shapes_;
  std::vector<char*> addresses_;
  Buffer<char*, typename Exec::memory_space> arrays_{"Sundog::BoundFields::arrays"};
  Event<Exec> uploaded_;
};

}  // namespace Sundog::Impl
