#pragma once

#include <stdexcept>

namespace Sundog {

/// Misuse or bad input. The message gives the values at fault, and no output has been touched.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace Sundog
