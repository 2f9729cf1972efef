#pragma once

namespace Sundog {

/// What collocate forms of two functions a and b, with CP2K's names and numbers. i and j are the
/// axes in the name, and d_i is the derivative by the point r.
enum class GridFunc : int {
  ab = 100,    ///< a b, the density
  dadb = 200,  ///< 1/2 grad a . grad b, the kinetic energy density tau

  adb_minus_dab_x = 301,  ///< a d_i b - b d_i a
  adb_minus_dab_y,
  adb_minus_dab_z,

  ardb_minus_darb_xx = 411,  ///< the same, times (r - B)_j
  ardb_minus_darb_xy,
  ardb_minus_darb_xz,
  ardb_minus_darb_yx = 421,
  ardb_minus_darb_yy,
  ardb_minus_darb_yz,
  ardb_minus_darb_zx = 431,
  ardb_minus_darb_zy,
  ardb_minus_darb_zz,

  dab_plus_adb_x = 501,  ///< d_i (a b)
  dab_plus_adb_y,
  dab_plus_adb_z,

  dx = 601,  ///< (d_i a) (d_i b)
  dy,
  dz,

  dxdy = 701,  ///< (d_i d_j a) (d_i d_j b)
  dydz,
  dzdx,
  dxdx = 801,
  dydy,
  dzdz,

  dab_x = 901,  ///< -b d_i a
  dab_y,
  dab_z,
  adb_x,  ///< -a d_i b
  adb_y,
  adb_z,

  core_x = 1001,  ///< 2 (r - A)_i a b, times the exponent of a
  core_y,
  core_z,
};

}  // namespace Sundog
