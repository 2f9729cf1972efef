#include <impl/base/Sundog_Require.hpp>
#include <impl/domain/Sundog_Completeness.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <set>

namespace Sundog::Impl {
namespace {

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
    share_in_batches(ranks_, own_suspects(), 3, [&](const std::vector<double>& words) {
      std::vector<Suspect> suspects;
      for (auto word = words.begin(); word != words.end(); word += 3)
        suspects.push_back({{std::int64_t(word[0]), int(word[1])}, int(word[2])});
      examine(suspects);
    });
    if (lost_ > 0) farthest_.fail_lost(concatenate(lost_, " interactions are computed on no rank"));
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

  std::vector<double> own_suspects() const {
    std::vector<double> suspects;
    for (const FragmentCopy& copy : binding_.copies) {
      const Fragment& fragment = tables_.fragments[copy.fragment];
      const HeldAtoms held = held_of(copy);
      for (int r = fragment.first_record; r < fragment.first_record + fragment.record_count; ++r) {
        if (held.computes(tables_.records[r]) != held.has_anchor_of(tables_.records[r]))
          suspects.insert(suspects.end(),
                          {double(copy.first_id), double(copy.fragment), double(r)});
      }
    }
    return suspects;
  }

  std::int64_t id_of(const Suspect& suspect, int n) const {
    return suspect.copy.id_of(tables_, nth_bit_of(tables_.records[suspect.record].needs, n));
  }

  int atom_count_of(const Suspect& suspect) const {
    return bits_set_in(tables_.records[suspect.record].needs);
  }

  /// For each, the ranks add up how often it is computed, and the positions of its atoms.
  void examine(const std::vector<Suspect>& suspects) {
    std::vector<double> facts;
    for (const Suspect& suspect : suspects) {
      facts.push_back(held_of(suspect.copy).computes(tables_.records[suspect.record]) ? 1 : 0);
      for (int n = 0; n < atom_count_of(suspect); ++n) {
        const int row = binding_.rows.row_of(id_of(suspect, n));
        const Vector3 x = binding_.rows.is_home(row) ? binding_.home_positions[row] : Vector3{};
        facts.insert(facts.end(), x.begin(), x.end());
      }
    }
    sum_over(ranks_, facts);
    const double* fact = facts.data();
    for (const Suspect& suspect : suspects) {
      if (fact[0] > 1) consider_atoms(suspect, fact + 1, doubled_.emplace());
      if (fact[0] == 0) {
        consider_atoms(suspect, fact + 1, farthest_);
        lost_ += tables_.records[suspect.record].interactions;
      }
      fact += 1 + 3 * atom_count_of(suspect);
    }
  }

  /// A full shell must reach from the anchor to the others, and an eighth between any two.
  void consider_atoms(const Suspect& suspect, const double* x, FarthestPair& farthest) const {
    const FragmentRecord& record = tables_.records[suspect.record];
    for (int p = 0; p < atom_count_of(suspect); ++p) {
      if (!binding_.rows.is_eighth_shell && nth_bit_of(record.needs, p) != record.anchor) continue;
      for (int q = 0; q < atom_count_of(suspect); ++q)
        farthest.consider(id_of(suspect, p), x + 3 * p, id_of(suspect, q), x + 3 * q, box_);
    }
  }

  FragmentTables tables_;
  const HostBinding& binding_;
  const Box& box_;
  const RankGroup& ranks_;
  std::int64_t lost_ = 0;
  FarthestPair farthest_;
  std::optional<FarthestPair> doubled_;
};

}  // namespace

std::vector<double> sum_unless_refused(const RankGroup& ranks, std::vector<double> values,
                                       const std::string& complaint) {
  SUNDOG_IMPL_REQUIRE(ranks.rank >= 0 && ranks.rank < ranks.size && (ranks.size == 1 || ranks.sum),
                      "the group is rank ", ranks.rank, " of ", ranks.size,
                      ranks.sum ? "" : ", with no function to sum over them");
  values.push_back(complaint.empty() ? 0 : 1);
  sum_over(ranks, values);
  SUNDOG_IMPL_REQUIRE(complaint.empty(), complaint);
  SUNDOG_IMPL_REQUIRE(values.back() == 0, "another rank has given wrong positions or a wrong box");
  return values;
}

void share_in_batches(const RankGroup& ranks, const std::vector<double>& own, int width,
                      const std::function<void(const std::vector<double>&)>& visit) {
  const std::int64_t batch = std::int64_t(width) << 15;
  std::vector<double> counts(ranks.size);
  counts[ranks.rank] = double(own.size());
  sum_over(ranks, counts);
  const auto before =
      std::int64_t(std::accumulate(counts.begin(), counts.begin() + ranks.rank, 0.0));
  const auto total = std::int64_t(std::accumulate(counts.begin(), counts.end(), 0.0));
  for (std::int64_t first = 0; first < total; first += batch) {
    std::vector<double> words(std::min(batch, total - first));
    const std::int64_t end = std::min(first + batch, before + std::int64_t(own.size()));
    for (std::int64_t at = std::max(first, before); at < end; ++at)
      words[at - first] = own[at - before];
    sum_over(ranks, words);
    visit(words);
  }
}

void FarthestPair::consider(std::int64_t a, const double* at_a, std::int64_t b, const double* at_b,
                            const Box& box) {
  const Vector3 d = box.nearest_image({at_a[0] - at_b[0], at_a[1] - at_b[1], at_a[2] - at_b[2]});
  const double length = std::hypot(d[0], d[1], d[2]);
  if (a != b && !(length <= distance)) *this = {{std::min(a, b), std::max(a, b)}, length};
}

void FarthestPair::fail_lost(const std::string& what) const {
  throw LostInteractions(concatenate(CallName::current(), ": ", what, ". Atoms ", ids[0], " and ",
                                     ids[1], " are the farthest apart, and a cutoff of ",
                                     rounded_up(distance), " would have been enough"),
                         ids, distance);
}

bool is_complete(const Fragments& fragments, const CompletenessCounts& counts,
                 const RankGroup& ranks, const std::string& complaint) {
  const std::vector<double> sums =
      sum_unless_refused(ranks,
                         {double(counts.home_atoms), double(counts.id_sum),
                          double(counts.interactions), double(counts.balance)},
                         complaint);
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
  const Bits needs = tables.records[tables.fragments[copy.fragment].first_record + record].needs;
  for (Bits left = needs; left != 0; left &= left - 1)
    ids.insert(copy.id_of(tables, lowest_bit_of(left)));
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
