#include <impl/Sundog_Interactions.hpp>
#include <impl/Sundog_Records.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <utility>

namespace Sundog::Impl {
namespace {

/// Searches stop after this many neighbours or nodes of one atom. That can only cost speed, and it
/// keeps planning linear whatever the graph.
constexpr int search_limit = 16;

template <class Kind>
using Row = std::array<double, Kind::row_length>;

/// The bonds of a molecule. Angle arms count too, because constrained bonds are not listed.
class BondGraph {
 public:
  explicit BondGraph(const MoleculeType& molecule) : neighbours_(molecule.atom_count) {
    for_each_interaction(molecule, [&](const Interaction& term) {
      if (term.atom_count == 4 || term.potential == Potential::pair_14) return;
      for (int a = 1; a < term.atom_count; ++a) {
        note(term.atoms[a - 1], term.atoms[a]);
        note(term.atoms[a], term.atoms[a - 1]);
      }
    });
  }

  bool bonded(int a, int b) const { return knows(a, b) || knows(b, a); }

  /// The middle atoms of a path i-j-k-l. Without one, the pair is its own axle.
  std::pair<int, int> axle_between(int i, int l) const {
    for (const int j : neighbours_[i]) {
      for (const int k : neighbours_[l]) {
        if (j != l && k != i && bonded(j, k)) return {j, k};
      }
    }
    return {i, l};
  }

 private:
  bool knows(int a, int b) const {
    return std::find(neighbours_[a].begin(), neighbours_[a].end(), b) != neighbours_[a].end();
  }
  void note(int a, int b) {
    if (neighbours_[a].size() < search_limit && !knows(a, b)) neighbours_[a].push_back(b);
  }

  std::vector<std::vector<int>> neighbours_;
};

using CosinePowers = std::array<double, Node::max_multiplicity + 1>;

/// The energy in powers of cos(phi), if it has that form and a node has room for the degree.
std::optional<CosinePowers> as_cosine_powers(const Interaction& term) {
  const double* p = term.parameters;
  if (term.potential == Potential::ryckaert_bellemans) {
    return CosinePowers{p[0], -p[1], p[2], -p[3], p[4], -p[5], 0};
  }
  if (term.potential != Potential::proper_dihedral || std::abs(std::sin(p[0])) > 1e-14 ||
      std::abs(p[2]) > Node::max_multiplicity) {
    return std::nullopt;
  }
  static constexpr CosinePowers chebyshev[] = {{1},
                                               {0, 1},
                                               {-1, 0, 2},
                                               {0, -3, 0, 4},
                                               {1, 0, -8, 0, 8},
                                               {0, 5, 0, -20, 0, 16},
                                               {-1, 0, 18, 0, -48, 0, 32}};
  CosinePowers powers = chebyshev[int(std::abs(p[2]))];
  for (double& coefficient : powers) coefficient *= p[1] * std::cos(p[0]);
  powers[0] += p[1];
  return powers;
}

/// Merges the interactions of one molecule type into records. What does not fit (a fifth
/// neighbour, a repeated bond, a pair with no path) opens another node.
class MoleculeRecords {
 public:
  RecordPass records;
  std::vector<Row<Node>> node_rows;  // one for each record
  std::vector<Row<Torsion>> torsion_rows;

  MoleculeRecords(const MoleculeType& molecule, double coulomb_constant)
      : graph_(molecule), newest_node_at_(molecule.atom_count, none) {
    // Dihedrals fix the most about a node, and bonds the least.
    for (const Potential potential :
         {Potential::ryckaert_bellemans, Potential::proper_dihedral, Potential::periodic_improper,
          Potential::harmonic_improper, Potential::pair_14, Potential::urey_bradley,
          Potential::harmonic_angle, Potential::harmonic_bond}) {
      for_each_interaction(molecule, [&](const Interaction& term) {
        if (term.potential != potential) return;
        if (term.atom_count == 4) return add_dihedral(term);
        if (term.atom_count == 3) return add_angle(term);
        if (potential == Potential::pair_14) return add_pair(term, coulomb_constant);
        add_bond(term);
      });
    }
  }

