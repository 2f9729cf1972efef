#include <Sundog_DeviceBox.hpp>
#include <impl/base/Sundog_BoxFacts.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/kokkos/Sundog_QueueMarks.hpp>

#include <cmath>
#include <cstddef>

namespace Sundog {
namespace {

/// The box travels in the launch's arguments, so the host need not keep it.
struct StoreKernel {
  Impl::BoxFacts facts;
  Impl::BoxFacts* target;

  KOKKOS_FUNCTION void operator()(std::int64_t /*index*/) const { *target = facts; }
};

}  // namespace

struct DeviceBox::State {
  Box box;
  Impl::Buffer<Impl::BoxFacts, Kokkos::DefaultExecutionSpace> facts{"Sundog::DeviceBox"};
};

DeviceBox::DeviceBox(const Kokkos::DefaultExecutionSpace& exec, const Box& box)
    : state_("Sundog::DeviceBox", new State{box}) {
  const Impl::CallName call("Sundog::DeviceBox");
  state_->facts.resize(exec, 1);
  set(exec, box);
}

void DeviceBox::set(const Kokkos::DefaultExecutionSpace& exec, const Box& box) {
  const Impl::PublicCall call("Sundog::DeviceBox::set");
  box.validate();
  for (int axis = 0; axis < 3; ++axis) {
    const Vector3& v = box.vectors[axis];
    SUNDOG_IMPL_REQUIRE(std::isfinite(v[0] + v[1] + v[2]), "vector ", "abc"[axis],
                        " is not finite");
    SUNDOG_IMPL_REQUIRE(box.periodic[axis] == this->box().periodic[axis], "the box was made ",
                        box.periodic[axis] ? "open" : "periodic", " along ", "xyz"[axis],
                        ", and must stay so");
  }
  SUNDOG_IMPL_REQUIRE(!Impl::is_capturing(exec),
                      "every replay would bring back this box; set it between the replays");
  Impl::for_range("Sundog::DeviceBox::set", exec, 1,
                  StoreKernel{Impl::BoxFacts::of(box), state_->facts.data()});
  state_->box = box;
}

const Box& DeviceBox::box() const { return state_->box; }

const Impl::BoxFacts* DeviceBox::impl_on_device() const { return state_->facts.data(); }

Field shifted(const Field& positions, const DeviceBox& box) {
  static_assert(offsetof(Impl::BoxFacts, vectors) == 0);
  Field field = shifted(positions, box.box());
  field.shift_on_device_ = reinterpret_cast<const double*>(box.impl_on_device());
  return field;
}

}  // namespace Sundog
