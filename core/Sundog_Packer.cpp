#include <Sundog_Packer.hpp>
#include <impl/Sundog_BoundFields.hpp>
#include <impl/Sundog_CopyTable.hpp>
#include <impl/Sundog_Places.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <impl/Sundog_SumTable.hpp>

#include <utility>

namespace Sundog {
namespace Impl {
namespace {

FieldShapes shapes_of(Fields fields) {
  FieldShapes shapes(fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) shapes[i] = fields[i].impl_shape();
  return shapes;
}

void validate(const char* call, const std::vector<FieldRegion>& regions,
              const FieldShapes& fields) {
  for (std::size_t r = 0; r < regions.size(); ++r) {
    const auto& [field, begin, extents] = regions[r];
    SUNDOG_IMPL_REQUIRE(std::size_t(field) < fields.size() && fields[field].element.bytes > 0, call,
                        "region ", r, " is in field ", field, ", but there are ", fields.size());
    for (int d = 0; d < max_field_rank; ++d) {
      SUNDOG_IMPL_REQUIRE(
          begin[d] >= 0 && extents[d] >= 0 && extents[d] <= fields[field].extents[d] - begin[d],
          call, "region ", r, " has ", extents[d], " indices from ", begin[d], " on in dimension ",
          d, ", but its field is ", describe(fields[field]));
    }
  }
}

/// A table that is cut when it is first needed.
template <class Table>
struct Lazy {
  Table table;
  bool current = false;

  template <class Cut>
  const Table& get(const Cut& cut) {
    if (!current) cut(table);
    current = true;
    return table;
  }
};

}  // namespace
}  // namespace Impl

template <class Exec>
class Packer<Exec>::Engine {
 public:
  std::vector<Impl::PlacedRegion> regions;
  std::int64_t size = 0;

  void rebuild(const Exec& exec, Fields examples, const std::vector<FieldRegion>& wanted) {
    const Impl::FieldShapes shapes = Impl::shapes_of(examples);
    Impl::validate("Sundog::Packer: ", wanted, shapes);
    fields_.plan_for(exec, shapes);
    regions.clear();
    size = 0;
    for (const FieldRegion& region : wanted) {
      const Impl::FieldShape packed = Impl::packed_shape(region, shapes);
      regions.push_back({region, Impl::place_in(0, size, packed)});
      size += Impl::packed_bytes(packed);
    }
    forget_tables();
  }

  void pack(const Exec& exec, Fields fields, const Field& buffer) {
    const char* call = "Sundog::Packer::pack: ";
    fields_.check(call, fields, Impl::Access::read, false);
    bind(exec, call, fields, buffer, Impl::Access::write);
    const auto cut = [&](auto& table) {
      table.assign(exec, Impl::copies_from(regions, fields_.shapes()), Impl::FieldEnd::source);
    };
    pack_.get(cut).run(exec, "Sundog::Packer::pack", fields_.arrays());
  }

  void unpack(const Exec& exec, const Field& buffer, Fields fields, bool add) {
    const char* call = "Sundog::Packer::unpack: ";
    const char* label = "Sundog::Packer::unpack";
    fields_.check(call, fields, Impl::Access::write, add);
    bind(exec, call, fields, buffer, Impl::Access::read);
    const auto sums = [&] { return Impl::sums_to(regions, fields_.shapes()); };
    if (add)
      return add_.get([&](auto& table) { table.assign(exec, sums()); })
          .run(exec, label, fields_.arrays());
    const auto cut = [&](auto& table) {
      table.assign(exec, Impl::last_of_each(sums()), Impl::FieldEnd::target);
    };
    unpack_.get(cut).run(exec, label, fields_.arrays());
  }

 private:
  void forget_tables() { pack_.current = unpack_.current = add_.current = false; }

  void bind(const Exec& exec, const char* call, Fields fields, const Field& buffer,
            Impl::Access access) {
    const Impl::FieldShape& shape = buffer.impl_shape();
    const bool contiguous = shape.rank == 1 && (shape.strides[0] == 1 || shape.extents[0] < 2);
    SUNDOG_IMPL_REQUIRE(contiguous && shape.extents[0] * shape.element.bytes >= size, call,
                        "the buffer is ", Impl::describe(shape),
                        ", but must be contiguous, of rank 1, and hold ", size, " bytes");
    SUNDOG_IMPL_REQUIRE(reinterpret_cast<std::uintptr_t>(buffer.impl_data()) % 8 == 0, call,
                        "the buffer is not aligned to 8 bytes");
    Impl::require_access<Exec>(buffer, access, call, "the buffer");
    if (fields_.bind(exec, {static_cast<char*>(buffer.impl_data())}, fields)) forget_tables();
  }

