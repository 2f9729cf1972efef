#include <Sundog_Packer.hpp>
#include <impl/field/Sundog_BoundFields.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/pack/Sundog_ChunkTable.hpp>
#include <impl/pack/Sundog_Places.hpp>

#include <utility>

namespace Sundog {
namespace Impl {
namespace {

void validate(const char* role, const std::vector<FieldRegion>& regions,
              const FieldShapes& fields) {
  for (std::size_t r = 0; r < regions.size(); ++r) {
    if (!lies_within(regions[r], fields))
      fail_region(regions[r], fields, concatenate(role, "region ", r));
  }
}

}  // namespace

/// Runs the launches of a plan without messages, and prepares each when it is first needed.
template <class Exec>
class LoneLaunches {
 public:
  enum Kind { copy, overwrite, add };

  /// The fields of a call, and what it does with them.
  struct Call {
    const char* label;
    Kind kind;
    Fields fields;
    Access access;
    void* buffer = nullptr;
  };

  void plan_for(FieldShapes shapes) {
    planned_ = std::move(shapes);
    tables_.forget();
    overlap_.forget();
    fields_.forget();
  }

  /// build(chunks, shapes) adds the chunks and returns their range. `regions` are those that the
  /// call uses, if it writes any.
  template <class Build>
  void run(const Exec& exec, const Call& call, const UsedRegions& regions, const Build& build) {
    const FieldsHash hash(call.fields, false);
    const bool is_captured = is_capturing(exec);
    const std::uint64_t key = mixed(hash.layouts, call.kind);
    const Launch& launch = tables_.find(key, is_captured, [&](Launch& made) {
      require_like(call.fields, planned_);
      require_usable<Exec>(call.fields, call.access, call.kind == add);
      made.range = build(made.table.restart(), shapes_of(call.fields));
      made.table.upload(exec);
    });
    if (regions) overlap_.require_none(mixed(key, hash.addresses), call.fields, regions);
    fields_.bind(exec, static_cast<char*>(call.buffer), call.fields, hash, is_captured);
    launch.table.run(exec, call.label, launch.range, fields_.arrays());
  }

 private:
  struct Launch {
    ChunkTable<Exec> table;
    ChunkRange range;
  };

  FieldShapes planned_;
  OverlapCheck overlap_;
  BoundFields<Exec> fields_;
  TableCache<Launch> tables_;
};

}  // namespace Impl

template <class Exec>
class Packer<Exec>::Engine {
 public:
  std::vector<Impl::PlacedRegion> regions;
  std::int64_t size = 0;

  void rebuild(Fields examples, const std::vector<FieldRegion>& wanted) {
    Impl::FieldShapes shapes = Impl::shapes_of(examples);
    Impl::validate("", wanted, shapes);
    regions.clear();
    size = 0;
    for (const FieldRegion& region : wanted) {
      const Impl::FieldShape packed = Impl::packed_shape(region, shapes);
      regions.push_back({region, Impl::place_in(Impl::buffer_array, size, packed)});
      size += Impl::packed_bytes(packed);
    }
    launches_.plan_for(std::move(shapes));
  }

  void pack(const Exec& exec, Fields fields, const Field& buffer) {
    check(buffer, Access::write);
    launches_.run(
        exec, {"Sundog::Packer::pack", Launches::copy, fields, Access::read, buffer.impl_data()},
        {}, [&](Impl::Chunks& chunks, const Impl::FieldShapes& shapes) {
          return chunks.add(Impl::copies_from(regions, shapes), Impl::FieldEnd::source);
        });
  }

  void unpack(const Exec& exec, const Field& buffer, Fields fields, bool add) {
    check(buffer, Access::read);
    const auto used_regions = [&] {
      std::vector<Impl::UsedRegion> used;
      for (const Impl::PlacedRegion& placed : regions) used.push_back({placed.region, true});
      return used;
    };
    const auto build = [&](Impl::Chunks& chunks, const Impl::FieldShapes& shapes) {
      const std::vector<Impl::BoxSum> sums = Impl::sums_to(regions, shapes);
      return add ? chunks.add(sums) : chunks.add(Impl::last_of_each(sums), Impl::FieldEnd::target);
    };
    launches_.run(exec,
                  {"Sundog::Packer::unpack", add ? Launches::add : Launches::overwrite, fields,
                   Access::write, buffer.impl_data()},
                  used_regions, build);
  }

 private:
  using Launches = Impl::LoneLaunches<Exec>;
  using Access = Impl::Access;

  void check(const Field& buffer, Access access) const {
    const Impl::FieldShape& shape = buffer.impl_shape();
    const bool contiguous = shape.rank == 1 && (shape.strides[0] == 1 || shape.extents[0] < 2);
    SUNDOG_IMPL_REQUIRE(contiguous && shape.extents[0] * shape.element.bytes >= size,
                        Impl::named(buffer, "the buffer"), " is ", Impl::describe(shape),
                        ", but must be contiguous, of rank 1, and hold ", size, " bytes");
    SUNDOG_IMPL_REQUIRE(reinterpret_cast<std::uintptr_t>(buffer.impl_data()) % 8 == 0,
                        "the buffer is not aligned to 8 bytes");
    Impl::require_access<Exec>(buffer, access, "the buffer");
  }

