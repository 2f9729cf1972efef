#include <io/coordinates/Sundog_Coordinates.hpp>

namespace Sundog {
namespace Impl {

Vector3 read_columns(std::string_view line, std::size_t first, std::size_t width,
                     const SourceLine& where) {
  if (line.size() <= first + 2 * width) {
    where.fail("an atom's line needs x, y and z in the columns ", first + 1, " to ",
               first + 3 * width, ", but this has ", line.size(),
               "; the file is cut off, or has fewer atoms than it says");
  }
  Vector3 position;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::string_view field = line.substr(first + axis * width, width);
    const std::vector<double> numbers = leading_numbers(field);
    if (numbers.size() != 1) {
      where.fail("the columns ", first + axis * width + 1, " to ", first + (axis + 1) * width,
                 " must hold one finite coordinate, but hold ", quote(trim(field)));
    }
    position[axis] = numbers[0];
  }
  return position;
}

void append_atom(const Vector3& position, const SourceLine& where, Frame& frame) {
  if (frame.positions.size() == BondedTopology::max_atoms)
    where.fail("there are more than ", BondedTopology::max_atoms, " atoms");
  frame.positions.push_back(position);
}

Box box_of(const Matrix3& vectors, const SourceLine& where) {
  Box box = {vectors};
  for (int axis = 0; axis < 3; ++axis) box.periodic[axis] = vectors[axis] != Vector3{};
  try {
    box.validate();
  } catch (const Error& error) {
    where.fail(error.cause());
  }
  return box;
}

Box read_box(std::string_view line, const SourceLine& where) {
  std::vector<double> v = leading_numbers(line);
  // Some programs add three angles, which GROMACS ignores.
  if (v.size() == 6) v.resize(3);
  if (v.size() != 3 && v.size() < 9)
    where.fail("expected the box, as 3 or 9 numbers, but found ", quote(line));
  v.resize(9);
  return box_of({{{v[0], v[3], v[4]}, {v[5], v[1], v[6]}, {v[7], v[8], v[2]}}}, where);
}

}  // namespace Impl

Frame read_coordinates(const std::string& path) {
  const Impl::CallName call("Sundog::read_coordinates");
  const std::string extension = Impl::extension_of(path);
  if (extension == ".pdb" || extension == ".ent" || extension == ".brk")
    return Impl::read_pdb(path);
  return extension == ".g96" ? Impl::read_g96(path) : read_gro(path);
}

}  // namespace Sundog
