#include <cp2k/HostProgram.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <impl/base/Sundog_Text.hpp>

#include <cerrno>
#include <cstdio>
#include <iterator>
#include <string_view>

namespace Sundog::Cp2k {
namespace {

bool has_shared_cp2k() { return own_function<void()>("grid_library_init") != nullptr; }

/// A CP2K that holds its grid functions itself never calls this library, so only its name gives it
/// away. Launchers and shells inherit the preload too, and must stay silent.
[[gnu::constructor]] void tell_if_bypassed() {
  const std::string_view name = program_invocation_short_name;
  const std::string_view stem = name.substr(0, name.find('.'));
  if ((stem == "cp2k" || stem == "cp2k_shell") && !has_shared_cp2k()) {
    std::fprintf(stderr,
                 "sundog: nothing will be served: %s has no shared libcp2k, so it ignores the "
                 "preload and runs its own grid code\n",
                 program_invocation_short_name);
  }
}

}  // namespace

Interface host_interface() {
  if (!has_shared_cp2k()) return Interface::since_2026;
  char text[256] = "a CP2K that does not give its version";
  if (auto* get_version = own_function<void(char*, int)>("cp2k_get_version"))
    get_version(text, int(std::size(text)));
  Impl::Words words;  // "CP2K version 2026.2", and more in a development version
  Impl::split_into_words(text, words);
  const std::string_view version = words.size() > 2 ? words[2] : "";
  if (version == "2026.1" || version == "2026.2") return Interface::since_2026;
  // A development version after 2025.2 bears that number, with either interface.
  const bool is_release = words.size() == 3;
  SUNDOG_IMPL_REQUIRE(
      version == "2024.2" || version == "2024.3" || version == "2025.1" ||
          (version == "2025.2" && is_release),
      "libsundog_cp2k.so has the grid interface of CP2K 2024.2 to 2026.2, but was preloaded into ",
      Impl::quote(text), "; run that without it");
  return Interface::before_2026;
}

int chosen_device() {
  auto* get_device = own_function<int()>("offload_get_chosen_device");
  return get_device != nullptr ? get_device() : -1;
}

}  // namespace Sundog::Cp2k
