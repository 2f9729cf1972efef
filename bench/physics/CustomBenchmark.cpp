// A functor on the host, beside the loop that its author would write around it.

#include <Suite.hpp>
#include <Sundog_CustomBondedPlan.hpp>
#include <harness/Timing.hpp>
#include <impl/base/Sundog_Require.hpp>

#include <cmath>
#include <random>

namespace Sundog::Bench {
namespace {

using Exec = Kokkos::DefaultHostExecutionSpace;
using V = Vec<double>;

template <class DataType>
using Array = Kokkos::View<DataType, Kokkos::LayoutRight, Kokkos::HostSpace>;

struct KremerGrest {
  static constexpr int atoms = 2, parameters = 4;

  double operator()(const V* r, const double* p, V* f) const {
    const double square = dot(r[0], r[0]);
    const double slack = 1 - square / (p[0] * p[0]);
    double factor = -p[1] / slack;
    double energy = -0.5 * p[1] * p[0] * p[0] * std::log(slack);
    const double ratio = p[3] * p[3] / square;
    if (const double sixth = ratio * ratio * ratio; sixth > 0.5) {
      factor += 48 * p[2] * sixth * (sixth - 0.5) / square;
      energy += 4 * p[2] * sixth * (sixth - 1) + p[2];
    }
    f[0] = factor * r[0];
    return energy;
  }
};

struct Chain {
  Exec exec;
  Array<double*[3]> x, f;
  Array<int* [3]> bonds;
  Array<double* [4]> parameters { "parameters", 1 };
  CustomBondedPlan<KremerGrest, double, Exec> custom{exec};
  DirectBondedPlan<double, Exec> built_in{exec,
                                          {{{Potential::kremer_grest_bond, {1.5, 30, 1, 1}}}}};

  explicit Chain(int count) : x("x", count + 1), f("f", count + 1), bonds("bonds", count) {
    std::mt19937 random;
    for (int b = 0; b < count; ++b) {
      for (int c = 0; c < 3; ++c) x(b + 1, c) = x(b, c) + (random() % 2 == 0 ? 0.56 : -0.56);
      bonds(b, 0) = b;
      bonds(b, 1) = b + 1;
    }
    std::copy_n(std::array{1.5, 30.0, 1.0, 1.0}.begin(), 4, parameters.data());
    add_in_a_loop();
    const double expected = f(count, 0);
    add_custom();
    add_built_in();
    SUNDOG_IMPL_REQUIRE(std::abs(f(count, 0) / expected - 3) < 1e-10, "the forces differ");
  }

  void add_custom() {
    custom.add_forces(exec, {bonds, Kokkos::subview(bonds, Kokkos::ALL, 2), parameters}, x, Box(),
                      f);
  }

  void add_built_in() {
    built_in.add_forces(
        exec, {{Potential::kremer_grest_bond, bonds, Kokkos::subview(bonds, Kokkos::ALL, 2)}}, x,
        Box(), f);
  }

  void add_in_a_loop() {
    const auto* positions = reinterpret_cast<const V*>(x.data());
    auto* forces = reinterpret_cast<V*>(f.data());
    for (const int* bond = bonds.data(); bond < bonds.data() + bonds.size(); bond += 3) {
      const V r = positions[bond[0]] - positions[bond[1]];
      V force = {};
      KremerGrest()(&r, &parameters(bond[2], 0), &force);
      forces[bond[0]] += force;
      forces[bond[1]] -= force;
    }
  }
};

}  // namespace

void add_custom_benchmarks(Suite& suite) {
  constexpr int calls = 10;
  for (const int bonds : {1, 1000, 32000}) {
    const std::string name = Impl::concatenate("bonded/kremer_grest_on_host/bonds:", bonds, '/');
    const auto add = [&](const char* series, void (Chain::*call)()) {
      Suite::add(name + series, [=, &suite](benchmark::State& state) {
        Chain& chain = suite.kept(name, [&] { return std::make_shared<Chain>(bonds); });
        const auto all = [&] {
          for (int c = 0; c < calls; ++c) (chain.*call)();
        };
        suite.measure(
            state, {}, [&] { return Tools::seconds_of(chain.exec, all) / calls; }, calls);
      });
    };
    add("built-in", &Chain::add_built_in);
    add("custom", &Chain::add_custom);
    add("hand-written", &Chain::add_in_a_loop);
  }
}

}  // namespace Sundog::Bench
