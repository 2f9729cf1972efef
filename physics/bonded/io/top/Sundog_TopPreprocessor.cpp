#include <io/top/Sundog_TopPreprocessor.hpp>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <utility>

namespace Sundog::Impl {
namespace {

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

/// The leading name, and the rest without blanks around it.
std::pair<std::string_view, std::string_view> split_off_name(std::string_view text,
                                                             const char* ends) {
  text = trim(text);
  const std::size_t end = std::min(text.find_first_of(ends), text.size());
  return {text.substr(0, end), trim(text.substr(end))};
}

}  // namespace

TopPreprocessor::TopPreprocessor(const std::string& path, const TopOptions& options)
    : include_folders_(options.include_folders) {
  if (const char* library = std::getenv("GMXLIB")) {
    std::istringstream folders(library);
    for (std::string folder; std::getline(folders, folder, ':');)
      include_folders_.push_back(folder);
  }
  if (const char* data = std::getenv("GMXDATA"))
    include_folders_.push_back(concatenate(data, "/top"));
  open(path);
  start_ = current_ = {paths_.front(), 0};
  for (const std::string_view setting : options.defines) {
    const std::size_t equals = std::min(setting.find('='), setting.size());
    define(setting.substr(0, equals), setting.substr(std::min(equals + 1, setting.size())));
  }
}

void TopPreprocessor::open(const std::string& path) {
  files_.push_back({LineReader(path), paths_.emplace_back(path), conditions_.size()});
}

void TopPreprocessor::include(std::string_view argument) {
  namespace fs = std::filesystem;
  const bool opens = !argument.empty() && (argument[0] == '"' || argument[0] == '<');
  if (!opens) current_.fail("#include needs a \"file\" or a <file>");
  const std::string_view name = argument.substr(1, argument.find_first_of("\"<>", 1) - 1);
  if (files_.size() >= max_nesting) {
    current_.fail("includes are nested more than ", max_nesting, " deep; ", quote(name),
                  " is probably in an include loop");
  }
  if (paths_.size() >= max_files) current_.fail("more than ", max_files, " files are included");

  std::vector<fs::path> folders = {fs::path(current_.path).parent_path()};
  folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
  for (const fs::path& folder : folders) {
    std::error_code not_there;
    if (fs::is_regular_file(folder / name, not_there)) return open((folder / name).string());
  }
  current_.fail("cannot find ", quote(name),
                " beside this file, in an include folder or in GMXLIB");
}

void TopPreprocessor::define(std::string_view name, std::string_view text) {
  if (name.size() > max_name_bytes)
    current_.fail("a macro's name is longer than ", max_name_bytes, " bytes");
  const auto [macro, is_new] = macros_.try_emplace(std::string(name), Macro{{}, definitions_});
  macro->second.text = text;
  if (is_new) ++definitions_;
}

bool TopPreprocessor::is_active() const {
  return conditions_.empty() || (conditions_.back().outer_active && conditions_.back().holds);
}

// As in GROMACS, a comment after a macro's name is part of the name, unless a #define has a blank
// there.
void TopPreprocessor::obey(std::string_view directive) {
  const auto [name, argument] = split_off_name(directive, " \t\"<;");
  if (name == "ifdef" || name == "ifndef") {
    if (argument.empty()) current_.fail('#', name, " needs a name");
    conditions_.push_back({is_active(), is_defined(argument) == (name == "ifdef")});
  } else if (name == "else" || name == "endif") {
    if (conditions_.size() == files_.back().outer_conditions) {
      current_.fail('#', name, " has no #ifdef or #ifndef before it");
    }
    conditions_.back().holds = !conditions_.back().holds;
    if (name == "endif") conditions_.pop_back();
  } else if (!is_active()) {
    return;
  } else if (name == "include") {
    include(argument);
  } else if (name == "define") {
    const auto [macro, text] = split_off_name(argument, " \t");
    if (macro.empty()) current_.fail("#define needs a name");
    define(macro, text);
  } else if (name == "undef") {
    macros_.erase(std::string(argument));
  } else if (name == "error") {
    current_.fail("#error ", quote(argument));
  } else {
    current_.fail("the directive ", quote(concatenate('#', name)), " is not supported");
  }
}

std::optional<std::string_view> TopPreprocessor::next_active_line() {
  while (!files_.empty()) {
    OpenFile& file = files_.back();
    const auto line = file.reader.next();
    current_ = {file.path, file.reader.where().number};
    if (!line) {
      conditions_.resize(file.outer_conditions);  // GROMACS does not miss an #endif
      files_.pop_back();
    } else if (trim(*line).substr(0, 1) == "#") {
      obey(trim(*line).substr(1));
    } else if (is_active()) {
      return line;
    }
  }
  return std::nullopt;
}

// A name may hold any punctuation, but no letter, digit or underscore may touch it.
template <class Visit>
void TopPreprocessor::for_each_macro_in(std::string_view word, const Visit& visit) const {
  for (std::size_t start = 0; start < word.size(); ++start) {
    if (start > 0 && is_name_character(word[start - 1])) continue;
    for (std::size_t end = start + 1; end <= word.size(); ++end) {
      if (end < word.size() && is_name_character(word[end])) continue;
      const std::string_view name = word.substr(start, end - start);
      const auto macro = macros_.lower_bound(name);
      if (macro == macros_.end() || macro->first.compare(0, name.size(), name) != 0) break;
      if (macro->first.size() == name.size() && !macro->second.text.empty())
        visit(macro->second, start, end);
    }
  }
}

// GROMACS replaces macros in the order of their definition, so a macro's text can use later ones.
void TopPreprocessor::append_word(std::string_view word, std::size_t first_macro,
                                  std::size_t depth) {
  const Macro* earliest = nullptr;
  for_each_macro_in(word, [&](const Macro& macro, std::size_t /*start*/, std::size_t /*end*/) {
    if (macro.order >= first_macro && (earliest == nullptr || macro.order < earliest->order))
      earliest = &macro;
  });
  if (earliest == nullptr) return append_within_limit(word, line_);
  std::string replaced;
  std::size_t done = 0;
  for_each_macro_in(word, [&](const Macro& macro, std::size_t start, std::size_t end) {
    if (&macro != earliest || start < done) return;
    append_within_limit(word.substr(done, start - done), replaced);
    append_within_limit(macro.text, replaced);
    done = end;
  });
  append_expanded(replaced.append(word.substr(done)), earliest->order + 1, depth + 1);
}

void TopPreprocessor::append_within_limit(std::string_view text, std::string& to) const {
  if (to.append(text).size() > LineReader::max_line_bytes)
    current_.fail("the line grows beyond ", LineReader::max_line_bytes, " bytes");
}

void TopPreprocessor::append_expanded(std::string_view text, std::size_t first_macro,
                                      std::size_t depth) {
  if (depth > max_nesting) current_.fail("macros are nested more than ", max_nesting, " deep");
  if (macros_.empty()) return append_within_limit(text, line_);
  while (!text.empty()) {
    const std::size_t start = std::min(text.find_first_not_of(" \t"), text.size());
    const std::size_t end = std::min(text.find_first_of(" \t", start), text.size());
    append_within_limit(text.substr(0, start), line_);
    append_word(text.substr(start, end - start), first_macro, depth);
    text.remove_prefix(end);
  }
}

std::optional<std::string_view> TopPreprocessor::next() {
  line_.clear();
  while (true) {
    const auto part = next_active_line();
    if (line_.empty()) start_ = current_;
    if (part) {
      append_expanded(trim(*part), 0, 0);
      if (!line_.empty() && line_.back() == '\\') {
        line_.back() = ' ';
        continue;
      }
    }
    const std::string_view text = trim(std::string_view(line_).substr(0, line_.find(';')));
    if (!text.empty()) return text;
    if (!part) return std::nullopt;
    line_.clear();
  }
}

}  // namespace Sundog::Impl
