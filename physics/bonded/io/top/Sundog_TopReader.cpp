#include <Sundog_GromacsFiles.hpp>
#include <impl/model/Sundog_SiteLevels.hpp>
#include <io/Sundog_GromacsText.hpp>
#include <io/top/Sundog_ForceField.hpp>
#include <io/top/Sundog_MoleculeReader.hpp>
#include <io/top/Sundog_SiteLines.hpp>
#include <io/top/Sundog_TopPreprocessor.hpp>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <map>
#include <utility>

namespace Sundog {
namespace Impl {
namespace {

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), key) != names.end();
}

bool adds_no_bonded_force(std::string_view key) {
  return is_one_of(key, {"exclusions", "system", "implicitgenbornparams", "implicitsurfaceparams"});
}

/// The character after "virtualsites" or its old name "dummies", or zero.
char site_suffix_of(std::string_view key) {
  const bool is_site =
      !key.empty() && is_one_of(key.substr(0, key.size() - 1), {"virtualsites", "dummies"});
  return is_site ? key.back() : '\0';
}

class TopReader {
 public:
  TopReader(const std::string& path, const TopOptions& options)
      : options_(options),
        folder_(std::filesystem::path(path).parent_path()),
        text_(path, options),
        tables_(folder_.string(), options.table_files) {}

  BondedTopology read() {
    while (const auto line = text_.next()) {
      where_ = text_.where();
      if (line->front() == '[') {
        open_section(*line);
      } else if (read_line_) {
        split_into_words(*line, words_);
        read_line_();
      }
    }
    if (!lists_molecules_) {
      text_.where().fail("the file ends with no line of [ molecules ]; ",
                         read_line_ ? "it is cut off, or is an include file"
                                    : "it has no sections, so it is not a GROMACS topology");
    }
    std::string unsupported;
    for (const Defined* type : used_) unsupported += type->reader.unsupported();
    unsupported += between_molecules_.unsupported();
    SUNDOG_IMPL_REQUIRE(unsupported.empty(), trim(unsupported));
    for (Defined* type : used_) finish(*type);
    topology_.intermolecular = std::move(between_molecules_.molecule());
    tables_.read_for(topology_.intermolecular, topology_.tabulated_functions);
    if (topology_.intermolecular.lists.empty()) topology_.intermolecular.atom_count = 0;
    const double permittivity = options_.relative_permittivity;
    topology_.coulomb_constant = permittivity != 0 ? gromacs_coulomb_constant / permittivity : 0;
    if (topology_.interaction_count(Term::cmap) > 0)
      topology_.correction_maps = force_field_.maps().maps();
    return std::move(topology_);
  }

 private:
  struct Defined {
    MoleculeReader reader;
    SourceLine where;
    int index_in_topology = -1;
  };

  void finish(Defined& type) {
    RawMolecule& molecule = type.reader.molecule();
    if (options_.morse) {
      if (!energies_) energies_ = dissociation_energies((folder_ / "edissoc.dat").string());
      turn_into_morse_bonds(*energies_, molecule);
    }
    derive_site_parameters(molecule);
    try {
      levels_of_sites(molecule);
    } catch (const Error& error) {
      type.where.fail(error.cause(), " (counting atoms from 0)");
    }
    remove_constant_terms(molecule);
    tables_.read_for(molecule, topology_.tabulated_functions);
    topology_.molecule_types.push_back(std::move(molecule));
  }

  void open_section(std::string_view line) {
    const std::string_view name = trim(line.substr(1, line.find(']') - 1));
    read_line_ = reader_for(keyword_of(name), name);
  }

  std::function<void()> reader_for(const std::string& key, std::string_view name) {
    if (adds_no_bonded_force(key)) return [] {};
    if (key == "defaults") return [&] { force_field_.read_defaults(words_, where_); };
    if (key == "atomtypes") return [&] { force_field_.read_atom_type(words_, where_); };
    if (key == "pairtypes") return [&] { force_field_.read_pair_type(words_, where_); };
    if (key == "nonbondparams") return [&] { force_field_.read_nonbonded_pair(words_, where_); };
    if (key == "cmaptypes") return [&] { force_field_.read_map(words_, where_); };
    for (const auto& [stem, section] :
         {std::pair("bond", BondedSection::bonds), std::pair("angle", BondedSection::angles),
          std::pair("dihedral", BondedSection::dihedrals),
          std::pair("constraint", BondedSection::constraints)}) {
      if (key == concatenate(stem, "types"))
        return [&, kind = section] { force_field_.read_bonded_type(kind, words_, where_); };
    }
    if (key == "molecules") {
      molecule_ = nullptr;
      return [&] { read_molecules(); };
    }
    if (key == "moleculetype") {
      molecule_ = nullptr;
      return [&] { start_molecule(); };
    }
    if (key == "intermolecularinteractions") {
      if (!lists_molecules_)
        where_.fail("[ intermolecular_interactions ] must follow [ molecules ]");
      molecule_ = &between_molecules_;
      return [&] { where_.fail("expected a section, such as [ bonds ]"); };
    }
    return reader_within_molecule(key, name);
  }

  std::function<void()> reader_within_molecule(const std::string& key, std::string_view name) {
    const char site_suffix = site_suffix_of(key);
    const bool needs_own_atoms = key == "atoms" || site_suffix != '\0';
    if (needs_own_atoms && (molecule_ == &between_molecules_ || is_listed_)) molecule_ = nullptr;
    if (key == "atoms") return [&] { molecule().read_atom(words_, where_); };
    if (key == "cmap") return [&] { molecule().read_cmap(words_, where_); };
    if (key == "pairs") return [&] { molecule().read_pair(words_, where_); };
    if (key == "settles") return [&] { molecule().read_settle(words_, where_); };
    if (const auto section = find_section(key)) return [&, section] { read_bonded(*section); };
    if (site_suffix == 'n')
      return [&] { read_weighted_site(words_, where_, molecule().molecule()); };
    if (site_suffix >= '1' && site_suffix <= '4')
      return [&, atoms = site_suffix - '0'] {
        read_site(atoms, words_, where_, molecule().molecule());
      };
    if (key == "orientationrestraints" && !options_.orientation_restraints) return [] {};
    const std::string what = concatenate("the section ", quote(name));
    if (molecule_ == nullptr) where_.fail(what, " is not supported");
    return [&, what] { molecule().note_unsupported(what, where_); };
  }

  void read_bonded(BondedSection section) {
    const bool follows_leap =
        section == BondedSection::dihedrals && text_.is_defined("_FF_AMBER_LEAP_ATOM_REORDERING");
    molecule().read_bonded(section, words_, where_, follows_leap ? &leap_order_ : nullptr);
  }

  MoleculeReader& molecule() {
    if (molecule_ == nullptr) where_.fail("this section needs a [ moleculetype ] before it");
    return *molecule_;
  }

  void start_molecule() {
    if (molecule_ != nullptr) where_.fail("[ moleculetype ] has one line: name nrexcl");
    const std::string name(words_[0]);
    const auto [entry, is_new] =
        defined_.try_emplace(name, Defined{{name, force_field_, options_, tables_}, where_});
    if (!is_new) where_.fail("the molecule type ", quote(name), " is defined twice");
    by_lower_case_.emplace(to_lower(name), &entry->second);
    molecule_ = &entry->second.reader;
    is_listed_ = false;
  }

  Defined& find_molecule(std::string_view name) {
    if (const auto exact = defined_.find(name); exact != defined_.end()) return exact->second;
    const std::string lower = to_lower(name);
    if (by_lower_case_.count(lower) != 1) where_.fail("there is no molecule type ", quote(name));
    return *by_lower_case_.find(lower)->second;
  }

  void read_molecules() {
    if (words_.size() < 2) where_.fail("a line of [ molecules ] is a name and a count");
    Defined& type = find_molecule(words_[0]);
    const std::int64_t count = where_.integer(integer_part(words_[1]), "the number of molecules", 0,
                                              BondedTopology::max_atoms);
    lists_molecules_ = is_listed_ = true;
    molecule_ = &type.reader;  // grompp gives it any sections that follow
    if (count == 0) return;
    if (type.index_in_topology < 0) {
      type.index_in_topology = int(used_.size());
      used_.push_back(&type);
      turn_into_constraints(options_.constraints, type.reader.molecule());
    }
    topology_.molecules.push_back({type.index_in_topology, count});
    const std::int64_t atoms = between_molecules_.atom_count() + count * type.reader.atom_count();
    if (atoms > BondedTopology::max_atoms)
      where_.fail("this makes ", atoms, " atoms; the limit is ", BondedTopology::max_atoms);
    between_molecules_.append_copies(type.reader, count);
  }

  const TopOptions& options_;
  std::filesystem::path folder_;
  TopPreprocessor text_;
  TableFiles tables_;
  std::optional<std::vector<DissociationEnergy>> energies_;
  SourceLine where_;
  Words words_;
  std::function<void()> read_line_;  // empty before the first section, where any text may stand

  ForceField force_field_;
  std::map<std::string, Defined, std::less<>> defined_;
  std::multimap<std::string, Defined*> by_lower_case_;
  LeapOrder leap_order_;
  MoleculeReader between_molecules_{"intermolecular", force_field_, options_, tables_};
  MoleculeReader* molecule_ = nullptr;
  BondedTopology topology_;
  std::vector<Defined*> used_;
  bool is_listed_ = false;  // whether a line of [ molecules ] has chosen molecule_
  bool lists_molecules_ = false;
};

}  // namespace
}  // namespace Impl

BondedTopology read_top(const std::string& path, const TopOptions& options) {
  const Impl::CallName call("Sundog::read_top");
  Impl::refuse_run_input(path);
  SUNDOG_IMPL_REQUIRE(options.relative_permittivity >= 0, "the relative permittivity is ",
                      options.relative_permittivity);
  return Impl::TopReader(path, options).read();
}

}  // namespace Sundog