 private:
  static constexpr int none = -1;
  using Atoms = std::array<int, Node::atoms>;

  struct NodeState {
    int older_at_centre;
    unsigned bonds_taken = 0, angles_taken = 0;
  };
  struct Seat {
    int node, place;
  };

  /// The slot in [first, last) that holds the atom or is now given to it.
  static int seat_atom(Atoms& atoms, int first, int last, int atom) {
    for (int slot = first; slot < last; ++slot) {
      if (atoms[slot] == empty_slot) atoms[slot] = atom;
      if (atoms[slot] == atom) return slot - first;
    }
    return none;
  }

  /// Offers the nodes centred on j to `try_seat`, which returns a place or none.
  template <class TrySeat>
  std::optional<Seat> find_seat(int j, const TrySeat& try_seat) {
    int node = newest_node_at_[j];
    for (int tried = 0; node != none && tried < search_limit; ++tried) {
      Atoms atoms = records.nodes[node].atoms;
      if (const int place = try_seat(atoms, states_[node]); place != none) {
        records.nodes[node].atoms = atoms;
        return Seat{node, place};
      }
      node = states_[node].older_at_centre;
    }
    return std::nullopt;
  }

  template <class TrySeat>
  Seat seat_in_new_node(int j, int k, const TrySeat& try_seat) {
    const int node = int(records.nodes.size());
    Atoms& atoms = records.nodes.emplace_back().atoms;
    atoms.fill(empty_slot);
    atoms[0] = j;
    atoms[1] = k;
    node_rows.emplace_back();
    states_.push_back({std::exchange(newest_node_at_[j], node)});
    return {node, try_seat(atoms, states_.back())};
  }

  /// The place is 3 i + l.
  Seat seat_chain(std::array<int, 4> chain) {
    const auto try_seat = [&](Atoms& atoms, const NodeState&) {
      const int i = seat_atom(atoms, Node::first_i, Node::first_l, chain[0]);
      const int l = seat_atom(atoms, Node::first_l, Node::atoms, chain[3]);
      return atoms[1] == chain[2] && i != none && l != none ? 3 * i + l : none;
    };
    const auto flip = [&] { std::reverse(chain.begin(), chain.end()); };
    for (int side = 0; side < 2; ++side, flip()) {
      if (const auto seat = find_seat(chain[1], try_seat)) return *seat;
    }
    // The later atom becomes the centre, so that in a tree each centre has the bond to its parent.
    if (chain[1] < chain[2]) flip();
    if (newest_node_at_[chain[1]] != none && newest_node_at_[chain[2]] == none) flip();
    return seat_in_new_node(chain[1], chain[2], try_seat);
  }

  void add_dihedral(const Interaction& term) {
    const int* a = term.atoms;
    const bool ryckaert = term.potential == Potential::ryckaert_bellemans;
    const auto powers = as_cosine_powers(term);
    const auto follows_bonds = [&] {
      return graph_.bonded(a[0], a[1]) && graph_.bonded(a[1], a[2]) && graph_.bonded(a[2], a[3]);
    };
    if (!powers || !(ryckaert || follows_bonds())) return add_torsion(term);

    const auto [node, place] = seat_chain({a[0], a[1], a[2], a[3]});
    const std::int32_t ryckaert_flag = 1 << (Node::is_ryckaert + place);
    std::int32_t& flags = records.nodes[node].flags;
    if (ryckaert) {
      flags |= ryckaert_flag;
    } else if ((flags & ryckaert_flag) != 0) {
      return add_torsion(term);  // a place adds to one energy term only
    }
    Row<Node>& row = node_rows[node];
    row[Node::dihedrals + Node::constant_energies + (ryckaert ? 1 : 0)] += (*powers)[0];
    for (int n = 1; n <= Node::max_multiplicity; ++n) {
      row[Node::dihedrals + place / 3 * Node::dihedrals_length + place % 3 * 6 + n - 1] +=
          n * (*powers)[n];
    }
  }

