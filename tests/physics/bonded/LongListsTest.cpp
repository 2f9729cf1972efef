// Lists that take many chunks, teams and threads, with every output and in every layout.

#include <Sundog_CustomBondedPlan.hpp>
#include <physics/bonded/AllKernels.hpp>

#include <cmath>
#include <vector>

namespace Sundog::Test {
namespace {

constexpr int rows = 9000;
constexpr int columns = 10;  // the force, the energy and the virial

/// A bond of no length at rest between its first and its last atom.
template <int Atoms>
struct EndToEnd {
  static constexpr int atoms = Atoms, parameters = 2;

  KOKKOS_FUNCTION double operator()(const Vec<double>* r, const double* p, Vec<double>* f) const {
    const Vec<double> d = r[0] - r[Atoms - 1];
    f[0] = -p[1] * d;
    f[Atoms - 1] = p[1] * d;
    return p[1] * dot(d, d) / 2;
  }
};

struct Case {
  int atoms, owned;
  bool by_column, is_periodic, has_atom_outputs;
  std::vector<int> list = {};
  std::vector<double> positions = {};

  Case with_values(unsigned seed) && {
    Random random(seed);
    for (int v = 0; v < 3 * rows; ++v) positions.push_back(random.real(0, 4));
    for (int i = 0, count = random.integer(0, 999) + (seed == 1 ? 140000 : 11000); i < count; ++i) {
      for (int a = 0; a < atoms; ++a)
        list.push_back(random.chance(0.02) ? random.integer(0, rows - 1) : (i * 3 / 4 + a) % rows);
      list.push_back(random.integer(0, 1));
    }
    return *this;
  }

  int count() const { return int(list.size()) / (atoms + 1); }
  int width() const { return has_atom_outputs ? columns : 3; }
  Box box() const { return is_periodic ? Box::rectangular(5, 6, 7) : Box(); }
  int place(int row, int column, int width) const {
    return by_column ? column * rows + row : row * width + column;
  }

  Vector3 end_to_end(const int* at) const {
    Vector3 d = {};
    for (int a = 1; a < atoms; ++a) {
      Vector3 link;
      for (int c = 0; c < 3; ++c)
        link[c] = positions[place(at[a - 1], c, 3)] - positions[place(at[a], c, 3)];
      link = box().nearest_image(link);
      for (int c = 0; c < 3; ++c) d[c] += link[c];
    }
    return d;
  }

  /// The outputs of each row, and then the total energy.
  std::vector<double> expected() const {
    std::vector<double> out(rows * width() + 1);
    for (int i = 0; i < count(); ++i) {
      const int* at = &list[i * (atoms + 1)];
      const double k = at[atoms] == 0 ? 3 : 5;
      const Vector3 d = end_to_end(at);
      const double shares[] = {d[0] * d[0] + d[1] * d[1] + d[2] * d[2],
                               d[0] * d[0],
                               d[1] * d[1],
                               d[2] * d[2],
                               d[0] * d[1],
                               d[0] * d[2],
                               d[1] * d[2]};
      for (int a = 0; a < atoms; ++a) {
        if (at[a] >= owned) continue;
        const double pull = a == 0 ? -k : a == atoms - 1 ? k : 0;
        for (int c = 0; c < width(); ++c)
          out[place(at[a], c, width())] += c < 3 ? pull * d[c] : k / 2 * shares[c - 3] / atoms;
        out.back() += k / 2 * shares[0] / atoms;
      }
    }
    return out;
  }

