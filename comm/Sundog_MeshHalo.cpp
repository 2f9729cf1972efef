#include <Sundog_MeshHalo.hpp>
#include <impl/Sundog_Exchange.hpp>
#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spaces.hpp>

#include <cstdint>

namespace Sundog {
namespace Impl {
namespace {

int position_of(const MeshSlabs& slabs, int rank, int axis) {
  SUNDOG_IMPL_REQUIRE(slabs.ranks[0] > 0 && slabs.ranks[1] > 0 && rank >= 0 &&
                          rank / slabs.ranks[1] < slabs.ranks[0] && (axis == 0 || axis == 1),
                      "Sundog::MeshSlabs: rank ", rank, ", axis ", axis, " has no place among ",
                      format_extents(slabs.ranks, 2), " ranks");
  return axis == 0 ? rank / slabs.ranks[1] : rank % slabs.ranks[1];
}

int first_line(const MeshSlabs& slabs, int position, int axis) {
  return int(std::int64_t(position) * slabs.points[axis] / slabs.ranks[axis]);
}

/// The sides towards the neighbours, in the order in which GROMACS adds what comes from them.
constexpr std::array<int, 2> sides[] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                        {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};

struct Lines {
  std::int64_t first, count;
};

/// One axis of this rank's View.
class MeshAxis {
 public:
  MeshAxis(const MeshSlabs& slabs, int rank, int axis, std::int64_t extent)
      : width_(slabs.width(rank, axis)), extent_(extent) {
    const int ranks = slabs.ranks[axis];
    const int points = slabs.points[axis];
    const int halo = ranks > 1 ? slabs.halo[axis] : 0;
    const int narrowest = points / ranks;
    SUNDOG_IMPL_REQUIRE(narrowest > 0 && halo >= 0 && halo <= narrowest,
                        "Sundog::MeshHalo: a halo of ", halo, " along ", "xy"[axis],
                        " does not suit ", points, " points on ", ranks,
                        " ranks; it must be at most as wide as the narrowest slab");
    // Decided from the whole mesh: by the other rank's width alone, the two could disagree.
    const bool halos_meet = ranks == 2 && 2 * halo >= narrowest;
    touched_ = halos_meet ? width_ : halo;
    lower_ = halos_meet ? 0 : halo;
    upper_ = halos_meet ? points - width_ : halo;
    const std::int64_t needed = width_ + lower_ + upper_;
    SUNDOG_IMPL_REQUIRE(halos_meet ? extent == needed : extent >= needed,
                        "Sundog::MeshHalo: a View has ", extent, " lines along ", "xy"[axis],
                        ", but needs ", halos_meet ? "exactly " : "", needed);
  }

  /// The owned lines that the neighbour on this side has in its halo.
  Lines internal(int side) const {
    if (side == 0) return {0, width_};
    return side < 0 ? Lines{0, touched_} : Lines{width_ - touched_, lower_ > 0 ? touched_ : 0};
  }

  Lines external(int side) const {
    if (side == 0) return {0, width_};
    return side < 0 ? Lines{extent_ - lower_, lower_} : Lines{width_, upper_};
  }

 private:
  std::int64_t width_, extent_;
  std::int64_t touched_ = 0, lower_ = 0, upper_ = 0;
};

void add_links(const MeshSlabs& slabs, int rank, const FieldShape& shape, Links& links) {
  const int field = int(links.fields.size());
  SUNDOG_IMPL_REQUIRE(shape.rank >= 2, "Sundog::MeshHalo: field ", field, " is ", describe(shape),
                      ", but must be indexed (x, y, ...)");
  links.fields.push_back(shape);
  const MeshAxis x(slabs, rank, 0, shape.extents[0]);
  const MeshAxis y(slabs, rank, 1, shape.extents[1]);
  const auto add = [&](std::vector<LinkEnd>& ends, int region, int sign, Lines along_x,
                       Lines along_y) {
    const auto beside = [&](int axis) {
      return wrap(position_of(slabs, rank, axis) + sign * sides[region][axis], slabs.ranks[axis]);
    };
    LinkEnd end{beside(0) * slabs.ranks[1] + beside(1), {region, field, 0, 0}, 0, field,
                {along_x.first, along_y.first},         shape.extents};
    end.extents[0] = along_x.count;
    end.extents[1] = along_y.count;
    if (along_x.count > 0 && along_y.count > 0) ends.push_back(end);
  };
  for (int region = 0; region < 8; ++region) {  // a link is named for its owner's side
    const auto [side_x, side_y] = sides[region];
    add(links.sends, region, 1, x.internal(side_x), y.internal(side_y));
    add(links.receives, region, -1, x.external(-side_x), y.external(-side_y));
  }
}

Links links_of_mesh(const Communicator& comm, const MeshSlabs& slabs, Fields examples) {
  Links links;
  links.describe = [](const LinkKey& key) {
    return concatenate("Sundog::MeshHalo: field ", key[1], ", owned lines towards (",
                       sides[key[0]][0], ", ", sides[key[0]][1], ')');
  };
  comm.together([&] {
    SUNDOG_IMPL_REQUIRE(std::int64_t(slabs.ranks[0]) * slabs.ranks[1] == comm.size(),
                        "Sundog::MeshHalo: the mesh is cut for ", format_extents(slabs.ranks, 2),
                        " ranks, but the context has ", comm.size());
    for (std::size_t f = 0; f < examples.size(); ++f)
      add_links(slabs, comm.rank(), examples[f].impl_shape(), links);
  });
  return links;
}

}  // namespace
}  // namespace Impl

int MeshSlabs::first(int rank, int axis) const {
  return Impl::first_line(*this, Impl::position_of(*this, rank, axis), axis);
}

int MeshSlabs::width(int rank, int axis) const {
  return Impl::first_line(*this, Impl::position_of(*this, rank, axis) + 1, axis) -
         first(rank, axis);
}

template <class Exec>
MeshHalo<Exec>::MeshHalo(const Exec& exec, const Context& context, const MeshSlabs& slabs,
                         Fields examples, const HaloOptions& options)
    : Halo<Exec>(context, options) {
  rebuild(exec, slabs, examples);
}

template <class Exec>
void MeshHalo<Exec>::rebuild(const Exec& exec, const MeshSlabs& slabs, Fields examples) {
  const Impl::Region region("Sundog::MeshHalo::rebuild");
  Impl::Exchange<Exec>& engine = this->exchange();
  engine.rebuild(exec, Impl::links_of_mesh(engine.communicator(), slabs, examples));
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) template class MeshHalo<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog
