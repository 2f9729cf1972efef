#include <Sundog_GromacsFiles.hpp>
#include <io/Sundog_GromacsText.hpp>

#include <algorithm>
#include <filesystem>
#include <initializer_list>
#include <map>

namespace Sundog {
namespace Impl {
namespace {

/// The lines of an .mdp file. A name with no value counts as not given.
class MdpFile {
 public:
  static constexpr std::size_t max_settings = 100'000;

  explicit MdpFile(const std::string& path) : reader_(path) {
    while (const auto line = reader_.next()) {
      const SourceLine where = reader_.where();
      const std::string_view text = trim(line->substr(0, line->find(';')));
      if (text.empty()) continue;
      const std::size_t equals = text.find('=');
      if (equals == std::string_view::npos || equals == 0)
        where.fail("expected 'name = value', but found ", quote(text));
      const std::string_view name = trim(text.substr(0, equals));
      const std::string_view value = trim(text.substr(equals + 1));
      if (value.empty()) continue;
      const auto [entry, is_new] =
          settings_.try_emplace(keyword_of(name), Setting{std::string(value), where});
      if (!is_new) where.fail(quote(name), " is already set in line ", entry->second.where.number);
      if (settings_.size() > max_settings)
        where.fail("there are more than ", max_settings, " settings");
    }
  }

  double number(const char* name, double otherwise) const {
    const Setting* setting = find(name);
    return setting != nullptr ? setting->where.real(setting->value, name) : otherwise;
  }

  /// The index of the value among the choices, or 0.
  int choice(const char* name, std::initializer_list<const char*> choices) const {
    const Setting* setting = find(name);
    if (setting == nullptr) return 0;
    std::string listed;
    for (const char* const& each : choices) {
      if (keyword_of(each) == keyword_of(setting->value)) return int(&each - choices.begin());
      listed += concatenate(listed.empty() ? "" : ", ", each);
    }
    setting->where.fail(name, " is ", quote(setting->value), ", but must be one of ", listed);
  }

  bool is_on(const char* name) const { return choice(name, {"no", "yes"}) == 1; }

  /// What follows the flag in each word that starts with it. GROMACS ignores the other words.
  std::vector<std::string> flagged(const char* name, std::string_view flag) const {
    std::vector<std::string> values;
    for (const std::string_view word : words_of(name)) {
      if (word.size() > flag.size() && word.substr(0, flag.size()) == flag)
        values.emplace_back(word.substr(flag.size()));
    }
    return values;
  }

  std::optional<double> entry(const char* name, double index) const {
    const Words words = words_of(name);
    if (words.empty()) return std::nullopt;
    const SourceLine& where = find(name)->where;
    if (index >= double(words.size()))
      where.fail(name, " has ", words.size(), " values, too few for the state ", index);
    return where.real(words[std::size_t(index)], name);
  }

  template <class... Parts>
  [[noreturn]] void fail_at(const char* name, const Parts&... parts) const {
    find(name)->where.fail(parts...);
  }

 private:
  struct Setting {
    std::string value;
    SourceLine where;
  };

  const Setting* find(const char* name) const {
    const auto found = settings_.find(keyword_of(name));
    return found != settings_.end() ? &found->second : nullptr;
  }

  Words words_of(const char* name) const {
    Words words;
    if (const Setting* setting = find(name)) split_into_words(setting->value, words);
    return words;
  }

  LineReader reader_;
  std::map<std::string, Setting> settings_;
};

void read_lambdas(const MdpFile& file, TopOptions& options) {
  if (file.choice("free-energy", {"no", "yes", "static", "slow-growth", "expanded"}) == 0) return;
  options.soft_core =
      file.number("sc-alpha", 0) > 0 || file.choice("sc-function", {"beutler", "gapsys"}) == 1;
  const double state = file.number("init-lambda-state", -1);
  options.lambda = file.number("init-lambda", -1);
  if (options.lambda >= 0) return;
  if (state < 0) file.fail_at("free-energy", "free-energy needs init-lambda or init-lambda-state");
  const double common = file.entry("fep-lambdas", state).value_or(0);
  const auto component = [&](const char* name) { return file.entry(name, state).value_or(common); };
  options.lambda = component("bonded-lambdas");
  options.lambdas = {component("restraint-lambdas"), component("coul-lambdas"),
                     component("vdw-lambdas")};
}

DistanceRestraintOptions distance_restraints_of(const MdpFile& file) {
  using D = DistanceRestraintOptions;
  const D::Kind simple = file.number("disre-tau", 0) != 0 ? D::time_averaged : D::simple;
  const D::Kind kinds[] = {D::off, simple, D::ensemble};
  return {kinds[file.choice("disre", {"no", "simple", "ensemble"})],
          file.number("disre-fc", D().force_constant),
          file.choice("disre-weighting", {"conservative", "equal"}) == 0};
}

}  // namespace
}  // namespace Impl

TopOptions read_mdp(const std::string& path) {
  const Impl::CallName call("Sundog::read_mdp");
  const Impl::MdpFile file(path);
  TopOptions options;
  options.defines = file.flagged("define", "-D");
  for (const std::string& folder : file.flagged("include", "-I"))
    options.include_folders.push_back(
        (std::filesystem::path(path).parent_path() / folder).string());
  options.constraints = Constraints(
      file.choice("constraints", {"none", "h-bonds", "all-bonds", "h-angles", "all-angles"}));
  options.morse = file.is_on("morse");
  options.relative_permittivity = file.number("epsilon-r", 1);
  if (options.relative_permittivity < 0)
    file.fail_at("epsilon-r", "epsilon-r must not be negative");
  options.distance_restraints = Impl::distance_restraints_of(file);
  options.orientation_restraints = file.is_on("orire");
  Impl::read_lambdas(file, options);
  options.restraint_scaling =
      RestraintScaling::Kind(file.choice("refcoord-scaling", {"no", "com", "all"}));
  options.periodic_axes = std::array{3, 2, 0}[file.choice("pbc", {"xyz", "xy", "no"})];
  return options;
}

}  // namespace Sundog
