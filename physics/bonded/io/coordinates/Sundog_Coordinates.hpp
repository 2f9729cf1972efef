#pragma once

#include <Sundog_GromacsFiles.hpp>
#include <io/Sundog_GromacsText.hpp>

namespace Sundog::Impl {

Frame read_pdb(const std::string& path);
Frame read_g96(const std::string& path);

/// x, y and z from fields of this width, which may touch. The line may end within the last.
Vector3 read_columns(std::string_view line, std::size_t first, std::size_t width,
                     const SourceLine& where);

/// Throws at the limit of atoms.
void append_atom(const Vector3& position, const SourceLine& where, Frame& frame);

/// A vector of length zero leaves its axis open.
Box box_of(const Matrix3& vectors, const SourceLine& where);

/// From the three or nine numbers of a .gro or .g96 file.
Box read_box(std::string_view line, const SourceLine& where);

}  // namespace Sundog::Impl
