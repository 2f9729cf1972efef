#pragma once

#include <array>

namespace Sundog {

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>;

/// A triclinic simulation box. Its vectors are the rows of a lower-triangular matrix, as in
/// GROMACS and LAMMPS: (ax, 0, 0), (bx, by, 0), (cx, cy, cz). The tilts may have any size.
/// A default box is periodic along no axis.
struct Box {
  Matrix3 vectors = {};
  std::array<bool, 3> periodic = {};
  Vector3 origin = {};

  static Box rectangular(double x, double y, double z);
  static Box triclinic(const Matrix3& rows);

  /// Throws unless every periodic vector is finite, lower-triangular and has a positive diagonal.
  void validate() const;

  /// The shortest image of a displacement, if that is shorter than half of min(ax, by, cz).
  Vector3 nearest_image(Vector3 displacement) const;
};

}  // namespace Sundog
