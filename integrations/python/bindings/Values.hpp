#pragma once

// How plain values pass between C++ and Python. Their Python classes cannot be changed in place, so
// a call may read them without the GIL, and `topology.molecules.append(...)` fails loudly.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <unistd.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

namespace Sundog::Python {

namespace nb = nanobind;
using nb::literals::operator""_a;

template <class T>
using NumPyArray = nb::ndarray<nb::numpy, T>;

/// A new NumPy array.
template <class T>
NumPyArray<T> to_numpy(std::vector<T> values, std::initializer_list<std::size_t> shape) {
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return {kept->data(), shape, owner};
}

template <class Rows>
auto rows_to_numpy(const Rows& rows) {
  using Row = typename Rows::value_type;
  std::vector<typename Row::value_type> values;
  for (const Row& row : rows) values.insert(values.end(), row.begin(), row.end());
  return to_numpy(std::move(values), {rows.size(), std::tuple_size_v<Row>});
}

/// Getters that give a member as a read-only NumPy array, and as a tuple.
template <class Class, class T>
auto as_array(std::vector<T> Class::*member) {
  return [=](const Class& self) {
    return NumPyArray<const T>((self.*member).data(), {(self.*member).size()});
  };
}

template <class Class, class T, std::size_t Columns>
auto as_array(std::vector<std::array<T, Columns>> Class::*member) {
  return [=](const Class& self) {
    const auto& rows = self.*member;
    return NumPyArray<const T>(rows.empty() ? nullptr : rows[0].data(), {rows.size(), Columns});
  };
}

template <class Class, class T>
auto as_tuple(std::vector<T> Class::*member) {
  return [=](const Class& self) {
    return nb::typed<nb::tuple, T, nb::ellipsis>(
        nb::tuple(nb::cast(self.*member, nb::rv_policy::copy)));
  };
}

/// Text from a file need not be UTF-8.
inline nb::str to_text(const std::string& bytes) {
  return nb::steal<nb::str>(
      PyUnicode_DecodeUTF8(bytes.data(), Py_ssize_t(bytes.size()), "backslashreplace"));
}

/// Releases the GIL while it lives. Python ends a daemon thread that wants it back during the exit
/// by unwinding it, which would abort the process here. Such a thread waits for the end instead.
class WithoutGil {
 public:
  WithoutGil() = default;
  ~WithoutGil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      while (true) pause();
    }
  }
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// An argument of numbers in any shape, such as a row for each interaction, taken in C order.
template <class T>
struct Flat : std::vector<T> {};

void bind_topologies(nb::module_& module);
void bind_gromacs_files(nb::module_& module);
void bind_bonded_plans(nb::module_& module);
void bind_task_lists(nb::module_& module);
void bind_grid_plans(nb::module_& module);

}  // namespace Sundog::Python

template <class T>
struct nanobind::detail::type_caster<Sundog::Python::Flat<T>> {
  NB_TYPE_CASTER(Sundog::Python::Flat<T>, const_name("numpy.typing.ArrayLike"))

  bool from_python(handle source, uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    try {
      const object numbers = module_::import_("numpy").attr("ravel")(source).attr("tolist")();
      return try_cast<std::vector<T>>(numbers, value);
    } catch (const python_error&) {
      return false;  // such as rows of different lengths
    }
  }
};
