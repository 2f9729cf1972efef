#include <Sundog_ParticleDomain.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/particles/Sundog_Cells.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

namespace Sundog {
namespace Impl {
namespace {

void validate_cuts(const ParticleDomain& domain, int axis) {
  const std::vector<double>& cuts = domain.cuts[axis];
  const auto not_rising = [](double a, double b) { return !(a < b); };
  SUNDOG_IMPL_REQUIRE(domain.ranks[axis] > 0, "there are ", domain.ranks[axis], " ranks along ",
                      "xyz"[axis]);
  SUNDOG_IMPL_REQUIRE(
      cuts.empty() ||
          (int(cuts.size()) == domain.ranks[axis] - 1 && cuts.front() > 0 && cuts.back() < 1 &&
           std::adjacent_find(cuts.begin(), cuts.end(), not_rising) == cuts.end()),
      "the ", cuts.size(), " cuts along ", "xyz"[axis], " must be ", domain.ranks[axis] - 1,
      " rising fractions between 0 and 1");
}

/// The columns of the inverse box. An axis that is open and uncut needs no vector.
Matrix3 normals_of(const ParticleDomain& domain) {
  domain.box.validate();
  Box box = domain.box;
  for (int axis = 0; axis < 3; ++axis) {
    validate_cuts(domain, axis);
    if (!box.periodic[axis] && domain.ranks[axis] == 1 && box.vectors[axis] == Vector3{})
      box.vectors[axis][axis] = 1;
    box.periodic[axis] = true;
  }
  box.validate();
  const auto& [a, b, c] = box.vectors;
  SUNDOG_IMPL_REQUIRE(std::isfinite(box.origin[0] + box.origin[1] + box.origin[2]),
                      "the origin of the box is not finite");
  return {{{1 / a[0], -b[0] / (a[0] * b[1]), (b[0] * c[1] - b[1] * c[0]) / (a[0] * b[1] * c[2])},
           {0, 1 / b[1], -c[1] / (b[1] * c[2])},
           {0, 0, 1 / c[2]}}};
}

/// A distance across the faces of an axis, as a fraction of the box.
double as_fraction(double distance, const Vector3& normal) {
  return distance * std::hypot(normal[0], normal[1], normal[2]);
}

int periods_in(int cell, int cells) { return (cell - wrap(cell, cells)) / cells; }

}  // namespace

Vector3 edges_of(const Box& box) {
  Vector3 edges = {};
  for (int axis = 0; axis < 3; ++axis)
    edges[axis] = box.vectors[axis] == Vector3{} ? 1 : box.vectors[axis][axis];
  return edges;
}

Cells::Cells(const ParticleDomain& domain, int rank, int rank_count, double rounding)
    : domain_(domain), normals_(normals_of(domain)) {
  const auto& ranks = domain.ranks;
  SUNDOG_IMPL_REQUIRE(double(ranks[0]) * ranks[1] * ranks[2] == rank_count, "the box is cut for ",
                      format_extents(ranks), " ranks, but the context has ", rank_count);
  SUNDOG_IMPL_REQUIRE(domain.cutoff != ParticleDomain::no_cutoff,
                      "the domain has no cutoff; set it, if only to 0 for a halo of no width");
  SUNDOG_IMPL_REQUIRE(domain.cutoff >= 0 && domain.slack >= 0, "the cutoff is ", domain.cutoff,
                      " and the slack ", domain.slack, "; neither may be negative");
  position_ = {rank % ranks[0], rank / ranks[0] % ranks[1], rank / ranks[0] / ranks[1]};
  for (int axis = 0; axis < 3; ++axis) {
    if (domain.box.periodic[axis] || ranks[axis] > 1) measure_axis(axis, rounding);
  }
}

void Cells::measure_axis(int axis, double rounding) {
  const Box& box = domain_.box;
  const Vector3& normal = normals_[axis];
  const int cells = domain_.ranks[axis];
  double narrowest = 1.0 / cells;
  for (int cell = 0; !domain_.cuts[axis].empty() && cell < cells; ++cell)
    narrowest = std::min(narrowest, face(axis, cell + 1) - face(axis, cell));

  // The steps between the positions that the type can hold, as fractions of the box.
  double step_at_origin = 0;
  double step_in_box = 0;
  for (int c = 0; c < 3; ++c) {
    step_at_origin += rounding * std::abs(box.origin[c] * normal[c]);
    for (const Vector3& vector : box.vectors)
      step_in_box += rounding * std::abs(vector[c] * normal[c]);
  }
  const double cutoff = as_fraction(domain_.cutoff, normal);
  const double resolved = cutoff > 0 ? std::min(cutoff, narrowest) : narrowest;
  SUNDOG_IMPL_REQUIRE(step_at_origin <= std::max(step_in_box, resolved / 100), "at an origin of (",
                      box.origin[0], ", ", box.origin[1], ", ", box.origin[2],
                      ") the positions have steps of ", step_at_origin / as_fraction(1, normal),
                      " along ", "xyz"[axis], ", too coarse for a cutoff or cell of ",
                      resolved / as_fraction(1, normal),
                      "; move the origin nearer to zero, or use doubles");

  // What rounding has put outside its cell needs ghosts from further away, once that is noticeable.
  const double stray = 8 * (step_at_origin + step_in_box);
  const double widening = cutoff > 0 && stray > cutoff / 10'000 ? stray : 0;
  stray_[axis] = stray;
  leeway_[axis] = as_fraction(domain_.slack, normal) + stray;
  range_[axis] = as_fraction(domain_.cutoff + domain_.slack, normal) + widening;
  double pulses = std::ceil(
      (as_fraction(domain_.cutoff + 2 * domain_.slack, normal) + 2 * widening) / narrowest);
  if (!box.periodic[axis]) pulses = std::min<double>(pulses, cells - 1);
  SUNDOG_IMPL_REQUIRE(pulses <= max_reach, "a cutoff of ", domain_.cutoff, " spans ", pulses,
                      " cells along ", "xyz"[axis], ", but the limit is ", max_reach);
  pulses_[axis] = int(pulses);
}

/// The lower face of a cell, which may lie in another period.
double Cells::face(int axis, int cell) const {
  const int cells = domain_.ranks[axis];
  const int within = wrap(cell, cells);
  const std::vector<double>& cuts = domain_.cuts[axis];
  return periods_in(cell, cells) +
         (cuts.empty() || within == 0 ? double(within) / cells : cuts[within - 1]);
}

CellAxis Cells::axis(int axis, double leeway) const {
  const Vector3& normal = normals_[axis];
  const Box& box = domain_.box;
  const int cell = position_[axis];
  const auto cells_beyond = [&](int all) { return box.periodic[axis] ? max_reach : all; };
  const int below = cells_beyond(cell);
  const int above = cells_beyond(domain_.ranks[axis] - 1 - cell);
  constexpr double huge = std::numeric_limits<double>::max();

  CellAxis result{{normal[0], normal[1], normal[2]},
                  below > 0 ? face(axis, cell) - leeway : -huge,
                  above > 0 ? face(axis, cell + 1) + leeway : huge,
                  std::min(below, pulses_[axis]),
                  domain_.shell == Shell::full ? std::min(above, pulses_[axis]) : 0,
                  {},
                  {}};
  const double range = range_[axis];
  for (int step = 0; step < pulses_[axis]; ++step) {
    result.needed_below[step] = face(axis, cell - step) + range;
    result.needed_above[step] = face(axis, cell + 1 + step) - range;
  }
  return result;
}

CellPattern Cells::pattern() const {
  const std::array<bool, 3>& periodic = domain_.box.periodic;
  return {domain_.ranks, pulses_, periodic, domain_.shell};
}

CellTests Cells::ghost_tests() const {
  const Vector3& origin = domain_.box.origin;
  return {{origin[0], origin[1], origin[2]},
          {axis(0, leeway_[0]), axis(1, leeway_[1]), axis(2, leeway_[2])}};
}

CellTests Cells::interior_test() const {
  constexpr double margin = 1e-9;  // for the rounding of coordinates far out along an open axis
  const Vector3& origin = domain_.box.origin;
  CellTests tests = {{origin[0], origin[1], origin[2]}, {}};
  for (int a = 0; a < 3; ++a) {
    tests.axes[a] = axis(a, -stray_[a] - margin);
    tests.axes[a].below = tests.axes[a].above = 0;
  }
  return tests;
}

std::optional<Cells::Neighbour> Cells::at(const CellOffset& offset) const {
  Neighbour neighbour{0, {}};
  for (int axis = 2; axis >= 0; --axis) {
    const int cell = position_[axis] + offset[axis];
    neighbour.image[axis] = periods_in(cell, domain_.ranks[axis]);
    if (neighbour.image[axis] != 0 && !domain_.box.periodic[axis]) return std::nullopt;
    neighbour.rank = neighbour.rank * domain_.ranks[axis] + wrap(cell, domain_.ranks[axis]);
  }
  return neighbour;
}

std::vector<int> Cells::steps(int axis) const {
  std::vector<int> steps;
  for (int distance = 1; distance <= pulses_[axis]; ++distance) {
    steps.push_back(distance);
    if (domain_.shell == Shell::full) steps.push_back(-distance);
  }
  return steps;
}

std::vector<CellOffset> Cells::zones() const {
  std::vector<CellOffset> zones(1);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<CellOffset> earlier = zones;
    for (const int step : steps(axis)) {
      for (CellOffset zone : earlier) {
        zone[axis] = step;
        zones.push_back(zone);
      }
    }
  }
  return zones;
}

std::int64_t fingerprint_of(const ParticleDomain& domain) {
  std::uint64_t hash = 0;
  const auto add = [&](double value) { hash = hash * 1'000'003 + std::hash<double>()(value); };
  for (int axis = 0; axis < 3; ++axis) {
    for (const double value : domain.box.vectors[axis]) add(value);
    for (const double value : domain.cuts[axis]) add(value);
    add(domain.box.origin[axis]);
    add(domain.box.periodic[axis] ? domain.ranks[axis] : -domain.ranks[axis]);
  }
  for (const double value : {domain.cutoff, domain.slack, double(int(domain.shell))}) add(value);
  return std::int64_t(hash >> 1);
}

}  // namespace Impl