  /// `add(list, types, positions, forces, options)` returns the total energy.
  template <class Add>
  std::vector<double> computed(const Add& add) const {
    const auto table = [&](const auto& storage, int width) {
      return strided<double**>(storage, rows, by_column ? 1 : width, width, by_column ? rows : 1);
    };
    const auto list_storage = to_device(list);
    const auto position_storage = to_device(positions);
    const Kokkos::View<double*> storage("outputs", rows * width());
    const auto outputs = table(storage, width());
    const auto interactions = strided<int**>(list_storage, count(), atoms + 1, atoms + 1, 1);
    DirectBondedOptions options = {{true}, owned};
    if (has_atom_outputs) {
      options.atom_energies = Kokkos::subview(outputs, Kokkos::ALL, 3);
      options.atom_virials = Kokkos::subview(outputs, Kokkos::ALL, std::pair(4, columns));
    }
    const double energy = add(interactions, Kokkos::subview(interactions, Kokkos::ALL, atoms),
                              table(position_storage, 3), outputs, options);
    std::vector<double> out = to_host(storage);
    out.push_back(energy);
    return out;
  }
};

// Which columns must repeat bit for bit.
constexpr unsigned forces_alone = 7;
constexpr unsigned on_host = Impl::runs_on_host<Exec> ? ~0U : 0;

template <class Add>
void expect_right(int atoms, const Add& add, unsigned repeating) {
  for (unsigned variant = 0; variant < 10; ++variant) {
    SCOPED_TRACE(variant);
    const Case each = Case{atoms, (variant & 1) != 0 ? 7001 : rows, (variant & 2) != 0,
                           (variant & 4) != 0, variant < 8}
                          .with_values(variant);
    const auto run = [&] {
      return each.computed([&](const auto&... views) { return add(each.box(), views...); });
    };
    const std::vector<double> got = run();
    const std::vector<double> expected = each.expected();
    for (std::size_t at = 0; at < got.size(); ++at)
      ASSERT_NEAR(got[at], expected[at], 1e-12 * (100 + std::abs(expected[at]))) << at;
    const std::vector<double> again = run();
    EXPECT_EQ(again.back(), got.back());
    for (int at = 0; at < rows * each.width(); ++at) {
      const int column = at % each.width();
      const int place = each.place(at / each.width(), column, each.width());
      if ((repeating >> column & 1) != 0) ASSERT_EQ(again[place], got[place]);
    }
  }
}

TEST(LongLists, OfABuiltInPotential) {
  const Exec exec;
  DirectBondedPlan<double> plan(exec, {{{Potential::harmonic_bond, {0, 3, 0, 5}}}});
  const auto add = [&](const Box& box, const Field& atoms, const Field& types, const Field& x,
                       const Field& f, const DirectBondedOptions& options) {
    plan.add_forces(exec, {{Potential::harmonic_bond, atoms, types}}, x, box, f, options);
    return plan.results(exec).total_energy();
  };
  const auto bind_and_add = [&](const Box& box, const Field& atoms, const Field& types,
                                const Field& x, const Field& f,
                                const DirectBondedOptions& options) {
    plan.bind(exec, {{Potential::harmonic_bond, atoms, types}}, rows);
    plan.add_forces(exec, x, box, f, options);
    return plan.results(exec).total_energy();
  };
  expect_right(2, add, on_host);
  expect_right(2, bind_and_add, on_host | forces_alone);
  use_gpu_kernel(plan);
  expect_right(2, add, 0);
  expect_right(2, bind_and_add, forces_alone);
}

template <int Atoms>
void check_custom() {
  const Exec exec;
  const auto parameters = to_device<double>({0, 3, 0, 5});
  CustomBondedPlan<EndToEnd<Atoms>, double> plan(exec);
  const auto table = strided<double**>(parameters, 2, 2, 2, 1);
  for (const bool binds : {false, true}) {
    const auto add = [&](const Box& box, const Field& atoms, const Field& types, const Field& x,
                         const Field& f, const DirectBondedOptions& options) {
      if (binds) plan.bind(exec, atoms, types, rows);
      binds ? plan.add_forces(exec, table, x, box, f, options)
            : plan.add_forces(exec, {atoms, types, table}, x, box, f, options);
      return plan.results(exec).total_energy();
    };
    expect_right(Atoms, add, on_host | (binds ? forces_alone : 0));
  }
}

TEST(LongLists, OfACustomPotential) {
  check_custom<2>();
  check_custom<8>();
}

}  // namespace
}  // namespace Sundog::Test
