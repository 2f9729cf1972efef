#pragma once

// What the bindings of all plans share.

#include <KokkosThread.hpp>
#include <Sundog_Error.hpp>
#include <Sundog_Field.hpp>
#include <Values.hpp>

#include <Kokkos_Core.hpp>

#include <optional>
#include <type_traits>
#include <utility>
#include <variant>

namespace Sundog::Python {

using Host = Kokkos::DefaultHostExecutionSpace;
using Device = Kokkos::DefaultExecutionSpace;
inline constexpr bool has_device = !std::is_same_v<Host, Device>;

/// Any array that has the buffer protocol or DLPack. Neither is ever a copy.
using Input = nb::ndarray<nb::ro>;
using Output = nb::ndarray<>;

/// Throws for an array that no View can describe. None gives the default Field.
Field field_of(const char* name, const Input& array);
Field field_of(const char* name, const Output& array);

template <class Array>
Field field_of(const char* name, const std::optional<Array>& array) {
  return array ? field_of(name, *array) : Field();
}

template <class Plan>
struct ExecOf;
template <template <class> class Plan, class Exec>
struct ExecOf<Plan<Exec>> {
  using type = Exec;
};
template <template <class, class> class Plan, class Real, class Exec>
struct ExecOf<Plan<Real, Exec>> {
  using type = Exec;
};

/// One of several instantiations of a plan, which lives and dies on Kokkos's thread.
template <class... Plans>
class AnyPlan {
 public:
  /// Makes the first of the types, or the second if it is to run on the device. `later_pair` takes
  /// the last two types instead.
  template <class... Arguments>
  AnyPlan(bool on_device, bool later_pair, const Arguments&... arguments) {
    if (on_device && !has_device) throw Error("sundog: this build's Kokkos has no device back end");
    const auto make = [&](auto first) {
      plan_ =
          on_device
              ? new Variant(std::in_place_index<decltype(first)::value + 1>, Device(), arguments...)
              : new Variant(std::in_place_index<decltype(first)::value>, Host(), arguments...);
    };
    with_kokkos([&] {
      if (later_pair) return make(std::integral_constant<std::size_t, sizeof...(Plans) - 2>());
      make(std::integral_constant<std::size_t, 0>());
    });
  }
  ~AnyPlan() {
    with_kokkos_if_running([plan = plan_] { delete plan; });
  }
  AnyPlan(const AnyPlan&) = delete;
  AnyPlan& operator=(const AnyPlan&) = delete;

  /// Calls use(plan, instance). Other libraries have streams of their own, so a device is idle
  /// both before and after.
  template <class Use>
  void call(const Use& use) const {
    with_kokkos([&] {
      Kokkos::fence();
      visit(use);
      Kokkos::fence();
    });
  }

  /// The same from within a call.
  template <class Use>
  void visit(const Use& use) const {
    std::visit(
        [&](auto& plan) { use(plan, typename ExecOf<std::decay_t<decltype(plan)>>::type()); },
        *plan_);
  }

 private:
  using Variant = std::variant<Plans...>;

  Variant* plan_ = nullptr;
};

}  // namespace Sundog::Python
