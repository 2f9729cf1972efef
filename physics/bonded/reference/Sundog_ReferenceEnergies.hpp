#pragma once

// The energies of the plain reference. They take complex numbers, so that an imaginary step in any
// argument gives the slope, and no derivative is written down twice.

#include <impl/base/Sundog_Inline.hpp>
#include <impl/model/Sundog_InteractionKind.hpp>
#include <impl/model/Sundog_Interactions.hpp>
#include <impl/model/Sundog_MapCells.hpp>
#include <impl/model/Sundog_TableCells.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <string_view>
#include <vector>

namespace Sundog::Impl {

using Number = std::complex<double>;
using Numbers = std::array<Number, max_parameters>;

struct ReferenceEnergies {
  double coulomb_constant;
  std::vector<std::vector<MapCell>> maps;
  std::vector<TabulatedFunction> functions;  // with slopes

  /// GROMACS mixes the square of a GROMOS bond's length, and the cosine of a cosine angle.
  static Numbers mixed(const Interaction& term, const Lambdas& lambdas, Number step = 0) {
    Numbers p;
    const double* b = term.parameters_b != nullptr ? term.parameters_b : term.parameters;
    for (int i = 0, count = parameters_per_interaction(term.potential); i < count; ++i) {
      const auto convert = [&](double value) {
        if (i == 0 && term.potential == Potential::gromos_bond) return value * value;
        return i == 0 && term.potential == Potential::cosine_angle ? std::cos(value) : value;
      };
      const Number lambda = lambdas[lambda_component_of(term.potential, i)] + step;
      p[i] = convert(term.parameters[i]) + lambda * (convert(b[i]) - convert(term.parameters[i]));
    }
    return p;
  }

  Number coulomb(const Numbers& q, const Numbers& p) const {
    return coulomb_constant * p[2] / q[0];
  }

  /// `q` are the distances and angles of the interaction, and `p` its mixed parameters.
  Number operator()(Potential potential, const Numbers& q, const Numbers& p) const {
    using P = Potential;
    const Number d = q[0] - p[0];
    switch (potential) {
      case P::harmonic_bond:
      case P::harmonic_link:
      case P::harmonic_angle: return harmonic(d, p[1]);
      case P::gromos_bond: return harmonic(q[0] * q[0] - p[0], p[1] / 2.0);
      case P::morse_bond: return p[1] * power(1.0 - exp(-p[2] * d), 2);
      case P::cubic_bond: return p[1] * d * d * (1.0 + p[2] * d);
      case P::fene_bond: return -harmonic(p[0], p[1]) * log(1.0 - power(q[0] / p[0], 2));
      case P::pair_14: return p[1] / power(q[0], 12) - p[0] / power(q[0], 6) + coulomb(q, p);
      case P::urey_bradley:
        return harmonic(d, p[1]) + (q[1].real() > 0 ? harmonic(q[1] - p[2], p[3]) : 0);
      case P::cosine_angle: return harmonic(cos(q[0]) - p[0], p[1]);
      case P::restricted_angle:
      case P::restricted_dihedral: return harmonic(cos(q[0]) - cos(p[0]), p[1]) / sine2(q[0]);
      case P::quartic_angle: return polynomial(&p[1], 5, d);
      case P::linear_angle:
        return harmonic(p[0] * q[1] + (1.0 - p[0]) * q[2] * cos(q[0]), p[1]) +
               harmonic((1.0 - p[0]) * q[2] * sin(q[0]), p[1]);
      case P::proper_dihedral:
      case P::periodic_improper: return p[1] * (1.0 + cos(p[2] * q[0] - p[0]));
      case P::harmonic_improper: return harmonic(wrapped(d), p[1]);
      case P::ryckaert_bellemans: return polynomial(p.data(), 6, cos(q[0] - pi));
      case P::fourier_dihedral:
        return 0.5 * (p[0] * (1.0 + cos(q[0])) + p[1] * (1.0 - cos(2.0 * q[0])) +
                      p[2] * (1.0 + cos(3.0 * q[0])) + p[3] * (1.0 - cos(4.0 * q[0])));
      case P::bending_torsion:
        return p[0] * power(sin(q[1]) * sin(q[2]), 3) * polynomial(&p[1], 5, cos(q[0]));
      case P::cmap: return interpolate(maps[int(p[0].real())], q[0], q[1]);
      case P::position_restraint:
        return harmonic(q[0], p[0]) + harmonic(q[1], p[1]) + harmonic(q[2], p[2]);
      case P::kremer_grest_bond: return (*this)(P::fene_bond, q, p) + repulsion(q[0], p[2], p[3]);
      case P::class2_bond: return d * d * polynomial(&p[1], 3, d);
      case P::kratky_porod_angle: return p[0] * (1.0 + cos(q[0]));
      case P::class2_angle:
        return d * d * polynomial(&p[1], 3, d) + p[4] * (q[1] - p[5]) * (q[2] - p[6]) +
               p[7] * (q[1] - p[9]) * d + p[8] * (q[2] - p[10]) * d;
      case P::unsigned_improper: return harmonic(size_of(q[0]) - p[0], p[1]);
      case P::tabulated_bond:
      case P::tabulated_link:
      case P::tabulated_angle:
      case P::tabulated_dihedral: return p[1] * interpolate(functions[int(p[0].real())], q[0]);
      case P::cross_bond_bond: return p[2] * d * (q[1] - p[1]);
      case P::cross_bond_angle: return p[3] * (q[2] - p[2]) * (d + q[1] - p[1]);
      case P::polarization: return harmonic(q[0], p[0]);
      case P::anharmonic_polarization:
        return harmonic(q[0], p[0]) + p[2] * power(positive(q[0] - p[1]), 4);
      case P::thole_polarization:
        return p[0] * (screened(q[0], p[1]) + screened(q[1], p[1]) - screened(q[2], p[1]) -
                       screened(q[3], p[1]));
      case P::water_polarization:
        return harmonic(q[0], p[0]) + harmonic(q[1], p[1]) + harmonic(q[2], p[2]);
      case P::restraint_bond: return flat_well(q[0], p);
      case P::distance_restraint: return flat_well(q[0], p) / p[RestraintPairs::count];
      case P::angle_restraint:
      case P::angle_restraint_z: return p[1] * (1.0 - cos(p[2] * d));
      case P::dihedral_restraint:
        return harmonic(positive(wrapped(d) - p[1]) + positive(-wrapped(d) - p[1]), p[2]);
      case P::flat_bottomed_restraint: return flat_bottom(q, int(p[0].real()), p[1].real(), p[2]);
    }
    return 0;
  }

