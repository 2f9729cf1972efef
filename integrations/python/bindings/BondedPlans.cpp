#include <Plans.hpp>
#include <Sundog_BondedPlan.hpp>
#include <Sundog_DirectBondedPlan.hpp>
#include <Sundog_VirtualSitePlan.hpp>

#include <nanobind/stl/map.h>
#include <nanobind/stl/tuple.h>

#include <cstdint>
#include <map>
#include <tuple>

namespace Sundog::Python {
namespace {

using Results = std::optional<BondedResults>;
using OptionalInput = std::optional<Input>;

template <template <class, class> class Plan>
struct AnyBonded
    : AnyPlan<Plan<double, Host>, Plan<double, Device>, Plan<float, Host>, Plan<float, Device>> {
  template <class... Arguments>
  AnyBonded(const std::string& precision, bool on_device, const Arguments&... arguments)
      : AnyBonded::AnyPlan(on_device, is_float(precision), arguments...) {}

  static bool is_float(const std::string& precision) {
    if (precision == "float" || precision == "double") return precision == "float";
    throw Error("sundog", "the precision is '" + precision + "', not 'float' or 'double'");
  }

  /// Any fault on the device is thrown at once.
  template <class Use>
  Results evaluate(bool with_results, const Use& use) const {
    Results results;
    this->call([&](auto& plan, const auto& exec) {
      use(plan, exec);
      with_results ? void(results = plan.results(exec)) : plan.check(exec);
    });
    return results;
  }
};

template <class Plan>
void bind_add_forces(nb::class_<Plan>& type) {
  type.def(
      "add_forces",
      [](const Plan& self, const Input& positions, const Box& box, const Output& forces,
         bool energies_and_virial, double lambda, const OptionalInput& restraint_positions,
         const OptionalInput& restraint_positions_b, const OptionalInput& charges,
         bool sites_are_placed, const std::optional<LambdaComponents>& lambdas,
         const std::optional<RestraintScaling>& scaling) {
        return self.evaluate(energies_and_virial, [&](auto& plan, const auto& exec) {
          const DirectBondedOptions options = {
              {energies_and_virial, false, lambda,
               field_of("restraint_positions", restraint_positions), field_of("charges", charges),
               sites_are_placed, lambdas.value_or(LambdaComponents()),
               field_of("restraint_positions_b", restraint_positions_b),
               scaling.value_or(RestraintScaling())}};
          plan.add_forces(exec, field_of("positions", positions), box, field_of("forces", forces),
                          options);
        });
      },
      "positions"_a, "box"_a, "forces"_a, nb::kw_only(), "energies_and_virial"_a = false,
      "lambda_"_a = 0.0, "restraint_positions"_a = nb::none(),
      "restraint_positions_b"_a = nb::none(), "charges"_a = nb::none(),
      "sites_are_placed"_a = false, "lambdas"_a = nb::none(), "restraint_scaling"_a = nb::none(),
      "Adds to `forces`. Both arrays are indexed (atom, xyz), and the positions have the plan's "
      "precision. Returns the sums if `energies_and_virial` is set.");
}

/// A plan's class, with what all of them have.
template <template <class, class> class Plan, class Source>
auto plan_class(nb::module_& module, const char* name, const char* source, const char* doc) {
  using Any = AnyBonded<Plan>;
  return nb::class_<Any>(module, name, doc)
      .def(
          "__init__",
          [](Any* self, const Source& given, const std::string& precision, bool on_device) {
            new (self) Any(precision, on_device, given);
          },
          nb::arg(source), nb::kw_only(), "precision"_a = "double", "on_device"_a = false,
          "`precision`, 'float' or 'double', is that of the positions and of the arithmetic.")
      .def(
          "rebuild",
          [](const Any& self, const Source& given) {
            self.call([&](auto& plan, const auto& exec) { plan.rebuild(exec, given); });
          },
          nb::arg(source), "Plans anew, keeping the memory. Bad input leaves the plan as it was.");
}

template <class Plan>
void bind_domain(nb::class_<Plan>& type) {
  type.def(
      "bind",
      [](const Plan& self, const Input& ids, std::int64_t home_count) {
        self.call([&](auto& plan, const auto& exec) {
          const Field field = field_of("ids", ids);
          plan.bind(exec, {field, home_count, std::int64_t(ids.shape(0)) - home_count});
        });
      },
      "ids"_a, "home_count"_a,
      "Fits the plan to a rank's atoms. `ids` has the place in the topology of each row: first the "
      "home atoms, and then a full shell of ghosts.");
}

void bind_results(nb::module_& module) {
  nb::class_<BondedResults>(module, "BondedResults", "The sums of one call.")
      .def_prop_ro(
          "energies",
          [](const BondedResults& results) {
            std::map<std::string, double> by_name;
            for (int term = 0; term < term_count; ++term)
              by_name[name_of(Term(term))] = results.energies[term];
            return by_name;
          },
          "By term. One that GROMACS has too has its name there, such as 'Proper_Dih'.")
      .def_prop_ro("total_energy", &BondedResults::total_energy)
      .def_prop_ro(
          "virial", [](const BondedResults& results) { return rows_to_numpy(results.virial); },
          nb::rv_policy::move, "-1/2 the sum of r (x) F, as in GROMACS.")
      .def_ro("dvdl", &BondedResults::dvdl, "The slope of the total energy by lambda.");
}

void bind_fused(nb::module_& module) {
  auto type = plan_class<BondedPlan, BondedTopology>(
      module, "BondedPlan", "topology",
      "The bonded forces of a topology. Results repeat bit for bit.");
  bind_add_forces(type);
  type.def(
      "set_order",
      [](const AnyBonded<BondedPlan>& self, const Input& rows, std::int64_t row_count) {
        self.call([&](auto& plan, const auto& exec) {
          plan.set_order(exec, field_of("rows", rows), row_count);
        });
      },
      "rows"_a, "row_count"_a, "From now on atom i is in row `rows[i]`, of int32, of your arrays.");
}

void bind_direct(nb::module_& module) {
  auto type = plan_class<DirectBondedPlan, InteractionTypes>(
      module, "DirectBondedPlan", "types", "Bonded forces straight from lists that often change.");
  bind_add_forces(type);
  type.def(
      "bind",
      [](const AnyBonded<DirectBondedPlan>& self,
         const std::vector<std::tuple<Potential, Input, Input>>& given, std::int64_t rows) {
        self.call([&](auto& plan, const auto& exec) {
          std::vector<DirectList> lists;
          lists.reserve(given.size());
          for (const auto& [potential, atoms, types] : given)
            lists.push_back({potential, field_of("atoms", atoms), field_of("types", types)});
          plan.bind(exec, lists, rows);
        });
      },
      "lists"_a, "rows"_a,
      "Takes the lists of later calls. Each is a potential and two arrays of int32: the rows of "
      "its atoms, indexed (interaction, atom), and the type of each interaction.");
}

void bind_sites(nb::module_& module) {
  using Plan = AnyBonded<VirtualSitePlan>;
  auto type = plan_class<VirtualSitePlan, BondedTopology>(
      module, "VirtualSitePlan", "topology",
      "Places virtual sites, and spreads the forces on them.");
  bind_domain(type);
  type.def(
      "place",
      [](const Plan& self, const Output& positions, const Box& box) {
        self.evaluate(false, [&](auto& plan, const auto& exec) {
          plan.place(exec, field_of("positions", positions), box);
        });
      },
      "positions"_a, "box"_a, "Overwrites the sites' rows of `positions`.");
  type.def(
      "spread",
      [](const Plan& self, const Input& positions, const Box& box, const Output& forces,
         bool virial) {
        return self.evaluate(virial, [&](auto& plan, const auto& exec) {
          plan.spread(exec, field_of("positions", positions), box, field_of("forces", forces),
                      {virial});
        });
      },
      "positions"_a, "box"_a, "forces"_a, nb::kw_only(), "energies_and_virial"_a = false,
      "Moves the force on each site to its atoms. The results have what this adds to the virial.");
}

}  // namespace

void bind_bonded_plans(nb::module_& module) {
  module.attr("has_device") = has_device;
  bind_results(module);
  bind_fused(module);
  bind_direct(module);
  bind_sites(module);
  auto domain = plan_class<DomainBondedPlan, BondedTopology>(
      module, "DomainBondedPlan", "topology",
      "The bonded forces of one rank's part of a system. It adds to the ghosts' forces too.");
  bind_domain(domain);
  bind_add_forces(domain);
}

}  // namespace Sundog::Python
