#include <Sundog_ParticleMigration.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/exchange/Sundog_Exchange.hpp>
#include <impl/field/Sundog_FieldOverlap.hpp>
#include <impl/particles/Sundog_MigrationLinks.hpp>
#include <impl/particles/Sundog_OwnerSearch.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>

namespace Sundog {
namespace {

HaloOptions with_room_for_moves(HaloOptions options) {
  if (options.bytes_per_row > 0)
    options.bytes_per_row = std::max<std::int64_t>(options.bytes_per_row, sizeof(ParticleMove));
  return options;
}

}  // namespace

template <class Exec>
struct ParticleMigration<Exec>::Engine {
  Impl::Exchange<Exec> exchange;
  Impl::OwnerSearch<Exec> search;
  Impl::MigrationLinks links = {};
  ParticleDomain cells = {};
  std::int64_t row_count = 0, home_count = 0;
  bool is_assigned = false;
  std::vector<Field> moved = {};  // since `assign`
  Impl::OverlapCheck overlap = {};

  // A View with another label is a new one, which may lie where a moved one was.
  void require_unmoved(const Field& field, std::size_t index) {
    for (const Field& earlier : moved) {
      const std::string& label = earlier.impl_label();
      if (label != field.impl_label() && !label.empty() && !field.impl_label().empty()) continue;
      const std::initializer_list<Field> both = {earlier, field};
      SUNDOG_IMPL_REQUIRE(!overlap.find(both, [&] { return Impl::rows_of(both, row_count); }),
                          Impl::named(field, "field ", index),
                          " has been moved since `assign`; a second move would scramble its rows");
    }
  }

  /// Collective. Finds the owners, and returns whether the channels can stay.
  bool agree(const Exec& exec, const Field& positions, std::int64_t rows) {
    enum { most_domain, minus_least_domain, lacks_room };
    const Impl::Communicator& comm = exchange.comm();
    const std::int64_t fingerprint = Impl::fingerprint_of(cells);
    typename Impl::Exchange<Exec>::Votes votes = {fingerprint, -fingerprint};
    const auto step = [&] {
      const Impl::Cells own(cells, comm.rank(), comm.size(),
                            Impl::rounding_of(Impl::holds_floats(positions)));
      search.find_owners(exec, cells, own, positions, rows);
      votes[lacks_room] = links.set_counts(own, comm.rank(), search.runs()) ? 0 : 1;
      search.reserve(exec, links.arrival_room());
    };
    const auto [largest, needs_schedule, attempt] = exchange.agree(exec, std::ref(step), votes);
    SUNDOG_IMPL_REQUIRE(largest[most_domain] == -largest[minus_least_domain],
                        "the ranks give different domains");
    comm.throw_if_failed(attempt);
    return !needs_schedule && largest[lacks_room] == 0;
  }
};

template <class Exec>
ParticleMigration<Exec>::ParticleMigration(const Exec& /*exec*/, const Context& context,
                                           const HaloOptions& options)
    : engine_("Sundog::ParticleMigration", nullptr) {
  const Impl::PublicCall call(engine_.plan());
  const auto& comm = context.impl_communicator();
  engine_ = {engine_.plan(),
             new Engine{{comm, with_room_for_moves(options)},
                        {comm->rank(), comm->size(), comm->settings.fuses_on_host}}};
}

template <class Exec>
void ParticleMigration<Exec>::assign(const Exec& exec, const ParticleDomain& domain,
                                     const Field& positions, std::int64_t home_count) {
  const Impl::PublicCall call("Sundog::ParticleMigration::assign");
  Engine& self = *engine_;
  Impl::Exchange<Exec>& exchange = self.exchange;
  self.is_assigned = false;
  self.cells = domain;
  self.cells.cutoff = self.cells.slack = 0;
  self.cells.shell = Shell::full;
  if (self.agree(exec, positions, home_count)) {
    self.links.trade_counts(exchange.comm());
  } else {
    exchange.assign_schedule(
        exec, self.links.make_room(exchange.comm(), self.search.runs(), exchange.bytes_per_row()),
        [&] { self.search.reserve(exec, self.links.arrival_room()); });
  }
  const std::int64_t arrivals = self.links.arrival_count();
  self.row_count = home_count + arrivals;
  self.home_count = self.row_count - self.search.leaver_count();
  const auto make_links = [&]() -> const Impl::RowLinks& {
    const int* targets = self.search.put_into_box(exec, int(arrivals));
    return self.links.links(int(home_count), self.search.leavers(), self.search.runs(), targets);
  };
  exchange.assign_rows(exec, std::ref(make_links));
  exchange.forward_own(exec, self.search.sparse_moves(), 0);
  self.search.renew_moves(exec);
  self.is_assigned = true;
  self.moved.clear();
}

template <class Exec>
void ParticleMigration<Exec>::move(const Exec& exec, Fields fields) {
  const Impl::PublicCall call("Sundog::ParticleMigration::move");
  Engine& self = *engine_;
  self.exchange.comm().errors().reporting([&] {
    SUNDOG_IMPL_REQUIRE(self.is_assigned, "no owners have been assigned");
    for (std::size_t f = 0; f < fields.size(); ++f) self.require_unmoved(fields[f], f);
  });
  self.exchange.run(exec, {fields, Impl::Flow::forward, {}}, {});
  if (self.exchange.comm().size() > 1) self.exchange.wait();
  for (std::size_t f = 0; f < fields.size(); ++f) self.moved.push_back(fields[f]);
}

template <class Exec>
std::int64_t ParticleMigration<Exec>::row_count() const {
  return engine_->row_count;
}

template <class Exec>
std::int64_t ParticleMigration<Exec>::home_count() const {
  return engine_->home_count;
}

template <class Exec>
typename ParticleMigration<Exec>::Moves ParticleMigration<Exec>::moves() const {
  const Impl::CallName call("Sundog::ParticleMigration::moves");
  return Moves(engine_->search.moves(), engine_->is_assigned ? engine_->home_count : 0);
}

SUNDOG_IMPL_INSTANTIATE(ParticleMigration)

}  // namespace Sundog
