#include <Sundog_BlockHalo.hpp>
#include <impl/Sundog_BlockLinks.hpp>
#include <impl/Sundog_Exchange.hpp>
#include <impl/Sundog_Require.hpp>
#include <impl/Sundog_Spaces.hpp>

namespace Sundog {

template <class Exec>
BlockHalo<Exec>::BlockHalo(const Exec& exec, const Context& context,
                           const std::vector<Block>& blocks)
    : exchange_(std::make_unique<Impl::Exchange<Exec>>(context.impl_communicator())) {
  rebuild(exec, blocks);
}

template <class Exec>
BlockHalo<Exec>::~BlockHalo() = default;
template <class Exec>
BlockHalo<Exec>::BlockHalo(BlockHalo&&) noexcept = default;
template <class Exec>
BlockHalo<Exec>& BlockHalo<Exec>::operator=(BlockHalo&&) noexcept = default;

template <class Exec>
Impl::Exchange<Exec>& BlockHalo<Exec>::exchange() {
  SUNDOG_IMPL_REQUIRE(exchange_, "Sundog::BlockHalo: used after it was moved from");
  return *exchange_;
}

template <class Exec>
void BlockHalo<Exec>::rebuild(const Exec& exec, const std::vector<Block>& blocks) {
  const Impl::Region region("Sundog::BlockHalo::rebuild");
  exchange().rebuild(exec, [&] { return Impl::links_of_blocks(blocks); });
}

template <class Exec>
void BlockHalo<Exec>::forward(const Exec& exec, Fields fields) {
  start_forward(exec, fields);
  finish(exec);
}

template <class Exec>
void BlockHalo<Exec>::start_forward(const Exec& exec, Fields fields) {
  const Impl::Region region("Sundog::BlockHalo::start_forward");
  exchange().start(exec, fields);
}

template <class Exec>
bool BlockHalo<Exec>::test() {
  return exchange().test();
}

template <class Exec>
void BlockHalo<Exec>::finish(const Exec& exec) {
  const Impl::Region region("Sundog::BlockHalo::finish");
  exchange().finish(exec);
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) template class BlockHalo<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog
