#include <Sundog_BlockHalo.hpp>
#include <impl/blocks/Sundog_BlockLinks.hpp>
#include <impl/exchange/Sundog_Exchange.hpp>

namespace Sundog {

template <class Exec>
BlockHalo<Exec>::BlockHalo(const Exec& exec, const Context& context,
                           const std::vector<Block>& blocks, const BlockHaloOptions& options)
    : Halo<Exec>("Sundog::BlockHalo", context, options), routing_(options.routing) {
  const Impl::CallName call("Sundog::BlockHalo");
  rebuild(exec, blocks);
}

template <class Exec>
void BlockHalo<Exec>::rebuild(const Exec& exec, const std::vector<Block>& blocks) {
  const Impl::PublicCall call("Sundog::BlockHalo::rebuild");
  Impl::Exchange<Exec>& exchange = this->exchange();
  exchange.comm().throw_if_failed(exchange.agree(exec, [] {}, {}).attempt);
  exchange.assign_boxes(exec, Impl::links_of_blocks(exchange.comm(), blocks, routing_));
}

template <class Exec>
Impl::LevelLauncher<Exec>& BlockHalo<Exec>::launcher(bool restricts) {
  Impl::BoxPacking<Exec>& boxes = this->exchange().boxes();
  return restricts ? boxes.restriction : boxes.prolongation;
}

SUNDOG_IMPL_INSTANTIATE(BlockHalo)

}  // namespace Sundog