ParticleDomain ParticleDomain::split(const Box& box, int rank_count) {
  const Impl::CallName call("Sundog::ParticleDomain::split");
  ParticleDomain domain = {box};
  const Matrix3 normals = Impl::normals_of(domain);
  double least = std::numeric_limits<double>::infinity();
  const auto consider = [&](const std::array<int, 3>& ranks) {
    double surface = 0;  // over the volume
    for (int axis = 0; axis < 3; ++axis) {
      if (ranks[axis] > 1 && box.vectors[axis] == Vector3{}) return;
      if (box.vectors[axis] != Vector3{}) surface += Impl::as_fraction(ranks[axis], normals[axis]);
    }
    if (surface >= least * (1 - 1e-12)) return;  // rounding does not decide between equals
    least = surface;
    domain.ranks = ranks;
  };
  for (int x = 1; x <= rank_count; ++x) {
    for (int y = 1; rank_count % x == 0 && y <= rank_count / x; ++y) {
      if (rank_count / x % y == 0) consider({x, y, rank_count / x / y});
    }
  }
  SUNDOG_IMPL_REQUIRE(std::isfinite(least), "this box cannot be cut for ", rank_count,
                      " ranks; give its open axes a vector that spans the particles");
  return domain;
}

int ParticleDomain::owner_of(const Vector3& position) const {
  const Impl::CallName call("Sundog::ParticleDomain::owner_of");
  Impl::normals_of(*this);  // checks the domain
  const Vector3 edges = Impl::edges_of(box);
  Vector3 lower = box.origin;
  int rank = 0;
  for (int axis = 2; axis >= 0; --axis) {
    double fraction = (position[axis] - lower[axis]) / edges[axis];
    SUNDOG_IMPL_REQUIRE(std::isfinite(fraction), "a position is not finite");
    for (int c = 0; c < axis; ++c) lower[c] += fraction * box.vectors[axis][c];
    if (box.periodic[axis]) fraction -= std::floor(fraction);
    const std::vector<double>& inner = cuts[axis];
    const double cell =
        inner.empty()
            ? std::clamp(std::floor(fraction * ranks[axis]), 0.0, ranks[axis] - 1.0)
            : double(std::upper_bound(inner.begin(), inner.end(), fraction) - inner.begin());
    rank = rank * ranks[axis] + int(cell);
  }
  return rank;
}

}  // namespace Sundog
