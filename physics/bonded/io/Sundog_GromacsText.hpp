#pragma once

// How GROMACS reads words and numbers.

#include <impl/base/Sundog_Text.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace Sundog::Impl {

/// The finite numbers that a text starts with. As for scanf, they may touch each other and the text
/// that follows.
std::vector<double> leading_numbers(std::string_view text);
std::vector<double> leading_numbers(const Words& words, std::size_t first);

/// The sign and digits that a word starts with, or else the whole word.
std::string_view integer_part(std::string_view word);

/// The number that a word starts with, or an error.
double leading_number(std::string_view word, std::string_view meaning, const SourceLine& where);

/// Without letter case, hyphens and underscores, which GROMACS ignores in its keywords.
std::string keyword_of(std::string_view name);

/// In lower case, with its dot.
std::string extension_of(const std::string& path);

/// Throws for a .tpr file, and says how to get the files that it was made from.
void refuse_run_input(const std::string& path);

}  // namespace Sundog::Impl
