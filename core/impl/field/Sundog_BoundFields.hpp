#pragma once

// The fields of a plan may be other Views in each call.

#include <Sundog_Field.hpp>
#include <impl/field/Sundog_FieldChecks.hpp>
#include <impl/field/Sundog_FieldsHash.hpp>
#include <impl/field/Sundog_TableCache.hpp>
#include <impl/kokkos/Sundog_MirroredTable.hpp>
#include <impl/pack/Sundog_Places.hpp>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace Sundog::Impl {

inline FieldShapes shapes_of(Fields fields) {
  FieldShapes shapes(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) shapes[i] = fields[i].impl_shape();
  return shapes;
}

inline void require_like(Fields fields, const FieldShapes& planned) {
  SUNDOG_IMPL_REQUIRE(fields.size() == planned.size(), "got ", fields.size(),
                      " fields, but was planned for ", planned.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldShape& given = fields[i].impl_shape();
    SUNDOG_IMPL_REQUIRE(given.is_like(planned[i]), named(fields[i], "field ", i), " is ",
                        describe(given), ", but was planned as ", describe(planned[i]));
    SUNDOG_IMPL_REQUIRE(!given.is_shifted, named(fields[i], "field ", i),
                        " is shifted, which boxes cannot be");
  }
}

template <class Exec>
void require_usable(Fields fields, Access access, bool for_adding) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldShape& given = fields[i].impl_shape();
    SUNDOG_IMPL_REQUIRE(!for_adding || Scalar::exists_for(given.element),
                        named(fields[i], "field ", i), " is ", describe(given),
                        ", which cannot be added");
    require_access<Exec>(fields[i], access, "field ", i);
  }
}

/// Gives a launch the addresses of its fields.
template <class Exec>
class BoundFields {
 public:
  const Arrays& arrays() const { return arrays_; }

  void bind(const Exec& exec, char* buffer, Fields fields, const FieldsHash& hash, bool is_captured,
            char* transfers = nullptr) {
    constexpr std::size_t near_fields = Arrays::near_count - first_field;
    const auto address_of = [&](std::size_t f) {
      return static_cast<char*>(fields[f].impl_data());
    };
    arrays_.near[buffer_array] = buffer;
    arrays_.near[transfer_array] = transfers;
    for (std::size_t f = 0; f < std::min(fields.size(), near_fields); ++f)
      arrays_.near[first_field + f] = address_of(f);
    if (fields.size() <= near_fields) return;
    const Far& far = far_.find(hash.addresses, is_captured, [&](Far& made) {
      std::vector<char*>& addresses = made.addresses.restart();
      for (std::size_t f = near_fields; f < fields.size(); ++f) addresses.push_back(address_of(f));
      made.addresses.upload(exec);
    });
    arrays_.far = far.addresses.on_device().data();
  }

  void forget() { far_.forget(); }

 private:
  struct Far {
    MirroredTable<char*, Exec> addresses{"Sundog::BoundFields::addresses"};
  };

  Arrays arrays_;
  TableCache<Far> far_;
};

}  // namespace Sundog::Impl
