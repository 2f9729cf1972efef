#include <impl/Sundog_Exchange.hpp>
#include <impl/Sundog_FieldChecks.hpp>
#include <impl/Sundog_Require.hpp>

#include <utility>

namespace Sundog::Impl {

template <class Exec>
Exchange<Exec>::Exchange(std::shared_ptr<Communicator> comm)
    : comm_(std::move(comm)), tag_(comm_->reserve_tag()) {}

template <class Exec>
Exchange<Exec>::~Exchange() {
  try {
    last_launch_.wait();
  } catch (const std::exception&) {  // the device has failed, and no kernel uses the buffers
  }
}

template <class Exec>
void Exchange<Exec>::rebuild(const Exec& exec, const std::function<Links()>& make_links) {
  Links links;
  comm_->together([&] {
    SUNDOG_IMPL_REQUIRE(!in_flight_, "a halo cannot be rebuilt between start and finish");
    links = make_links();
  });
  Schedule schedule(*comm_, std::move(links));

  last_launch_.wait();
  schedule_ = std::move(schedule);
  bound_shapes_ = schedule_.fields();
  bound_arrays_.assign(Schedule::first_field + bound_shapes_.size(), nullptr);
  usable_ = false;
  comm_->together([&] {  // one rank alone may run out of memory
    outbox_.resize(exec, total_bytes(schedule_.outgoing()));
    inbox_.resize(exec, total_bytes(schedule_.incoming()));
    arrays_.resize(exec, bound_arrays_.size());
    cut_copies(exec);
  });
  usable_ = true;
}

template <class Exec>
void Exchange<Exec>::cut_copies(const Exec& exec) {
  pack_.assign(exec, schedule_.copies_before_sending(bound_shapes_), FieldEnd::source);
  unpack_.assign(exec, schedule_.copies_after_receiving(bound_shapes_), FieldEnd::target);
}

template <class Exec>
void Exchange<Exec>::check(Fields fields) const {
  SUNDOG_IMPL_REQUIRE(usable_, "halo exchange: the last rebuild ran out of memory");
  SUNDOG_IMPL_REQUIRE(!in_flight_, "halo exchange: started again before it was finished");
  SUNDOG_IMPL_REQUIRE(fields.size() == bound_shapes_.size(), "halo exchange: got ", fields.size(),
                      " fields, but was planned for ", bound_shapes_.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const FieldShape& given = fields[i].impl_shape();
    const FieldShape& planned = bound_shapes_[i];
    SUNDOG_IMPL_REQUIRE(given.element == planned.element && given.rank == planned.rank &&
                            given.extents == planned.extents,
                        "halo exchange: field ", i, " is ", describe(given),
                        ", but was planned as ", describe(planned));
    require_access<Exec>(fields[i], Access::write, "halo exchange: field ", i);
  }
}

template <class Exec>
void Exchange<Exec>::bind(const Exec& exec, Fields fields) {
  bool moved = false;
  const auto place = [&](std::size_t array, void* address) {
    if (bound_arrays_[array] == address) return;
    if (!std::exchange(moved, true)) arrays_uploaded_.wait();
    bound_arrays_[array] = static_cast<char*>(address);
  };
  place(Schedule::outbox, outbox_.data());
  place(Schedule::inbox, inbox_.data());

  bool restrided = false;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    place(Schedule::first_field + i, fields[i].impl_data());
    const FieldIndices& strides = fields[i].impl_shape().strides;
    restrided |= std::exchange(bound_shapes_[i].strides, strides) != strides;
  }
  if (restrided) cut_copies(exec);
  if (moved) {
    arrays_.assign_async(exec, bound_arrays_.data(), bound_arrays_.size());
    arrays_uploaded_.record(exec);
  }
}

template <class Exec>
void Exchange<Exec>::start(const Exec& exec, Fields fields) {
  check(fields);
  MPI_Comm comm = comm_->handle();
  if (schedule_.incoming().empty()) {
    last_launch_.precede(exec);
  } else {
    last_launch_.wait();  // the last unpack has read the inbox before MPI writes to it
  }
  bind(exec, fields);

  in_flight_ = true;
  messages_.receive(comm, *tag_, schedule_.incoming(), inbox_.data());
  pack_.run(exec, "Sundog::halo::pack", arrays_.data());
  last_launch_.record(exec);
  if (!schedule_.outgoing().empty()) {
    last_launch_.wait();  // the outbox is full before MPI reads it
    messages_.send(comm, *tag_, schedule_.outgoing(), outbox_.data());
  }
}

template <class Exec>
bool Exchange<Exec>::test() {
  SUNDOG_IMPL_REQUIRE(in_flight_, "halo exchange: tested before it was started");
  return messages_.test();
}

template <class Exec>
void Exchange<Exec>::finish(const Exec& exec) {
  SUNDOG_IMPL_REQUIRE(in_flight_, "halo exchange: finished before it was started");
  in_flight_ = false;
  messages_.wait();
  last_launch_.precede(exec);
  unpack_.run(exec, "Sundog::halo::unpack", arrays_.data());
  last_launch_.record(exec);
}

#define SUNDOG_IMPL_INSTANTIATE(Exec) template class Exchange<Exec>;
SUNDOG_IMPL_FOR_ALL_SPACES(SUNDOG_IMPL_INSTANTIATE)

}  // namespace Sundog::Impl
