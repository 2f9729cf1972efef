#pragma once

#include <Sundog_Event.hpp>
#include <Sundog_Field.hpp>
#include <impl/Sundog_Buffer.hpp>
#include <impl/Sundog_Communicator.hpp>
#include <impl/Sundog_CopyTable.hpp>
#include <impl/Sundog_Messages.hpp>
#include <impl/Sundog_Schedule.hpp>
#include <impl/Sundog_Spaces.hpp>

#include <functional>
#include <memory>
#include <type_traits>
#include <vector>

namespace Sundog::Impl {

/// The engine behind every halo pattern: one pack launch, one message per peer, one unpack launch.
/// A device packs straight into pinned memory and unpacks straight from it, so any MPI will do.
template <class Exec>
class Exchange {
 public:
  /// Collective.
  explicit Exchange(std::shared_ptr<Communicator> comm);
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  /// Collective. Bad links throw on all ranks and leave the plan as it was.
  void rebuild(const Exec& exec, const std::function<Links()>& make_links);

  void start(const Exec& exec, Fields fields);
  bool test();
  void finish(const Exec& exec);

 private:
  using Memory = typename Exec::memory_space;
  using MessageMemory = std::conditional_t<runs_on_host<Exec>, Memory, PinnedSpace>;

  void check(Fields fields) const;
  void bind(const Exec& exec, Fields fields);
  void cut_copies(const Exec& exec);

  std::shared_ptr<Communicator> comm_;
  Communicator::Tag tag_;
  Schedule schedule_;

  // The strides and addresses that the tables on the device were last made for.
  std::vector<FieldShape> bound_shapes_;
  std::vector<char*> bound_arrays_;

  CopyTable<Exec> pack_, unpack_;
  Buffer<char*, Memory> arrays_{"Sundog::Exchange::arrays"};
  Buffer<char, MessageMemory> outbox_{"Sundog::Exchange::outbox"};
  Buffer<char, MessageMemory> inbox_{"Sundog::Exchange::inbox"};
  Event<Exec> last_launch_, arrays_uploaded_;
  Messages messages_;  // after the buffers, so that it ends first
  bool usable_ = false;
  bool in_flight_ = false;
};

}  // namespace Sundog::Impl
