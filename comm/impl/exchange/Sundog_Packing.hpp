#pragma once

#include <Sundog_Field.hpp>
#include <impl/exchange/Sundog_Program.hpp>

#include <vector>

namespace Sundog::Impl {

/// One call of a plan.
struct Request {
  Fields fields;
  Flow flow;
  const std::vector<int>& only_fields;
  PulseRange pulses = {};
  bool is_captured = false;
  bool is_internal = false;  // the plan sends an array of its own
};

/// What a plan copies between the fields and the messages: rows, or boxes.
template <class Exec>
class Packing {
 public:
  /// Checks a call's fields, and keeps their addresses for the calls below.
  virtual const Program<Exec>& prepare(const Exec& exec, const Transit& transit,
                                       const Request& request) = 0;

  /// The copies or sums of one phase, in a launch of their own; or else what a fused launch needs.
  virtual void run(const Exec& exec, const Phase& phase) const = 0;
  virtual void add_tables(FusedLaunch& launch) const = 0;

  virtual void transfer_between_levels(const Exec& /*exec*/, const Phase& /*phase*/) const {}

 protected:
  ~Packing() = default;
};

inline const char* label_of(const Phase& phase) {
  return phase.packs ? "Sundog::halo::pack" : "Sundog::halo::unpack";
}

}  // namespace Sundog::Impl
