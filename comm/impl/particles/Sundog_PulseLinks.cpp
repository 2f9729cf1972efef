#include <impl/base/Sundog_Require.hpp>
#include <impl/context/Sundog_Communicator.hpp>
#include <impl/exchange/Sundog_LinkChecks.hpp>
#include <impl/particles/Sundog_PulseLinks.hpp>

#include <map>
#include <utility>

namespace Sundog::Impl {
namespace {

std::string describe_pulse(const LinkKey& key) { return concatenate("pulse ", key[0]); }

std::string describe_zone(const LinkKey& key) {
  return concatenate("the ghosts from (", key[1], ", ", key[2], ", ", key[3], ')');
}

}  // namespace

Links links_of_pulses(const Context& context, const std::vector<ParticlePulse>& pulses,
                      std::int64_t home_count) {
  Links links{{}, {}, {}, home_count, {}, describe_pulse};
  for (int q = 0, round = 0; q < int(pulses.size()); ++q) {
    if (q > 0 && !pulses[q].joins_previous) ++round;
    if (pulses[q].to != ParticlePulse::no_rank)
      links.sends.push_back({pulses[q].to, pulses[q].rows, round, {q}, pulses[q].image});
  }
  find_receives(context, links);
  std::map<std::int64_t, std::int64_t> received;
  for (const LinkEnd& end : links.receives) received[end.key[0]] += row_count_of(end.selection);
  context.impl_communicator()->together([&] {
    for (int q = 0; q < int(pulses.size()); ++q) {
      const std::optional<std::int64_t>& expected = pulses[q].receive_count;
      SUNDOG_IMPL_REQUIRE(!expected || *expected == received[q], describe_pulse({q}), " brings ",
                          received[q], " particles, but ", *expected, " are expected");
    }
  });
  return links;
}

// Each rank tells the owners which rows it wants, as if it sent its ghosts there.
Links links_from_owners(const Context& context, const std::vector<ParticleOrigin>& origins,
                        std::int64_t home_count) {
  struct Wish {
    std::vector<int> rows_here, rows_there;
  };
  std::map<std::pair<int, LinkKey>, Wish> wishes;
  for (int row = int(home_count); row < int(origins.size()); ++row) {
    const ParticleOrigin& origin = origins[row];
    Wish& wish = wishes[{origin.owner, {0, origin.image[0], origin.image[1], origin.image[2]}}];
    wish.rows_here.push_back(row);
    wish.rows_there.push_back(origin.index);
  }
  Links links{{}, {}, {}, std::int64_t(origins.size()), {0, 1}, describe_zone};
  for (auto& [from, wish] : wishes) {
    links.sends.push_back(
        {from.first, std::move(wish.rows_here), 0, from.second, {}, std::move(wish.rows_there)});
  }
  find_receives(context, links);
  std::swap(links.sends, links.receives);
  for (LinkEnd& send : links.sends)
    send.image = {int(send.key[1]), int(send.key[2]), int(send.key[3])};
  return links;
}

}  // namespace Sundog::Impl
