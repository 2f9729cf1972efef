#include <impl/base/Sundog_Require.hpp>
#include <impl/domain/Sundog_Completeness.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

namespace Sundog::Impl {
namespace {

template <class Values>
void sum_over(const RankGroup& ranks, Values& values) {
  if (ranks.size > 1) ranks.sum(values.data(), int(values.size()));
}

FragmentTables tables_on_host(const Fragments& fragments) {
  return fragments.tables(
      [](const auto& values) { return Span(values.data(), std::int64_t(values.size())); });
}

/// To the next number with five digits.
double rounded_up(double length) {
  if (!(length > 0)) return length;
  const double digit = std::pow(10, std::floor(std::log10(length)) - 4);
  return std::ceil(length / digit + 1e-6) * digit;
}

/// A record that is computed where its anchor is not at home, or not computed where it is.
struct Suspect {
  FragmentCopy copy;
  int record;
};

class Inquiry {
 public:
  Inquiry(const Fragments& fragments, const HostBinding& binding, const Box& box,
          const RankGroup& ranks)
      : tables_(tables_on_host(fragments)), binding_(binding), box_(box), ranks_(ranks) {}

  /// All ranks hear of all suspects, a batch at a time, and so come to the same finding.
  [[noreturn]] void conclude() {
    constexpr std::int64_t batch = 1 << 15;
    const std::vector<Suspect> own = own_suspects();
    std::vector<double> counts(ranks_.size);
    counts[ranks_.rank] = double(own.size());
    sum_over(ranks_, counts);
    const auto before =
        std::int64_t(std::accumulate(counts.begin(), counts.begin() + ranks_.rank, 0.0));
    const auto total = std::int64_t(std::accumulate(counts.begin(), counts.end(), 0.0));
    for (std::int64_t first = 0; first < total; first += batch)
      examine(announced(own, first - before, std::min(batch, total - first)));

    if (lost_ > 0) {
      const double shown = rounded_up(farthest_.distance);
      throw LostInteractions(
          concatenate(CallName::current(), ": ", lost_,
                      " interactions are computed on no rank. Atoms ", farthest_.ids[0], " and ",
                      farthest_.ids[1], " are the farthest apart, and a cutoff of ", shown,
                      " would have been enough"),
          farthest_.ids, farthest_.distance);
    }
    SUNDOG_IMPL_REQUIRE(doubled_, "the ranks have different topologies");
    fail("the interactions of atoms ", doubled_->ids[0], " and ", doubled_->ids[1],
         " are computed on more than one rank. An eighth shell must not reach around the box: "
         "use a full one, or fewer ranks along that axis");
  }

 private:
  HeldAtoms held_of(const FragmentCopy& copy) const {
    return HeldAtoms::of(binding_.rows, tables_.fragments[copy.fragment].atom_count,
                         [&](int atom) { return binding_.rows.row_of(copy.id_of(tables_, atom)); });
  }

  struct Pair {
    std::array<std::int64_t, 2> ids = {};
    double distance = -1;
  };

  std::vector<Suspect> own_suspects() const {
    std::vector<Suspect> suspects;
    for (const FragmentCopy& copy : binding_.copies) {
      const Fragment& fragment = tables_.fragments[copy.fragment];
      const HeldAtoms held = held_of(copy);
      for (int r = fragment.first_record; r < fragment.first_record + fragment.record_count; ++r) {
        if (held.computes(tables_.records[r]) != held.has_anchor_of(tables_.records[r]))
          suspects.push_back({copy, r});
      }
    }
    return suspects;
  }

  /// `count` of all ranks' suspects. `first` counts from this rank's first.
  std::vector<Suspect> announced(const std::vector<Suspect>& own, std::int64_t first,
                                 std::int64_t count) const {
    std::vector<double> words(3 * count);
    for (std::int64_t s = std::max<std::int64_t>(first, 0);
         s < std::min(first + count, std::int64_t(own.size())); ++s) {
      double* word = &words[3 * (s - first)];
      word[0] = double(own[s].copy.first_id);
      word[1] = own[s].copy.fragment;
      word[2] = own[s].record;
    }
    sum_over(ranks_, words);
    std::vector<Suspect> suspects;
    for (auto word = words.begin(); word != words.end(); word += 3)
      suspects.push_back({{std::int64_t(word[0]), int(word[1])}, int(word[2])});
    return suspects;
  }

