#pragma once

#include <impl/exchange/Sundog_Schedule.hpp>
#include <impl/kokkos/Sundog_Buffer.hpp>
#include <impl/transport/Sundog_DefaultTransport.hpp>
#include <impl/transport/Sundog_DeviceMessageBuffer.hpp>
#include <impl/transport/Sundog_Messages.hpp>
#include <impl/transport/Sundog_Signature.hpp>
#include <impl/transport/Sundog_Window.hpp>

#include <cstdint>
#include <memory>
#include <vector>

namespace Sundog::Impl {

/// A signature on its way between the host and a message on a device.
struct SignatureCopy {
  Signature* in_message;
  Signature value;
};

/// The one buffer that holds a plan's messages and signals, in the memory that its transport needs.
template <class Exec>
class MessageBuffers {
 public:
  explicit MessageBuffers(const TransportChoice& choice) : choice_(choice) {}

  Transport transport() const { return choice_.transport; }
  char* start() const { return start_; }

  /// Null for a transport that only sends MPI messages.
  const Window* window() const { return window_.get(); }

  /// Collective, once no rank uses the buffer any more. Gives each channel its places.
  void assign(const Exec& exec, Communicator& comm, Schedule& schedule);

  /// Puts the signature behind the data of each message. No earlier work may still use that place.
  void sign(const Exec& exec, const std::vector<Message>& messages, const Signature& signature);

  /// Throws unless the signatures of these messages agree with `expected`.
  void check_signatures(const Exec& exec, const std::vector<Message>& messages,
                        const Signature& expected);

  /// Never frees the memory, which MPI may use until it ends if a message was given up.
  void abandon();

 private:
  struct Storage {
    DeviceMessageBuffer<Exec> on_device{"Sundog::MessageBuffers::buffer"};
    Buffer<char, PinnedSpace> staged{"Sundog::MessageBuffers::staging"};
  };

  bool is_gpu_aware() const { return transport() == Transport::gpu_aware; }
  void fit_window(Communicator& comm, std::int64_t bytes);
  Signature* signature_in(const Message& message) const;
  void copy_signatures(const Exec& exec, const std::vector<Message>& messages,
                       const Signature* outgoing);

  TransportChoice choice_;
  std::unique_ptr<Storage> storage_ = std::make_unique<Storage>();
  std::shared_ptr<const Window> window_;
  char* start_ = nullptr;
  Buffer<SignatureCopy, PinnedSpace> signatures_{"Sundog::MessageBuffers::signatures"};
};

}  // namespace Sundog::Impl
