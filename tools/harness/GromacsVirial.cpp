#include <harness/GromacsVirial.hpp>
#include <impl/model/Sundog_Interactions.hpp>

#include <cmath>

namespace Sundog::Tools {
namespace {

/// Where mdrun puts an atom.
Vector3 in_box(Vector3 x, const Box& box) {
  for (int axis = 2; axis >= 0; --axis) {
    const double images = box.periodic[axis] ? std::floor(x[axis] / box.vectors[axis][axis]) : 0;
    for (int c = 0; c <= axis; ++c) x[c] -= images * box.vectors[axis][c];
  }
  return x;
}

}  // namespace

Matrix3 error_of_gromacs_virial(const BondedSystem& system) {
  const BondedTopology& topology = system.topology;
  Matrix3 error = {};
  if (topology.interaction_count(Term::angle_restraint) +
          topology.interaction_count(Term::angle_restraint_z) ==
      0)
    return error;
  const std::vector<Vector3> placed = with_sites_placed(topology, system.positions, system.box);
  Impl::for_each_interaction(topology, [&](const Impl::Interaction& term, int first_atom) {
    if (term.potential != Potential::angle_restraint &&
        term.potential != Potential::angle_restraint_z)
      return;
    constexpr int own_atoms[] = {0, 1, 2, 3};
    MoleculeType alone{"restraint", term.atom_count};
    alone.list_of(term.potential).add(own_atoms, term.parameters, term.parameters_b);
    std::vector<Vector3> x(term.atom_count);
    for (int a = 0; a < term.atom_count; ++a)
      x[a] = in_box(placed[first_atom + term.atoms[a]], system.box);
    const std::vector<Vector3> f =
        reference_bonded_forces({{alone}, {{0, 1}}}, x, system.box,
                                {system.options.lambda, {}, system.options.lambdas})
            .forces;
    for (int a = 0; a < term.atom_count; a += 2) {
      const Vector3 d = {x[a + 1][0] - x[a][0], x[a + 1][1] - x[a][1], x[a + 1][2] - x[a][2]};
      const Vector3 nearest = system.box.nearest_image(d);
      for (int i = 0; i < 9; ++i) error[i / 3][i % 3] -= (nearest[i / 3] - d[i / 3]) * f[a][i % 3];
    }
  });
  return error;
}

}  // namespace Sundog::Tools
