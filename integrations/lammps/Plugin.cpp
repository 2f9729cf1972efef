// What LAMMPS calls when it loads the plugin.

#include <lammps/AngleAdapter.hpp>
#include <lammps/BondAdapter.hpp>
#include <lammps/DihedralAdapter.hpp>
#include <lammps/ImproperAdapter.hpp>

#include <lammps.h>

#include <iterator>
#include <string>
#include <utility>

namespace Sundog::Lammps {
namespace {

/// LAMMPS's lammpsplugin_t, whose header it does not install.
struct Registration {
  const char* version;
  const char* kind;
  const char* name;
  const char* description;
  const char* author;
  void* (*create)(void* lammps);
  void* library;
};
using Register = void (*)(Registration*, void* lammps);

template <std::size_t Index>
void* create(void* instance) {
  auto* lammps = static_cast<LAMMPS_NS::LAMMPS*>(instance);
  const Style& style = styles[Index];
  switch (style.kind) {
    case Kind::bond: return new BondAdapter(lammps, style);
    case Kind::angle: return new AngleAdapter(lammps, style);
    case Kind::dihedral: return new DihedralAdapter(lammps, style);
    case Kind::improper: return new ImproperAdapter(lammps, style);
  }
  return nullptr;
}

template <std::size_t Index>
void offer(void* lammps, void* library, Register add) {
  constexpr const char* kinds[] = {"bond", "angle", "dihedral", "improper"};
  static const std::string name = styles[Index].name + std::string(suffix);
  const char* kind = kinds[int(styles[Index].kind)];
  static const std::string description = kind + (" style " + name);
  Registration registration = {nullptr,  kind,          name.c_str(), description.c_str(),
                               "Sundog", create<Index>, library};
  add(&registration, lammps);
}

template <std::size_t... Index>
void offer_all(void* lammps, void* library, Register add, std::index_sequence<Index...> /*all*/) {
  (offer<Index>(lammps, library, add), ...);
}

}  // namespace
}  // namespace Sundog::Lammps

extern "C" void lammpsplugin_init(void* lammps, void* library, void* add) {
  using namespace Sundog::Lammps;
  offer_all(lammps, library, reinterpret_cast<Register>(add),
            std::make_index_sequence<std::size(styles)>());
}