  /// For each, the ranks add up how often it is computed, and the positions of its atoms.
  void examine(const std::vector<Suspect>& suspects) {
    constexpr std::size_t stride = 1 + 3 * Cluster::atoms;
    std::vector<double> facts(stride * suspects.size());
    for (std::size_t s = 0; s < suspects.size(); ++s) {
      const auto& [copy, r] = suspects[s];
      const FragmentRecord& record = tables_.records[r];
      facts[stride * s] = held_of(copy).computes(record) ? 1 : 0;
      for (std::size_t slot = 0; slot < Cluster::atoms; ++slot) {
        if (record.atoms[slot] == FragmentRecord::no_atom) continue;
        const int row = binding_.rows.row_of(copy.id_of(tables_, record.atoms[slot]));
        if (binding_.rows.is_home(row))
          std::copy_n(binding_.home_positions[row].begin(), 3, &facts[stride * s + 1 + 3 * slot]);
      }
    }
    sum_over(ranks_, facts);
    for (std::size_t s = 0; s < suspects.size(); ++s) {
      if (facts[stride * s] == 1) continue;
      const Pair pair = farthest_pair(suspects[s], &facts[stride * s + 1]);
      if (facts[stride * s] > 1) {
        doubled_ = pair;
        continue;
      }
      lost_ += tables_.records[suspects[s].record].interactions;
      if (pair.distance > farthest_.distance) farthest_ = pair;
    }
  }

  /// A full shell must reach from the anchor to the others, and an eighth between any two.
  Pair farthest_pair(const Suspect& suspect, const double* x) const {
    const FragmentRecord& record = tables_.records[suspect.record];
    Pair farthest;
    for (int n = 0; n < Cluster::atoms * Cluster::atoms; ++n) {
      const int p = n / Cluster::atoms;
      const int q = n % Cluster::atoms;
      if (record.atoms[p] == FragmentRecord::no_atom ||
          record.atoms[q] == FragmentRecord::no_atom ||
          (!binding_.rows.is_eighth_shell && record.atoms[p] != record.anchor))
        continue;
      const Vector3 d = box_.nearest_image(
          {x[3 * p] - x[3 * q], x[3 * p + 1] - x[3 * q + 1], x[3 * p + 2] - x[3 * q + 2]});
      const double distance = std::hypot(d[0], d[1], d[2]);
      if (distance <= farthest.distance) continue;
      const std::int64_t a = suspect.copy.id_of(tables_, record.atoms[p]);
      const std::int64_t b = suspect.copy.id_of(tables_, record.atoms[q]);
      farthest = {{std::min(a, b), std::max(a, b)}, distance};
    }
    return farthest;
  }

  FragmentTables tables_;
  const HostBinding& binding_;
  const Box& box_;
  const RankGroup& ranks_;
  std::int64_t lost_ = 0;
  Pair farthest_;
  std::optional<Pair> doubled_;
};

}  // namespace

bool is_complete(const Fragments& fragments, const CompletenessCounts& counts,
                 const RankGroup& ranks, const std::string& complaint) {
  SUNDOG_IMPL_REQUIRE(ranks.rank >= 0 && ranks.rank < ranks.size && (ranks.size == 1 || ranks.sum),
                      "the group is rank ", ranks.rank, " of ", ranks.size,
                      ranks.sum ? "" : ", with no function to sum over them");
  std::array<double, 5> sums = {double(counts.home_atoms), double(counts.id_sum),
                                double(counts.interactions), double(counts.balance),
                                complaint.empty() ? 0.0 : 1.0};
  sum_over(ranks, sums);
  SUNDOG_IMPL_REQUIRE(complaint.empty(), complaint);
  SUNDOG_IMPL_REQUIRE(sums[4] == 0, "another rank has given wrong positions or a wrong box");
  const auto low_bits = [](double sum) { return std::uint32_t(std::uint64_t(sum)); };
  const auto atoms = std::uint64_t(fragments.atom_count);
  SUNDOG_IMPL_REQUIRE(sums[0] == double(atoms), "the ranks are bound to ", std::int64_t(sums[0]),
                      " home atoms, but the topology has ", atoms);
  SUNDOG_IMPL_REQUIRE(low_bits(sums[1]) == std::uint32_t(atoms * (atoms - 1) / 2),
                      "some atoms are at home on two ranks, and as many on none");
  return sums[2] == double(fragments.interaction_count) && low_bits(sums[3]) == 0;
}

void fail_unproven(const Fragments& fragments, const FragmentCopy& copy, int record,
                   bool is_eighth_shell) {
  const FragmentTables tables = tables_on_host(fragments);
  std::set<std::int64_t> ids;
  for (const int atom :
       tables.records[tables.fragments[copy.fragment].first_record + record].atoms) {
    if (atom != FragmentRecord::no_atom) ids.insert(copy.id_of(tables, atom));
  }
  std::string atoms;
  for (const std::int64_t id : ids) atoms += concatenate(' ', id);
  fail("the interactions among the atoms", atoms,
       is_eighth_shell
           ? " span several ranks, and in an eighth shell no rank alone can tell whether they are "
             "lost or doubled; check_complete must pass on all ranks after each bind"
           : " are computed on no rank, as the halo does not hold all of them; widen it and bind "
             "again, to the cutoff that check_complete finds");
}

void fail_incomplete(const Fragments& fragments, const HostBinding& binding, const Box& box,
                     const RankGroup& ranks) {
  Inquiry(fragments, binding, box, ranks).conclude();
}

}  // namespace Sundog::Impl
