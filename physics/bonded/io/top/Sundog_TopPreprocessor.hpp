#pragma once

#include <Sundog_GromacsFiles.hpp>
#include <impl/base/Sundog_Text.hpp>

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace Sundog::Impl {

/// Turns a .top file into logical lines, in GROMACS's order: directives and macros first, then
/// continuation, then comments.
class TopPreprocessor {
 public:
  static constexpr std::size_t max_nesting = 64;  // of includes, and of macros within macros
  static constexpr std::size_t max_files = 10'000;
  static constexpr std::size_t max_name_bytes = 255;

  TopPreprocessor(const std::string& path, const TopOptions& options);

  /// The next line that is not blank. It lasts until the next call.
  std::optional<std::string_view> next();

  /// Where that line starts. The path lasts as long as this object.
  SourceLine where() const { return start_; }

  bool is_defined(std::string_view name) const { return macros_.count(name) > 0; }

 private:
  struct OpenFile {
    LineReader reader;
    std::string_view path;
    std::size_t outer_conditions;
  };
  struct Macro {
    std::string text;
    std::size_t order;
  };
  struct Condition {
    bool outer_active, holds;
  };

  void open(const std::string& path);
  void include(std::string_view argument);
  void define(std::string_view name, std::string_view text);
  void obey(std::string_view directive);
  bool is_active() const;
  std::optional<std::string_view> next_active_line();
  void append_expanded(std::string_view text, std::size_t first_macro, std::size_t depth);
  void append_word(std::string_view word, std::size_t first_macro, std::size_t depth);
  void append_within_limit(std::string_view text, std::string& to) const;
  template <class Visit>
  void for_each_macro_in(std::string_view word, const Visit& visit) const;

  std::vector<std::string> include_folders_;
  std::deque<std::string> paths_;
  std::deque<OpenFile> files_;
  std::map<std::string, Macro, std::less<>> macros_;
  std::size_t definitions_ = 0;
  std::vector<Condition> conditions_;
  std::string line_;
  SourceLine start_, current_;
};

}  // namespace Sundog::Impl