 private:
  static Number harmonic(Number deviation, Number k) { return 0.5 * k * deviation * deviation; }
  static Number power(Number x, int n) { return n == 1 ? x : x * power(x, n - 1); }

  static Number positive(Number x) { return x.real() > 0 ? x : 0; }
  static Number wrapped(Number angle) {
    return angle - 2 * pi * std::floor((angle.real() + pi) / (2 * pi));
  }

  static Number screened(Number r, Number a) {
    return r.real() == 0 ? 0 : (1.0 - (1.0 + 0.5 * a * r) * exp(-a * r)) / r;
  }

  /// `p` is low, up1, up2 and k.
  static Number flat_well(Number r, const Numbers& p) {
    if (r.real() < p[0].real()) return harmonic(r - p[0], p[3]);
    if (r.real() <= std::max(p[1].real(), p[2].real())) return harmonic(positive(r - p[1]), p[3]);
    return 0.5 * p[3] * (p[2] - p[1]) * (2.0 * r - p[2] - p[1]);
  }

  static Number flat_bottom(const Numbers& d, int geometry, double radius, Number k) {
    const std::string_view axes =
        std::array{"xyz", "xy", "x", "y", "z", "yz", "xz", "xy"}[geometry - 1];
    Number square = 0;
    for (const char axis : axes) square += d[axis - 'x'] * d[axis - 'x'];
    if (square.real() <= 0) return 0;
    return harmonic(positive(radius < 0 ? -radius - sqrt(square) : sqrt(square) - radius), k);
  }

  /// Hermite's cubic, and beyond the last point a straight line.
  static Number interpolate(const TabulatedFunction& function, Number coordinate) {
    const auto& [x, values, slopes] = function;
    const Number place = (coordinate - x[0]) / spacing_of(function);
    if (std::isnan(place.real())) return place;
    const std::size_t last = x.size() - 1;
    const auto i = std::size_t(std::clamp(place.real(), 0.0, double(last)));
    const Number t = place - double(i);
    if (i == last) return values[i] + t * (x[i] - x[i - 1]) * slopes[i];
    const Number u = 1.0 - t;
    const double width = x[i + 1] - x[i];
    return u * u * ((1.0 + 2.0 * t) * values[i] + t * width * slopes[i]) +
           t * t * ((1.0 + 2.0 * u) * values[i + 1] - u * width * slopes[i + 1]);
  }

  static Number polynomial(const Number* coefficients, int count, Number x) {
    return count == 0 ? 0 : coefficients[0] + x * polynomial(coefficients + 1, count - 1, x);
  }

  static Number repulsion(Number r, Number epsilon, Number sigma) {
    if (r.real() == 0 || r.real() >= std::pow(2, 1.0 / 6) * std::abs(sigma)) return 0;
    return 4.0 * epsilon * (power(sigma / r, 12) - power(sigma / r, 6)) + epsilon;
  }

  /// It has no slope at its two kinks.
  static Number size_of(Number phi) {
    const double size = std::abs(phi.real());
    return size == 0 || size == pi ? size : std::copysign(1.0, phi.real()) * phi;
  }

  static Number sine2(Number angle) {
    const Number square = power(sin(angle), 2);
    return square.real() < least_restricted_sine2 ? least_restricted_sine2 : square;
  }

  static Number interpolate(const std::vector<MapCell>& cells, Number phi, Number psi) {
    const int n = int(std::lround(std::sqrt(double(cells.size()))));
    const Number t = (phi + pi) * (n / (2 * pi));
    const Number u = (psi + pi) * (n / (2 * pi));
    if (std::isnan(t.real() + u.real())) return t + u;
    const MapCell& cell = cells[int(t.real()) % n * n + int(u.real()) % n];
    Number by_power_of_t[4];
    for (int p = 0; p < 4; ++p) {
      const Number of_u[] = {cell[4 * p], cell[4 * p + 1], cell[4 * p + 2], cell[4 * p + 3]};
      by_power_of_t[p] = polynomial(of_u, 4, u - std::floor(u.real()));
    }
    return polynomial(by_power_of_t, 4, t - std::floor(t.real()));
  }
};

}  // namespace Sundog::Impl