  Launches launches_;
};

template <class Exec>
Packer<Exec>::Packer(const Exec& exec, Fields examples, const std::vector<FieldRegion>& regions)
    : engine_("Sundog::Packer", new Engine) {
  const Impl::CallName call("Sundog::Packer");
  rebuild(exec, examples, regions);
}

template <class Exec>
void Packer<Exec>::rebuild(const Exec& /*exec*/, Fields examples,
                           const std::vector<FieldRegion>& regions) {
  const Impl::PublicCall call("Sundog::Packer::rebuild");
  engine_->rebuild(examples, regions);
}

template <class Exec>
std::int64_t Packer<Exec>::size() const {
  return engine_->size;
}

template <class Exec>
std::int64_t Packer<Exec>::offset(std::size_t region) const {
  const Impl::CallName call("Sundog::Packer::offset");
  const auto& regions = engine_->regions;
  SUNDOG_IMPL_REQUIRE(region < regions.size(), "region ", region, " of ", regions.size());
  return regions[region].other.offset;
}

template <class Exec>
void Packer<Exec>::pack(const Exec& exec, Fields fields, const Field& buffer) {
  const Impl::CallName call("Sundog::Packer::pack");
  engine_->pack(exec, fields, buffer);
}

template <class Exec>
void Packer<Exec>::unpack(const Exec& exec, const Field& buffer, Fields fields,
                          const UnpackOptions& options) {
  const Impl::CallName call("Sundog::Packer::unpack");
  engine_->unpack(exec, buffer, fields, options.add);
}

template <class Exec>
struct LocalCopy<Exec>::Engine {
  std::vector<FieldRegion> sources, targets;
  Impl::LoneLaunches<Exec> launches;
};

template <class Exec>
LocalCopy<Exec>::LocalCopy(const Exec& exec, Fields examples,
                           const std::vector<FieldRegion>& sources,
                           const std::vector<FieldRegion>& targets)
    : engine_("Sundog::LocalCopy", new Engine) {
  const Impl::CallName call("Sundog::LocalCopy");
  rebuild(exec, examples, sources, targets);
}

template <class Exec>
void LocalCopy<Exec>::rebuild(const Exec& /*exec*/, Fields examples,
                              const std::vector<FieldRegion>& sources,
                              const std::vector<FieldRegion>& targets) {
  const Impl::PublicCall call("Sundog::LocalCopy::rebuild");
  const Impl::FieldShapes shapes = Impl::shapes_of(examples);
  Impl::validate("source ", sources, shapes);
  Impl::validate("target ", targets, shapes);
  SUNDOG_IMPL_REQUIRE(sources.size() == targets.size(), sources.size(), " sources for ",
                      targets.size(), " targets");
  for (std::size_t r = 0; r < sources.size(); ++r) {
    const Impl::FieldShape from = Impl::packed_shape(sources[r], shapes);
    const Impl::FieldShape to = Impl::packed_shape(targets[r], shapes);
    SUNDOG_IMPL_REQUIRE(from.is_like(to), "source ", r, " is ", Impl::describe(from),
                        ", but its target is ", Impl::describe(to));
  }
  Engine& plan = *engine_;
  plan.launches.plan_for(shapes);
  plan.sources = sources;
  plan.targets = targets;
}

template <class Exec>
void LocalCopy<Exec>::copy(const Exec& exec, Fields fields) {
  const Impl::CallName call("Sundog::LocalCopy::copy");
  Engine& plan = *engine_;
  const auto used_regions = [&] {
    std::vector<Impl::UsedRegion> used;
    for (const FieldRegion& source : plan.sources) used.push_back({source, false});
    for (const FieldRegion& target : plan.targets) used.push_back({target, true});
    return used;
  };
  const auto build = [&](Impl::Chunks& chunks, const Impl::FieldShapes& shapes) {
    std::vector<Impl::PlacedRegion> placed(plan.sources.size());
    for (std::size_t r = 0; r < placed.size(); ++r)
      placed[r] = {plan.sources[r], Impl::place_of(plan.targets[r], shapes)};
    return chunks.add(Impl::copies_from(placed, shapes), Impl::FieldEnd::source);
  };
  plan.launches.run(
      exec,
      {"Sundog::LocalCopy::copy", Impl::LoneLaunches<Exec>::copy, fields, Impl::Access::write},
      used_regions, build);
}

SUNDOG_IMPL_INSTANTIATE(Packer)
SUNDOG_IMPL_INSTANTIATE(LocalCopy)

}  // namespace Sundog
