#pragma once

#include <Sundog_Box.hpp>
#include <impl/base/Sundog_Hash.hpp>
#include <impl/field/Sundog_FieldShape.hpp>

#include <Kokkos_Core.hpp>

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string>
#include <type_traits>
#include <vector>

namespace Sundog {

class DeviceBox;

/// Refers to a View of any rank, layout and scalar type, and is made from one implicitly.
/// It does not keep the View alive.
class Field {
 public:
  /// No array, for an optional argument that is left out.
  Field() = default;

  template <class View, class = std::enable_if_t<Kokkos::is_view<View>::value>>
  Field(const View& view)
      : data_(const_cast<typename View::non_const_value_type*>(view.data())),
        label_(view.label()),
        writable_(!std::is_const_v<typename View::value_type>),
        on_host_(reaches<Kokkos::DefaultHostExecutionSpace, View>),
        on_default_space_(reaches<Kokkos::DefaultExecutionSpace, View>) {
    using Value = typename View::non_const_value_type;
    using Layout = typename View::array_layout;
    static_assert(std::is_same_v<Layout, Kokkos::LayoutLeft> ||
                      std::is_same_v<Layout, Kokkos::LayoutRight> ||
                      std::is_same_v<Layout, Kokkos::LayoutStride>,
                  "Sundog::Field: the View must have LayoutLeft, LayoutRight or LayoutStride");
    shape_.rank = int(View::rank);
    shape_.element = Impl::element_type_of<Value>();
    shape_.label = Impl::hash_of_text(label_);
    if constexpr (int(View::rank) > 0) {
      for (int dimension = 0; dimension < shape_.rank; ++dimension) {
        shape_.extents[dimension] = view.extent(dimension);
        shape_.strides[dimension] = view.stride(dimension);
      }
    }
  }

  explicit operator bool() const { return shape_.element.bytes > 0; }

  /// For a halo of rows, such as particles: they run along this dimension instead of the first.
  friend Field rows_along(int dimension, Field field);

  /// For a halo of rows: a ghost that is a periodic image gets these vectors added to its first
  /// three columns, once for each period. The View has rank 2. A reverse exchange ignores them.
  friend Field shifted(Field field, const Matrix3& vectors);

  /// Likewise. The exchange checks the box, which needs a vector for each axis that has images.
  friend Field shifted(const Field& positions, const Box& box);
  friend Field shifted(const Field& positions, const DeviceBox& box);

  // The rest is for Sundog's own use.
  explicit Field(const Impl::FieldShape& shape) : shape_(shape) {}
  const Matrix3& impl_shift() const { return shift_.vectors; }
  const double* impl_shift_on_device() const { return shift_on_device_; }
  const Box* impl_box() const { return has_box_ ? &shift_ : nullptr; }
  void* impl_data() const { return data_; }
  const Impl::FieldShape& impl_shape() const { return shape_; }
  const std::string& impl_label() const { return label_; }
  bool impl_writable() const { return writable_; }
  bool impl_reachable(bool from_host) const { return from_host ? on_host_ : on_default_space_; }

 private:
  template <class Exec, class View>
  static constexpr bool reaches =
      Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;

  void* data_ = nullptr;
  std::string label_;
  Impl::FieldShape shape_;
  Box shift_;
  const double* shift_on_device_ = nullptr;
  bool has_box_ = false;
  bool writable_ = false;
  bool on_host_ = false;
  bool on_default_space_ = false;
};

inline Field rows_along(int dimension, Field field) {
  field.shape_.row_dimension = dimension;
  return field;
}

inline Field shifted(Field field, const Matrix3& vectors) {
  field.shape_.is_shifted = true;
  field.shift_.vectors = vectors;
  field.shift_on_device_ = nullptr;
  field.has_box_ = false;
  return field;
}

inline Field shifted(const Field& positions, const Box& box) {
  Field field = shifted(positions, box.vectors);
  field.shift_ = box;
  field.has_box_ = true;
  return field;
}

/// The fields of one call: `{u, v}`, or a `std::vector<Field>`. Use it as an argument only.
class Fields {
 public:
  Fields(std::initializer_list<Field> fields) : first_(std::data(fields)), size_(fields.size()) {}
  Fields(const std::vector<Field>& fields) : first_(fields.data()), size_(fields.size()) {}

  std::size_t size() const { return size_; }
  const Field& operator[](std::size_t index) const { return first_[index]; }

 private:
  const Field* first_;
  std::size_t size_;
};

}  // namespace Sundog
