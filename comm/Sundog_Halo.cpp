#include <Sundog_Halo.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/exchange/Sundog_Exchange.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>

namespace Sundog {
namespace {

Impl::Flow flow_of(const ReverseOptions& options) {
  return options.overwrite ? Impl::Flow::reverse_overwrite : Impl::Flow::reverse_add;
}

}  // namespace

template <class Exec>
Halo<Exec>::Halo(const char* call, const Context& context, const HaloOptions& options)
    : context_(context), exchange_(call, nullptr) {
  const Impl::CallName name(call);
  exchange_ = {call, new Impl::Exchange<Exec>(context.impl_communicator(), options)};
}

template <class Exec>
void Halo<Exec>::forward(const Exec& exec, Fields fields, const ForwardOptions& options) {
  const Impl::PublicCall call("Sundog::Halo::forward");
  exchange_->run(exec, {fields, Impl::Flow::forward, options.only_fields}, options.stage);
}

template <class Exec>
void Halo<Exec>::reverse(const Exec& exec, Fields fields, const ReverseOptions& options) {
  const Impl::PublicCall call("Sundog::Halo::reverse");
  exchange_->run(exec, {fields, flow_of(options), options.only_fields}, options.stage);
}

template <class Exec>
void Halo<Exec>::start_forward(const Exec& exec, Fields fields, const ForwardOptions& options) {
  const Impl::PublicCall call("Sundog::Halo::start_forward");
  exchange_->start(exec, {fields, Impl::Flow::forward, options.only_fields}, options.stage);
}

template <class Exec>
void Halo<Exec>::start_reverse(const Exec& exec, Fields fields, const ReverseOptions& options) {
  const Impl::PublicCall call("Sundog::Halo::start_reverse");
  exchange_->start(exec, {fields, flow_of(options), options.only_fields}, options.stage);
}

template <class Exec>
bool Halo<Exec>::test() {
  const Impl::CallName call("Sundog::Halo::test");
  return exchange_->test();
}

template <class Exec>
void Halo<Exec>::finish(const Exec& exec) {
  const Impl::PublicCall call("Sundog::Halo::finish");
  exchange_->finish(exec);
}

template <class Exec>
void Halo<Exec>::wait() {
  const Impl::CallName call("Sundog::Halo::wait");
  exchange_->wait();
}

template <class Exec>
void Halo<Exec>::set_links(const Exec& exec, const Links& links) {
  exchange_->rebuild(exec, links);
}

template <class Exec>
int Halo<Exec>::stage_count() const {
  return exchange_->stage_count();
}

template <class Exec>
Transport Halo<Exec>::transport() const {
  return exchange_->transport();
}

SUNDOG_IMPL_INSTANTIATE(Halo)

}  // namespace Sundog