  void add_torsion(const Interaction& term) {
    const int* a = term.atoms;
    const double* p = term.parameters;
    const bool harmonic = term.potential == Potential::harmonic_improper;
    const double n = harmonic ? 1 : p[2];
    std::int32_t flags = std::int32_t(std::abs(n)) << Torsion::multiplicity;
    if (harmonic) flags |= 1 << Torsion::is_harmonic;
    if (term.potential == Potential::periodic_improper) flags |= 1 << Torsion::is_periodic_improper;
    records.torsions.push_back({{a[0], a[1], a[2], a[3]}, 0, flags});
    torsion_rows.push_back({p[1], std::cos(p[0]), std::sin(n < 0 ? -p[0] : p[0]), std::abs(n)});
  }

  void add_pair(const Interaction& term, double coulomb_constant) {
    const auto [j, k] = graph_.axle_between(term.atoms[0], term.atoms[1]);
    const auto [node, place] = seat_chain({term.atoms[0], j, k, term.atoms[1]});
    double* values = &node_rows[node][Node::pairs + 3 * place];
    values[0] += 6 * term.parameters[0];
    values[1] += 12 * term.parameters[1];
    values[2] += coulomb_constant * term.parameters[2];
  }

  void add_angle(const Interaction& term) {
    const auto try_seat = [&](Atoms& atoms, const NodeState& state) {
      const int p = seat_atom(atoms, 1, Node::first_l, term.atoms[0]);
      const int q = seat_atom(atoms, 1, Node::first_l, term.atoms[2]);
      if (p == none || q == none) return none;
      const int angle = Node::angle_of(std::min(p, q), std::max(p, q));
      return (state.angles_taken >> angle & 1U) != 0 ? none : angle;
    };
    const auto seat = find_seat(term.atoms[1], try_seat);
    const auto [node, angle] =
        seat ? *seat : seat_in_new_node(term.atoms[1], term.atoms[0], try_seat);
    states_[node].angles_taken |= 1U << angle;
    std::copy_n(term.parameters, 2, &node_rows[node][Node::angles + 2 * angle]);
    if (term.potential == Potential::urey_bradley) {
      std::copy_n(term.parameters + 2, 2, &node_rows[node][Node::urey_bradleys + 2 * angle]);
      records.nodes[node].flags |= 1 << (Node::is_urey_bradley + angle);
    }
  }

  void add_bond(const Interaction& term) {
    int centre = std::max(term.atoms[0], term.atoms[1]);
    int other = std::min(term.atoms[0], term.atoms[1]);
    const auto try_seat = [&](Atoms& atoms, const NodeState& state) {
      const int arm = seat_atom(atoms, 1, Node::first_l, other);
      return arm == none || (state.bonds_taken >> arm & 1U) != 0 ? none : arm;
    };
    auto seat = find_seat(centre, try_seat);
    if (!seat) {
      std::swap(centre, other);
      seat = find_seat(centre, try_seat);
    }
    const auto [node, arm] = seat ? *seat : seat_in_new_node(centre, other, try_seat);
    states_[node].bonds_taken |= 1U << arm;
    std::copy_n(term.parameters, 2, &node_rows[node][Node::bonds + 2 * arm]);
  }

