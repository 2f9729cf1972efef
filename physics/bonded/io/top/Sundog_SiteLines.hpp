#pragma once

#include <io/grompp/Sundog_RawMolecule.hpp>

namespace Sundog::Impl {

/// An atom's number in a line, counted from 0.
int read_atom_number(std::string_view word, const MoleculeType& molecule, const SourceLine& where);

/// A line of [ virtual_sites1 ] to [ virtual_sites4 ].
void read_site(int atom_count, const Words& words, const SourceLine& where, RawMolecule& molecule);

/// A line of [ virtual_sitesn ].
void read_weighted_site(const Words& words, const SourceLine& where, RawMolecule& molecule);

}  // namespace Sundog::Impl