  Impl::BoundFields<Exec> fields_;
  Impl::Lazy<Impl::CopyTable<Exec>> pack_, unpack_;
  Impl::Lazy<Impl::SumTable<Exec>> add_;
};

template <class Exec>
Packer<Exec>::Packer(const Exec& exec, Fields examples, const std::vector<FieldRegion>& regions)
    : engine_(std::make_unique<Engine>()) {
  rebuild(exec, examples, regions);
}

template <class Exec>
Packer<Exec>::~Packer() = default;
template <class Exec>
Packer<Exec>::Packer(Packer&&) noexcept = default;
template <class Exec>
Packer<Exec>& Packer<Exec>::operator=(Packer&&) noexcept = default;

template <class Exec>
typename Packer<Exec>::Engine& Packer<Exec>::engine() const {
  SUNDOG_IMPL_REQUIRE(engine_, "Sundog::Packer: used after it was moved from");
  return *engine_;
}

template <class Exec>
void Packer<Exec>::rebuild(const Exec& exec, Fields examples,
                           const std::vector<FieldRegion>& regions) {
  engine().rebuild(exec, examples, regions);
}

template <class Exec>
std::int64_t Packer<Exec>::size() const {
  return engine().size;
}

template <class Exec>
std::int64_t Packer<Exec>::offset(std::size_t region) const {
  const auto& regions = engine().regions;
  SUNDOG_IMPL_REQUIRE(region < regions.size(), "Sundog::Packer::offset: region ", region, " of ",
                      regions.size());
  return regions[region].other.offset;
}

template <class Exec>
void Packer<Exec>::pack(const Exec& exec, Fields fields, const Field& buffer) {
  engine().pack(exec, fields, buffer);
}

template <class Exec>
void Packer<Exec>::unpack(const Exec& exec, const Field& buffer, Fields fields,
                          const UnpackOptions& options) {
  engine().unpack(exec, buffer, fields, options.add);
}

template <class Exec>
struct LocalCopy<Exec>::Engine {
  std::vector<FieldRegion> sources, targets;
  Impl::BoundFields<Exec> fields;
  Impl::Lazy<Impl::CopyTable<Exec>> copies;

  std::vector<Impl::BoxCopy> box_copies() const {
    std::vector<Impl::PlacedRegion> placed(sources.size());
    for (std::size_t r = 0; r < sources.size(); ++r)
      placed[r] = {sources[r], Impl::place_of(targets[r], fields.shapes())};
    return Impl::copies_from(placed, fields.shapes());
  }
};

template <class Exec>
LocalCopy<Exec>::LocalCopy(const Exec& exec, Fields examples,
                           const std::vector<FieldRegion>& sources,
                           const std::vector<FieldRegion>& targets)
    : engine_(std::make_unique<Engine>()) {
  rebuild(exec, examples, sources, targets);
}

template <class Exec>
LocalCopy<Exec>::~LocalCopy() = default;
template <class Exec>
LocalCopy<Exec>::LocalCopy(LocalCopy&&) noexcept = default;
template <class Exec>
LocalCopy<Exec>& LocalCopy<Exec>::operator=(LocalCopy&&) noexcept = default;

template <class Exec>
typename LocalCopy<Exec>::Engine& LocalCopy<Exec>::engine() const {
  SUNDOG_IMPL_REQUIRE(engine_, "Sundog::LocalCopy: used after it was moved from");
  return *engine_;
}

template <class Exec>
void LocalCopy<Exec>::rebuild(const Exec& exec, Fields examples,
                              const std::vector<FieldRegion>& sources,
                              const std::vector<FieldRegion>& targets) {
  const Impl::FieldShapes shapes = Impl::shapes_of(examples);
  Impl::validate("Sundog::LocalCopy: source ", sources, shapes);
  Impl::validate("Sundog::LocalCopy: target ", targets, shapes);
  SUNDOG_IMPL_REQUIRE(sources.size() == targets.size(), "Sundog::LocalCopy: ", sources.size(),
                      " sources for ", targets.size(), " targets");
  for (std::size_t r = 0; r < sources.size(); ++r) {
    const Impl::FieldShape from = Impl::packed_shape(sources[r], shapes);
    const Impl::FieldShape to = Impl::packed_shape(targets[r], shapes);
    SUNDOG_IMPL_REQUIRE(from.is_like(to), "Sundog::LocalCopy: source ", r, " is ",
                        Impl::describe(from), ", but its target is ", Impl::describe(to));
  }
  Engine& plan = engine();
  plan.fields.plan_for(exec, shapes);
  plan.sources = sources;
  plan.targets = targets;
  plan.copies.current = false;
}

template <class Exec>
void LocalCopy<Exec>::copy(const Exec& exec, Fields fields) {
  Engine& plan = engine();
  plan.fields.check("Sundog::LocalCopy::copy: ", fields, Impl::Access::write, false);
  if (plan.fields.bind(exec, {}, fields)) plan.copies.current = false;
  const auto cut = [&](auto& table) {
    table.assign(exec, plan.box_copies(), Impl::FieldEnd::source);
  };
  plan.copies.get(cut).run(exec, "Sundog::LocalCopy::copy", plan.fields.arrays());
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) \
  template class Packer<Exec>;        \
  template class LocalCopy<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog
