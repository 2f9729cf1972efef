#pragma once

#include <Sundog_Event.hpp>
#include <Sundog_Field.hpp>
#include <Sundog_Transport.hpp>
#include <impl/Sundog_BoundFields.hpp>
#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_CopyTable.hpp>
#include <impl/Sundog_Messages.hpp>
#include <impl/Sundog_Schedule.hpp>
#include <impl/Sundog_Spaces.hpp>
#include <impl/Sundog_SumTable.hpp>

#include <array>
#include <memory>
#include <optional>
#include <vector>

namespace Sundog::Impl {

enum class Flow { forward, reverse_add, reverse_overwrite };

/// The engine behind every halo pattern. A pulse is one pack launch, one message per peer and one
/// unpack launch. Staged through the host, a device packs straight into pinned memory and unpacks
/// straight from it.
template <class Exec>
class Exchange {
 public:
  /// Collective.
  Exchange(std::shared_ptr<Communicator> comm, std::optional<Transport> transport);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  const Communicator& communicator() const { return *comm_; }
  Transport transport() const { return transport_; }
  int stage_count() const { return int(stage_starts_.size()) - 1; }

  /// Collective. Bad links throw on all ranks and leave the plan as it was.
  void rebuild(const Exec& exec, Links links);

  void start(const Exec& exec, Fields fields, Flow flow, std::optional<int> stage);
  bool test();
  void finish(const Exec& exec);

 private:
  using Memory = typename Exec::memory_space;

  /// The launches of one pulse and flow. They are cut when first needed, and again for new strides.
  struct Tables {
    bool current = false;
    CopyTable<Exec> pack, unpack;
    SumTable<Exec> add;
  };

  /// The pulses that are left of the call in flight.
  struct Progress {
    Flow flow;
    int pulse, last;
  };

  void check(Fields fields, Flow flow, std::optional<int> stage) const;
  void forget_tables();
  Tables& tables_for(const Exec& exec, int pulse, Flow flow);
  void send_pulse(const Exec& exec);
  void receive_pulse(const Exec& exec);
  bool next_pulse(const Exec& exec);

  std::shared_ptr<Communicator> comm_;
  Communicator::Tag tag_;
  Transport transport_ = Transport::host_staged;
  std::vector<ScheduledPulse> pulses_;
  std::vector<int> stage_starts_ = {0};

  BoundFields<Exec> fields_;
  std::vector<std::array<Tables, 3>> tables_;  // by pulse and flow
  Buffer<char, Memory> buffers_{"Sundog::Exchange::buffers"};
  Buffer<char, PinnedSpace> staging_{"Sundog::Exchange::staging"};
  std::array<char*, first_field> buffer_starts_ = {};  // in one of those two
  Event<Exec> last_launch_;
  Messages messages_;  // after the buffers, so that it ends first
  bool usable_ = false;
  std::optional<Progress> in_flight_;
};

}  // namespace Sundog::Impl
