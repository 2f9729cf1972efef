#include <Sundog_Potential.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/model/Sundog_PotentialFacts.hpp>
#include <impl/potentials/Sundog_PotentialTable.hpp>

#include <utility>

namespace Sundog {
namespace Impl {
namespace {

template <class D>
constexpr PotentialFacts facts_in = {D::term,
                                     D::name,
                                     D::atoms,
                                     D::parameters,
                                     larger(D::parameters, D::kernel_parameters),
                                     D::coordinate,
                                     D::has_state_b,
                                     D::has_phase,
                                     D::is_restraint,
                                     D::may_repeat_atoms,
                                     D::length_powers,
                                     D::convert,
                                     D::fault_in};

template <int... P>
constexpr std::array<PotentialFacts, sizeof...(P)> facts_of_each(
    std::integer_sequence<int, P...> /*potentials*/) {
  return {facts_in<Definition<Potential(P)>>...};
}

constexpr auto all_facts = facts_of_each(std::make_integer_sequence<int, potential_count>());

template <class D, class = void>
constexpr bool is_defined = false;
template <class D>
constexpr bool is_defined<D, std::void_t<decltype(D::term)>> = true;

static_assert(!is_defined<Definition<Potential(potential_count)>>, "raise potential_count");
static_assert(int(all_facts.back().term) < term_count, "raise term_count");

}  // namespace

const PotentialFacts& facts_of(Potential potential) {
  if (int(potential) < potential_count) return all_facts[int(potential)];
  const CallName call("Sundog::Potential");
  fail(int(potential), " is not a Sundog::Potential");
}

}  // namespace Impl

int atoms_per_interaction(Potential potential) { return Impl::facts_of(potential).atoms; }
int parameters_per_interaction(Potential potential) { return Impl::facts_of(potential).parameters; }
bool has_state_b(Potential potential) { return Impl::facts_of(potential).has_state_b; }
Term term_of(Potential potential) { return Impl::facts_of(potential).term; }

const char* name_of(Term term) {
  for (const Impl::PotentialFacts& facts : Impl::all_facts) {
    if (facts.term == term) return facts.name;
  }
  const Impl::CallName call("Sundog::name_of");
  SUNDOG_IMPL_REQUIRE(term == Term::coulomb_14 || term == Term::custom, int(term),
                      " is not a Sundog::Term");
  return term == Term::custom ? "Custom" : "Coulomb-14";
}

}  // namespace Sundog
