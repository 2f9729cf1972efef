// The files that go with a topology: coordinates, tables and settings.

#include <Sundog_GromacsFiles.hpp>
#include <support/Helpers.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

const std::string gro_atom = "    1SOL     OW    1   0.126   1.624   1.679\n";
const std::string gro = "title\n1\n" + gro_atom + "3 4 5\n";
const std::string pdb =
    "TITLE     two models\n"
    "CRYST1   30.000   40.000   50.000  90.00  90.00  60.00 P 1           1\n"
    "MODEL        1\n"
    "ATOM  99999  OW  SOL     1    -101.260-116.240  16.790  1.00  0.00           O\n"
    "TER\n"
    "HETATM100000 NA   NA     2       1.000   2.000   3.000\n"
    "ENDMDL\n"
    "ATOM      1  OW  SOL     1       9.000   9.000   9.000\n";
const std::string g96 =
    "TITLE\nBOX\nEND\n"
    "POSITION\n# a comment\n    1 SOL   OW         1    0.123456789   -1.000000000    "
    "2.000000000\nEND\n"
    "VELOCITYRED\n    9.000000000    9.000000000    9.000000000\nEND\n"
    "BOX\n    3.000000000    4.000000000    5.000000000\nEND\n"
    "POSITIONRED\n    9.000000000    9.000000000    9.000000000\nEND\n";
const std::string xvg = "# a comment\n@ title \"f\"\n0 1 -2\n90 3 1e-400\n\n180 2 4\n";
const std::string mdp =
    "; a comment\n"
    "define = -DPOSRES -DK=5 ; another\n"
    "include = -Ilibrary\n"
    "Constraints = HBonds\n"
    "title =\n"
    "free_energy = yes\n"
    "init-lambda-state = 1\n"
    "fep-lambdas = 0 0.25\n"
    "coul-lambdas = 0 0.5\n"
    "pbc = xy\n";

class GromacsInputs : public testing::Test {
 protected:
  Frame frame(const std::string& name, const std::string& text) const {
    return read_coordinates(folder.write(name, text));
  }
  TabulatedFunction table(const std::string& text) const {
    return read_xvg(folder.write("a.xvg", text), Potential::tabulated_angle);
  }
  TopOptions settings(const std::string& text) const {
    return read_mdp(folder.write("a.mdp", text));
  }

  std::string error_in(const std::string& name, const std::string& text) const {
    return error_of([&] {
      name == "a.xvg"   ? void(table(text))
      : name == "a.mdp" ? void(settings(text))
                        : void(frame(name, text));
    });
  }

  /// The text, and the same as other systems save it.
  static std::vector<std::string> as_saved(const std::string& text) {
    return {text, replaced(text, "\n", "\r\n"), "\xEF\xBB\xBF" + text, replaced(text, "\n", "\t\n"),
            text.substr(0, text.size() - 1)};
  }

  ScratchFolder folder;
};

TEST_F(GromacsInputs, AGroFileIsReadByColumn) {
  const Frame got = frame("a.gro",
                          "t\n1\n99999WATER  OW199999-100.125-200.2501000.500  0.1000  0.2000  "
                          "0.3000\n3 4 5 0 0 1 0 2 -2\n");
  EXPECT_THAT(got.positions, ElementsAre(Vector3{-100.125, -200.25, 1000.5}));
  EXPECT_EQ(got.box.vectors, (Matrix3{{{3, 0, 0}, {1, 4, 0}, {2, -2, 5}}}));
  EXPECT_THAT(frame("a.gro", "t\n0\n3 3 0\n").box.periodic, ElementsAre(true, true, false));
  const Frame loose = frame("no ending", "t\n2 atoms\n" + replaced(gro_atom, "\n", " x\n") +
                                             replaced(gro_atom, "679", "6") + "3 4 5 nm\n");
  EXPECT_THAT(loose.positions,
              ElementsAre(Vector3{0.126, 1.624, 1.679}, Vector3{0.126, 1.624, 1.6}));
}

TEST_F(GromacsInputs, APdbFileGivesItsFirstModel) {
  for (const std::string& text : as_saved(pdb)) {
    const Frame got = frame("A.PDB", text);
    ASSERT_EQ(got.positions.size(), 2U);
    EXPECT_THAT(got.positions[0], Pointwise(DoubleNear(1e-14), {-10.126, -11.624, 1.679}));
    EXPECT_THAT(got.box.vectors[1], Pointwise(DoubleNear(1e-14), {2.0, std::sqrt(12.0), 0.0}));
    EXPECT_EQ(got.box.vectors[2], (Vector3{0, 0, 5}));
  }
  EXPECT_THAT(
      frame("a.pdb", replaced(pdb, "30.000   40.000   50.000", "1.000 1.000 1.000")).box.periodic,
      testing::Each(false));
}