  BondGraph graph_;
  std::vector<int> newest_node_at_;
  std::vector<NodeState> states_;
};

/// Appends the distinct rows to the table, the commonest first, and points the records at them.
template <class Kind>
void share_rows(std::vector<Record<Kind>>& records, const std::vector<Row<Kind>>& rows,
                std::vector<double>& table) {
  std::unordered_map<std::string_view, std::size_t> group_of;
  std::vector<std::vector<std::size_t>> groups;
  for (std::size_t r = 0; r < rows.size(); ++r) {
    const std::string_view bytes(reinterpret_cast<const char*>(rows[r].data()), sizeof(rows[r]));
    const auto [entry, is_new] = group_of.try_emplace(bytes, groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(r);
  }
  std::stable_sort(groups.begin(), groups.end(),
                   [](const auto& a, const auto& b) { return a.size() > b.size(); });
  for (const auto& group : groups) {
    for (const std::size_t r : group) records[r].row = int(table.size() / Kind::row_length);
    table.insert(table.end(), rows[group[0]].begin(), rows[group[0]].end());
  }
}

std::vector<RecordPass> deal_into_passes(RecordPass waiting, int atom_count) {
  struct Load {
    int pass = 0, slots = 0;
  };
  std::vector<Load> loads(atom_count);
  std::vector<RecordPass> passes;
  const auto take_what_fits = [&](auto& from, auto& to) {
    const int pass = int(passes.size());
    const auto is_full = [&](int atom) {
      return atom != empty_slot && loads[atom].pass == pass &&
             loads[atom].slots >= RecordPass::max_slots_per_atom;
    };
    std::size_t left = 0;
    for (const auto& record : from) {
      if (std::any_of(record.atoms.begin(), record.atoms.end(), is_full)) {
        from[left++] = record;
        continue;
      }
      to.push_back(record);
      for (const int atom : record.atoms) {
        if (atom == empty_slot) continue;
        loads[atom] = {pass, loads[atom].pass == pass ? loads[atom].slots + 1 : 1};
      }
    }
    from.resize(left);
  };
  while (!waiting.nodes.empty() || !waiting.torsions.empty()) {
    RecordPass& pass = passes.emplace_back();
    take_what_fits(waiting.nodes, pass.nodes);
    take_what_fits(waiting.torsions, pass.torsions);
  }
  return passes;
}

/// The records of one molecule type, with their rows added to `all`.
std::vector<RecordPass> plan_molecule(const MoleculeType& molecule, double coulomb_constant,
                                      Records& all) {
  MoleculeRecords built(molecule, coulomb_constant);
  share_rows(built.records.nodes, built.node_rows, all.node_rows);
  share_rows(built.records.torsions, built.torsion_rows, all.torsion_rows);
  for (const Record<Node>& node : built.records.nodes) {
    all.has_urey_bradley |= node.flags % (1 << Node::is_ryckaert) != 0;
  }
  for (const Record<Torsion>& torsion : built.records.torsions) {
    while (torsion.flags >> (Torsion::multiplicity + all.multiplicity_bits) != 0) {
      ++all.multiplicity_bits;
    }
  }
  return deal_into_passes(std::move(built.records), molecule.atom_count);
}

template <class Kind>
void append_shifted(const std::vector<Record<Kind>>& from, int first_atom,
                    std::vector<Record<Kind>>& to) {
  for (Record<Kind> record : from) {
    for (int& atom : record.atoms) atom += atom == empty_slot ? 0 : first_atom;
    to.push_back(record);
  }
}

}  // namespace

Records build_records(const BondedTopology& topology) {
  Records all;
  std::vector<std::optional<std::vector<RecordPass>>> of_type(topology.molecule_types.size());
  for_each_molecule(topology, [&](int type, int first_atom) {
    auto& passes = of_type[type];
    if (!passes) {
      passes = plan_molecule(topology.molecule_types[type], topology.coulomb_constant, all);
      all.passes.resize(std::max(all.passes.size(), passes->size()));
    }
    for (std::size_t pass = 0; pass < passes->size(); ++pass) {
      append_shifted((*passes)[pass].nodes, first_atom, all.passes[pass].nodes);
      append_shifted((*passes)[pass].torsions, first_atom, all.passes[pass].torsions);
    }
  });
  return all;
}

}  // namespace Sundog::Impl
