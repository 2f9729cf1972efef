#include <Sundog_Config.hpp>
#include <impl/kokkos/Sundog_Spaces.hpp>
#include <impl/transport/Sundog_MessageBuffers.hpp>
#include <impl/transport/Sundog_Protocol.hpp>
#include <impl/transport/Sundog_Signer.hpp>

#include <algorithm>
#include <map>
#include <utility>

namespace Sundog::Impl {
namespace {

struct CopySignaturesKernel {
  SignatureCopy* copies;
  bool writes;

  KOKKOS_FUNCTION void operator()(int index) const {
    SignatureCopy& copy = copies[index];
    if (writes) *copy.in_message = copy.value;
    if (!writes) copy.value = *copy.in_message;
  }
};

/// Collective. No rank returns before all have entered.
void trade_places(const Communicator& comm, const Window& window, Schedule& schedule) {
  struct PeerPlace {
    int pulse;
    Side side;  // the reader's
    Channel::Place place;
    Window::Address address;
  };
  std::map<int, std::vector<PeerPlace>> places;
  schedule.for_channels([&](const Channel& channel, int pulse, Side side) {
    places[channel.peer].push_back({pulse, Side(1 - side), channel.here, window.address});
  });
  for (const auto& [peer, of_peer] : comm.deliver(places)) {
    for (const PeerPlace& theirs : of_peer) {
      Channels& channels = schedule.channels(theirs.pulse, theirs.side);
      Channel& channel = channels[channel_to(peer, channels)];
      channel.there = theirs.place;
      channel.peer_buffer = window.locate(theirs.address);
    }
  }
}

}  // namespace

/// Collective. An automatic choice becomes host-staged if there is no peer, or no shared memory.
template <class Exec>
void MessageBuffers<Exec>::fit_window(Communicator& comm, std::int64_t bytes) {
  if (choice_.is_automatic && comm.size() == 1) choice_.transport = Transport::host_staged;
  if (transport() == Transport::host_staged || is_gpu_aware()) return;
  if (comm.largest(!window_ || window_->bytes < bytes ? 1 : 0) == 0) return;
  const std::int64_t earlier = window_ ? window_->bytes : std::int64_t(sizeof(Signals));
  window_.reset();
  const std::int64_t wanted = std::max(earlier, bytes + bytes / 8);
#ifdef SUNDOG_ENABLE_NVSHMEM
  if (transport() == Transport::nvshmem) window_ = open_symmetric_memory(comm, wanted);
#endif
  if (transport() != Transport::shared_memory) return;
  try {
    window_ = open_shared_memory(comm, wanted, choice_.is_automatic);
  } catch (const Error&) {  // on all ranks
    if (!choice_.is_automatic) throw;
    choice_.transport = Transport::host_staged;
  }
}

template <class Exec>
void MessageBuffers<Exec>::assign(const Exec& exec, Communicator& comm, Schedule& schedule) {
  std::int64_t bytes = 0;
  schedule.for_channels([&](Channel& channel, int /*pulse*/, Side /*side*/) {
    channel.here.signals = bytes;
    bytes += sizeof(Signals);
  });
  const std::int64_t signal_bytes = bytes;
  schedule.for_channels([&](Channel& channel, int /*pulse*/, Side /*side*/) {
    channel.here.message = bytes;
    channel.capacity = round_up<std::int64_t>(channel.room + signature_room, alignof(Signals));
    bytes += channel.capacity;
  });
  const std::size_t channels = signal_bytes / sizeof(Signals);

  fit_window(comm, bytes);
  if (!window_) {
    const auto use = [&](auto& buffer) {
      comm.together([&] {  // one rank alone may run out of memory
        buffer.resize(exec, bytes);
        if (is_gpu_aware()) signatures_.resize(exec, channels);
      });
      start_ = buffer.data();
    };
    const bool staged = !is_gpu_aware() && !runs_on_host<Exec>;
    return staged ? use(storage_->staged) : use(storage_->on_device);
  }
  start_ = window_->start;
  clear_bytes(exec, start_, signal_bytes);
  fence(exec, "Sundog::MessageBuffers (signals are zero before a peer raises them)");
  trade_places(comm, *window_, schedule);
}

template <class Exec>
Signature* MessageBuffers<Exec>::signature_in(const Message& message) const {
  return reinterpret_cast<Signature*>(start_ + message.offset + signature_offset(message.bytes));
}

/// Into the messages, or without `outgoing` out of them.
template <class Exec>
void MessageBuffers<Exec>::copy_signatures(const Exec& exec, const std::vector<Message>& messages,
                                           const Signature* outgoing) {
  if (messages.empty()) return;
  for (std::size_t m = 0; m < messages.size(); ++m)
    signatures_.data()[m] = {signature_in(messages[m]),
                             outgoing != nullptr ? *outgoing : Signature()};
  for_range("Sundog::halo::signatures", exec, messages.size(),
            CopySignaturesKernel{signatures_.data(), outgoing != nullptr});
  fence(exec, "Sundog::MessageBuffers (MPI or the host reads the signatures)");
}

template <class Exec>
void MessageBuffers<Exec>::sign(const Exec& exec, const std::vector<Message>& messages,
                                const Signature& signature) {
  if (is_gpu_aware()) return copy_signatures(exec, messages, &signature);
  for (const Message& message : messages) *signature_in(message) = signature;
}

template <class Exec>
void MessageBuffers<Exec>::check_signatures(const Exec& exec, const std::vector<Message>& messages,
                                            const Signature& expected) {
  if (is_gpu_aware()) copy_signatures(exec, messages, nullptr);
  for (std::size_t m = 0; m < messages.size(); ++m) {
    const Mismatch mismatch = expected.compared_with(is_gpu_aware() ? signatures_.data()[m].value
                                                                    : *signature_in(messages[m]));
    if (mismatch != Mismatch::none) fail_mismatch(mismatch, messages[m].peer);
  }
}

template <class Exec>
void MessageBuffers<Exec>::abandon() {
  [[maybe_unused]] const Storage* kept = storage_.release();
  storage_ = std::make_unique<Storage>();
  if (window_) new std::shared_ptr<const Window>(std::exchange(window_, {}));
}

SUNDOG_IMPL_INSTANTIATE(MessageBuffers)

}  // namespace Sundog::Impl