TEST_F(GromacsInputs, AG96FileGivesItsFirstFrame) {
  std::vector<std::string> texts = as_saved(g96);
  texts.push_back(replaced(g96, "  ", "\t"));
  for (const std::string& text : texts) {
    const Frame got = frame("a.g96", text);
    EXPECT_THAT(got.positions, ElementsAre(Vector3{0.123456789, -1, 2}));
    EXPECT_EQ(got.box.vectors, Box::rectangular(3, 4, 5).vectors);
  }
}

TEST_F(GromacsInputs, ATableOfAnglesIsInDegrees) {
  for (const std::string& text : as_saved(replaced(xvg, " ", "\t"))) {
    const TabulatedFunction got = table(text);
    EXPECT_THAT(got.coordinates, Pointwise(DoubleNear(1e-14), {0.0, M_PI / 2, M_PI}));
    EXPECT_THAT(got.values, ElementsAre(1, 3, 2));
    EXPECT_THAT(got.slopes, Pointwise(DoubleNear(1e-12), {360 / M_PI, 0.0, -720 / M_PI}));
  }
}

TEST_F(GromacsInputs, SettingsAreReadAsGromppReadsThem) {
  for (const std::string& text : as_saved(replaced(mdp, " ", "\t"))) {
    const TopOptions got = settings(text);
    EXPECT_THAT(got.defines, ElementsAre("POSRES", "K=5"));
    EXPECT_THAT(got.include_folders, ElementsAre(folder.path() + "/library"));
    EXPECT_EQ(got.constraints, Constraints::h_bonds);
    EXPECT_EQ(got.lambda, 0.25);
    EXPECT_EQ(got.lambdas.coulomb, 0.5);
    EXPECT_EQ(got.periodic_axes, 2);
  }
  EXPECT_EQ(settings(replaced(mdp, "yes", "no")).lambda, 0);
}

TEST_F(GromacsInputs, BadOnesNameTheLineAndTheCause) {
  const std::vector<std::array<std::string, 3>> cases = {
      {"a.gro", "t\n400000000\n" + gro_atom, ":3: the file ends before"},
      {"a.gro", "t\n2\n" + gro_atom + "2 2 2\n", ":4: an atom's line needs x, y and z"},
      {"a.gro", "t\n1\n" + gro_atom + gro_atom, ":4: expected the box"},
      {"a.gro", "t\n1\n " + gro_atom + "2 2 2\n", ":3: the columns 21 to 28 must hold one"},
      {"a.gro", replaced(gro, "1.679", "  nan"),
       ":3: the columns 37 to 44 must hold one finite coordinate, but hold 'nan'"},
      {"a.gro", replaced(gro, "3 4 5", "2 -2 2"), ":4: box vector b"},
      {"a.gro", pdb, ":2: the number of atoms"},
      {"a.pdb", gro, ":4: there is no ATOM"},
      {"a.pdb", replaced(pdb, "90.00  90.00", "20.00 150.00"), ":2: no cell has the angles"},
      {"a.pdb", replaced(pdb, "100000", "100000 "), ":6: the columns 39 to 46"},
      {"a.g96", g96.substr(0, g96.find("END\nVEL")), ":6: the file ends before the END"},
      {"a.g96", replaced(g96, "-1.0", "x"), ":6: expected an atom's x, y and z"},
      {"a.tpr", "", ": a .tpr file is not supported. 'gmx editconf"},
      {"a.xvg", replaced(xvg, "180", "170"), ":6: the coordinates must rise evenly"},
      {"a.xvg", replaced(xvg, "180 2 4", ""), ":6: the table runs from 0 to 90"},
      {"a.xvg", replaced(xvg, " 2 4", " 2"), ":6: expected a coordinate, a value"},
      {"a.mdp", mdp + "constraints = none", ":11: 'constraints' is already set in line 4"},
      {"a.mdp", replaced(mdp, "HBonds", "some"),
       ":4: constraints is 'some', but must be one of none"},
      {"a.mdp", replaced(mdp, "state = 1", "state = 2"), ":8: fep-lambdas has 2 values"},
      {"a.mdp", gro, ":1: expected 'name = value'"}};
  for (const auto& [name, text, cause] : cases)
    EXPECT_THAT(error_in(name, text), HasSubstr(name + cause));
}

TEST_F(GromacsInputs, DamagedOnesAreReadOrRefusedByName) {
  Random random(1);
  const std::vector<std::array<std::string, 2>> files = {
      {"a.gro", gro}, {"a.pdb", pdb}, {"a.g96", g96}, {"a.xvg", xvg}, {"a.mdp", mdp}};
  for (int round = 0; round < fuzz_rounds(2500); ++round) {
    const auto& [name, text] = files[round % files.size()];
    EXPECT_THAT(error_in(name, damaged(text, random)),
                testing::AnyOf("(nothing was thrown)", HasSubstr(name)));
  }
}

}  // namespace
}  // namespace Sundog::Test
