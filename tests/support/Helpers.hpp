#pragma once

#include <Sundog_Error.hpp>

#include <gmock/gmock.h>
#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <random>
#include <string>

namespace Sundog::Test {

using testing::AllOf;
using testing::HasSubstr;

/// The message of the Sundog::Error that `action` throws.
inline std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

inline std::string source_path(const std::string& name) { return SUNDOG_SOURCE_DIR "/" + name; }

inline std::string contents_of(const std::string& path) {
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, HasSubstr(from));
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

class ScratchFolder {
 public:
  ScratchFolder() { std::filesystem::create_directories(path_); }
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::string path() const { return path_; }

  std::string write(const std::string& name, const std::string& contents) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << contents;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("sundog-test-" + std::to_string(getpid()));
};

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int integer(int least, int most) { return least + int(engine_() % unsigned(most - least + 1)); }
  double real(double least, double most) {
    return least + (most - least) * double(engine_()) * 0x1p-32;
  }
  bool chance(double probability) { return real(0, 1) < probability; }

 private:
  std::mt19937 engine_;
};

/// Cuts the text off, or overwrites, drops or repeats a little of it, within its first `reach`
/// bytes.
inline std::string damaged(std::string text, Random& random,
                           std::size_t reach = std::string::npos) {
  const auto at = std::size_t(random.integer(0, int(std::min(text.size(), reach)) - 1));
  const auto length = std::size_t(random.integer(1, 40));
  const char* const tokens[] = {
      "-1", "99999999999", "1e308", "nan", "\n", "[", "#", "\\\n", " ", "0", "\xff\xff\xff\x7f"};
  const std::string token = tokens[random.integer(0, int(std::size(tokens)) - 1)];
  switch (random.integer(0, 5)) {
    case 0: return text.substr(0, at);
    case 1: return text.erase(at, length);
    case 2: return text.insert(at, text.substr(at, length));
    case 3: return text.insert(at, token);
    case 4: return text.replace(at, token.size(), token);
    default: return text.replace(at, 1, 1, char(random.integer(0, 255)));
  }
}

/// CI runs a few rounds. Set SUNDOG_FUZZ_ROUNDS for more, best under the sanitize preset.
inline int fuzz_rounds(int usual) {
  const char* setting = std::getenv("SUNDOG_FUZZ_ROUNDS");
  return setting != nullptr ? std::stoi(setting) : usual;
}

}  // namespace Sundog::Test
