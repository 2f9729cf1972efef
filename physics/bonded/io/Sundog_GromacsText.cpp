#include <io/Sundog_GromacsText.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <filesystem>

namespace Sundog::Impl {

std::vector<double> leading_numbers(std::string_view text) {
  std::vector<double> numbers;
  for (text = trim(text); !text.empty();) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
    double value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    const std::string_view number = text.substr(0, stop - text.data());
    const bool underflows =
        error == std::errc::result_out_of_range && number.find('-', 1) != std::string_view::npos;
    if ((error != std::errc() && !underflows) || !std::isfinite(value)) break;
    numbers.push_back(value);
    text = trim(text.substr(number.size()));
  }
  return numbers;
}

std::vector<double> leading_numbers(const Words& words, std::size_t first) {
  if (first >= words.size()) return {};
  const char* end = words.back().data() + words.back().size();
  return leading_numbers({words[first].data(), std::size_t(end - words[first].data())});
}

std::string_view integer_part(std::string_view word) {
  const std::size_t sign = word.substr(0, 1).find_first_of("+-") == 0 ? 1 : 0;
  const std::size_t end = word.find_first_not_of("0123456789", sign);
  return end == sign ? word : word.substr(0, end);
}

double leading_number(std::string_view word, std::string_view meaning, const SourceLine& where) {
  const std::vector<double> numbers = leading_numbers(word);
  return numbers.size() == 1 ? numbers[0] : where.real(trim(word), meaning);
}

std::string keyword_of(std::string_view name) {
  std::string key = to_lower(name);
  key.erase(std::remove_if(key.begin(), key.end(), [](char c) { return c == '_' || c == '-'; }),
            key.end());
  return key;
}

std::string extension_of(const std::string& path) {
  return to_lower(std::filesystem::path(path).extension().string());
}

void refuse_run_input(const std::string& path) {
  SUNDOG_IMPL_REQUIRE(extension_of(path) != ".tpr", path,
                      ": a .tpr file is not supported. 'gmx editconf -f FILE.tpr -o conf.gro' "
                      "gives its coordinates, and "
                      "'gmx grompp -pp topol.top', added to the command that made it, gives its "
                      "topology in one file");
}

}  // namespace Sundog::Impl
