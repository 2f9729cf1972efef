#include <Sundog_GromacsFiles.hpp>
#include <impl/base/Sundog_Require.hpp>
#include <physics/bonded/RandomSystems.hpp>
#include <support/Helpers.hpp>

#include <cstdlib>
#include <string>
#include <vector>

namespace Sundog::Test {
namespace {

using testing::ElementsAre;

class GromacsFiles : public testing::Test {
 protected:
  BondedTopology top(const std::string& text, const TopOptions& options = {}) const {
    return read_top(folder.write("a.top", text), options);
  }
  GroFrame gro(const std::string& text) const { return read_gro(folder.write("a.gro", text)); }

  /// A chain of atoms of the types A, B, C and D, with these tables before it and terms within it.
  static std::string chain(const std::string& tables, const std::string& terms) {
    std::string text = "[ defaults ]\n1 1 no 1 1\n[ atomtypes ]\n";
    for (const char* name : {"A", "B", "C", "D"}) text += std::string(name) + " 12 0.5 A 1 1\n";
    return text + tables + "\n[ moleculetype ]\nChain 3\n[ atoms ]\n" +
           "1 A 1 R a 1\n2 B 1 R b 1\n3 C 1 R c 1\n4 D 1 R d 1\n" + terms +
           "\n[ molecules ]\nChain 1\n";
  }

  /// The force constants that the dihedral 1-2-3-4 gets from these types.
  std::vector<double> constants_from(const std::string& types,
                                     const std::string& function = "9") const {
    const InteractionList list =
        top(chain("[ dihedraltypes ]\n" + types, "[ dihedrals ]\n1 2 3 4 " + function))
            .molecule_types[0]
            .lists.at(0);
    std::vector<double> constants;
    for (std::size_t i = 0; i < list.size(); ++i) {
      constants.push_back(list.parameters[i * parameters_per_interaction(list.potential) + 1]);
    }
    return constants;
  }

  std::string top_error(const std::string& text) const {
    return error_of([&] { top(text); });
  }
  std::string term_error(const std::string& terms) const { return top_error(chain("", terms)); }

  ScratchFolder folder;
  std::string sampler_top = contents_of(source_path("tests/physics/bonded/sampler/topol.top"));
  std::string sampler_gro = contents_of(source_path("tests/physics/bonded/sampler/conf.gro"));
};

TEST_F(GromacsFiles, GiveTheSameResultsHoweverTheyWereSaved) {
  const auto results_of = [&](const std::string& top_text, const std::string& gro_text) {
    const GroFrame frame = gro(gro_text);
    return reference_bonded_forces(top(top_text), frame.positions, frame.box);
  };
  const BondedReference clean = results_of(sampler_top, sampler_gro);
  const std::string mark = "\xEF\xBB\xBF";
  for (const std::string& text :
       {replaced(sampler_top, "\n", "\r\n"), mark + sampler_top, replaced(sampler_top, " ", "\t"),
        replaced(sampler_top, "\n", "  \n\n"), sampler_top.substr(0, sampler_top.size() - 1),
        "* a banner\n; \xc5ngstr\xf6m\n" + sampler_top,
        replaced(sampler_top, "[ bonds ]", "[BONDS] ; why"),
        replaced(sampler_top, "0.139 2.2e5", "0.139\\\n2.2e5"),
        replaced(sampler_top, "Sampler 6", "SAMPLER 2\nsampler 4")}) {
    EXPECT_TRUE(agree(results_of(text, sampler_gro), clean, 0));
  }
  for (const std::string& text :
       {replaced(sampler_gro, "\n", "\r\n"), mark + sampler_gro, sampler_gro + sampler_gro,
        sampler_gro.substr(sampler_gro.find('\n')), replaced(sampler_gro, "\n", " \n"),
        sampler_gro.substr(0, sampler_gro.size() - 1)}) {
    EXPECT_TRUE(agree(results_of(sampler_top, text), clean, 0));
  }
}

TEST_F(GromacsFiles, DihedralTypesFollowGromacsRules) {
  EXPECT_THAT(constants_from("X B C X 9 0 1 1\nD C B X 9 0 2 1\nX C B A 9 0 3 1"), ElementsAre(2));
  EXPECT_THAT(constants_from("X B C X 9 0 1 1\nA B C D 9 0 2 1\nA B C D 9 0 3 2", "1"),
              ElementsAre(2, 3));
  EXPECT_THAT(constants_from("A B C D 9 0 2 1\nA A A A 9 0 5 1\nA B C D 9 0 2 1"), ElementsAre(2));
  EXPECT_THAT(constants_from("A B C D 9 0 2 1\nA B C D 9 0 3 2\nA B C D 9 0 2 1"),
              ElementsAre(2, 3, 2));
  EXPECT_THAT(constants_from("A B C D 1 0 2 1\nD C B A 1 0 3 2"), ElementsAre(3));
  EXPECT_THAT(constants_from("A B C D 9 0 0 1\nA B C D 9 0 4 2\nX B C X 9 0 1 1"), ElementsAre(4));
  EXPECT_THAT(constants_from("A B C D 9 0 2 1\nA B C D 9 0 3 2\nA B C D 1 0 5 1"),
              ElementsAre(5, 5));
  EXPECT_THAT(constants_from("C B 4 0 6 1\nA D 4 0 7 1", "4"), ElementsAre(6));
  EXPECT_THAT(constants_from("C B 2 0 6\nA D 2 0 7", "2"), ElementsAre(7));
  EXPECT_THAT(
      error_of([&] { constants_from("A B C D 9 0 2 1\nA A A A 9 0 5 1\nA B C D 9 0 3 2"); }),
      HasSubstr("adjacent"));
}

TEST_F(GromacsFiles, IncludesAndConditionsAreObeyed) {
  folder.write("library/soft.itp",
               "#define bond 0.1 stiffness ; the comment is part of it\n#define stiffness 5\n");
  folder.write("choice.itp",
               "#ifndef STIFF\n#include <soft.itp>\n#endif\n"
               "#ifdef ABSENT\n#ifndef ABSENT\n#else\n#include \"nowhere\"\n#endif\n#endif\n");
  const std::string text =
      chain("#include \"choice.itp\"", "[ bonds ]\n1 2 1 bond\n; swallowed \\\n2 3 1 bond");
  const auto parameters_with = [&](const TopOptions& options) {
    return top(text, options).molecule_types[0].lists[0].parameters;
  };
  EXPECT_THAT(parameters_with({{folder.path() + "/library"}, {}}), ElementsAre(0.1, 5));
  EXPECT_THAT(parameters_with({{}, {"STIFF", "bond=0.1 9"}}), ElementsAre(0.1, 9));
  EXPECT_THAT(top_error(text), HasSubstr("choice.itp:2: cannot find 'soft.itp'"));
  EXPECT_THAT(top_error("#include \"a.top\"\n"), HasSubstr("include loop"));
  EXPECT_THAT(top_error("#endif\n"), HasSubstr("no #ifdef"));
  EXPECT_THAT(top_error("#if 1\n"), HasSubstr("'#if' is not supported"));

  std::string doubling;
  for (int n = 0; n < 40; ++n)
    doubling += Impl::concatenate("#define m", n, " m", n + 1, " m", n + 1, '\n');
  EXPECT_THAT(top_error(doubling + "m0\n"), HasSubstr("grows beyond"));
}

TEST_F(GromacsFiles, WhatSundogLacksIsAnErrorOnlyInAMoleculeThatIsUsed) {
  const std::string terms =
      "[ orientation_restraints ]\n1 2 1 1 1 3 6 0 1\n[ distance_restraints ]\n1 2 1 0 1 0 1 2 1";
  TopOptions options;
  options.distance_restraints.kind = DistanceRestraintOptions::time_averaged;
  EXPECT_THAT(
      error_of([&] { top(chain("", terms), options); }),
      AllOf(HasSubstr("a.top:17: molecule 'Chain' needs the section 'orientation_restraints'"),
            HasSubstr("a.top:19: molecule 'Chain' needs time-averaged distance restraints")));
  EXPECT_EQ(
      top(replaced(chain("", terms + "\n[ bonds ]\n1 2 8 5 1"), "Chain 1", "Chain 0"), options)
          .atom_count(),
      0);
  EXPECT_EQ(
      top(chain("", terms), read_mdp(folder.write("a.mdp", "orire = no"))).interaction_count(), 0);
  EXPECT_THAT(term_error("[ virtual_sites9 ]\n4 1"), HasSubstr("'virtual_sites9'"));
  options.soft_core = true;
  EXPECT_THAT(error_of([&] { top(chain("", "[ pairs ]\n1 4 1 1 1 0 0"), options); }),
              HasSubstr("soft core"));
  EXPECT_THAT(error_of([&] { read_top("run.tpr"); }), HasSubstr("gmx grompp -pp"));
}

TEST_F(GromacsFiles, TextThatGromppTakesIsTaken) {
  const auto bond_of = [&](const std::string& tables, const std::string& line) {
    return top(chain("[ bondtypes ]\nA B 1 0.2 7 from a paper\n" + tables, "[ bonds ]\n" + line))
        .molecule_types[0]
        .lists.at(0)
        .parameters;
  };
  folder.write("b.itp", "#define k 3");
  EXPECT_THAT(bond_of("#include \"b.itp", "1 2 1 0.1 k"), ElementsAre(0.1, 3));
  EXPECT_THAT(bond_of("", "1 2 1 0.1 5 C-C 1999"), ElementsAre(0.1, 5));
  EXPECT_THAT(bond_of("", "1 2 1 0.1+5kJ"), ElementsAre(0.1, 5));
  EXPECT_THAT(bond_of("", "1 2 1 gb_21"), ElementsAre(0.2, 7));
  EXPECT_THAT(bond_of("#define Q*-O' 0.3 4\n#define Q 9", "1 2 1 Q*-O'"), ElementsAre(0.3, 4));
  EXPECT_THAT(bond_of("#define Q 9\n#define Q+1 0.3 4", "1 2 1 Q+1"), ElementsAre(9, 1));
  EXPECT_THAT(bond_of("#ifndef NEVER_CLOSED", "1 2"), ElementsAre(0.2, 7));
  EXPECT_EQ(top(replaced(chain("", "[ pairs ]\n1 4"), "1 1 no", "lj ARITHMETIC yes"))
                .molecule_types[0]
                .lists[0]
                .parameters[0],
            4);
  EXPECT_EQ(top(chain("", "") + "[ position_restraints ]\n1 1 5 5 5\n").interaction_count(), 1);
}

TEST_F(GromacsFiles, BadSitesAndRestraintsNameTheLineAndTheCause) {
  EXPECT_THAT(term_error("[ virtual_sites3 ]\n4 1 2 3 2"),
              HasSubstr("a.top:17: the site has no parameters"));
  EXPECT_THAT(term_error("[ virtual_sites2 ]\n4 1 2 1 0.5 0.5"),
              HasSubstr("a.top:17: expected 1 parameters"));
  EXPECT_THAT(term_error("[ virtual_sites2 ]\n4 1 2 3 0.5"), HasSubstr("no function 3"));
  EXPECT_THAT(term_error("[ virtual_sitesn ]\n4 3 1 0.5 2"), HasSubstr("atom 2 has no weight"));
  EXPECT_THAT(term_error("[ dummies1 ]\n4 3 1\n3 4 1"),
              AllOf(HasSubstr("a.top:10"), HasSubstr("built on itself")));
  EXPECT_THAT(term_error("[ position_restraints ]\n1 2 9 0.5 100"), HasSubstr("the geometry is 9"));
  EXPECT_THAT(term_error("[ angles ]\n1 2 3 8 4 1"),
              AllOf(HasSubstr("a.top:17"), HasSubstr("table_a4.xvg")));
}

TEST_F(GromacsFiles, ForceFieldsAreFoundThroughGmxlibAfterTheIncludeFolders) {
  folder.write("library/soft.ff/bond.itp", "#define bond 0.1 5\n");
  folder.write("own/soft.ff/bond.itp", "#define bond 0.1 7\n");
  const std::string text = chain("#include \"soft.ff/bond.itp\"", "[ bonds ]\n1 2 1 bond");
  setenv("GMXLIB", ("/nowhere:" + folder.path() + "/library").c_str(), 1);
  EXPECT_THAT(top(text).molecule_types[0].lists[0].parameters, ElementsAre(0.1, 5));
  EXPECT_THAT(top(text, {{folder.path() + "/own"}, {}}).molecule_types[0].lists[0].parameters,
              ElementsAre(0.1, 7));
  unsetenv("GMXLIB");
}

TEST_F(GromacsFiles, AStateBThatCannotBeMixedIsAnError) {
  EXPECT_THAT(term_error("[ dihedrals ]\n1 2 3 4 1 0 1 2 0 1 3"),
              HasSubstr("a.top:17: Proper_Dih: the multiplicity is 2 in state A, but 3"));
  EXPECT_THAT(term_error("[ bonds ]\n1 2 7 0.3 5 0.4 5"),
              HasSubstr("expected 2 parameters, but found 4"));
  EXPECT_THAT(
      top_error(chain("[ dihedraltypes ]\nB C D A 9 0 1 1\nB C D A 9 0 1 2\nB C D B 9 0 1 1",
                      "5 A 1 R e 1 0 12 B\n[ dihedrals ]\n2 3 4 5 9")),
      HasSubstr("several terms"));
}

TEST_F(GromacsFiles, BadMapsAndIntermolecularTermsNameTheCause) {
  const auto map_error = [&](const std::string& type, const std::string& line) {
    return top_error(chain("[ cmaptypes ]\n" + type, "5 A 1 R e 1\n[ cmap ]\n" + line));
  };
  EXPECT_THAT(map_error("A B C D A 1 2 2 1 2 3", ""),
              HasSubstr("a.top:9: the map needs 4 energies, but has 3"));
  EXPECT_THAT(map_error("A B C D A 1 2 4 1 2 3 4", ""), HasSubstr("equal and even"));
  EXPECT_THAT(map_error("A B C D A 1 99999 99999", ""), HasSubstr("from 2 to 360"));
  EXPECT_THAT(map_error("A B C D A 1 2 2 1 2 3 4", "5 4 3 2 1 1"),
              HasSubstr("no entry of [ cmaptypes ] matches"));
  EXPECT_THAT(map_error("A B C D A 1 2 2 1 2 3 4", "1 2 3 4 5 1 2"),
              HasSubstr("the number of the map"));
  EXPECT_THAT(top_error(chain("", "") + "[ intermolecular_interactions ]\n[ bonds ]\n1 5 6 1 1"),
              HasSubstr("from 1 to 4"));
  EXPECT_THAT(term_error("[ intermolecular_interactions ]"),
              HasSubstr("must follow [ molecules ]"));
}

TEST_F(GromacsFiles, CommentsAfterDirectivesAreReadAsGromacsReadsThem) {
  const auto bonds_after = [&](const std::string& lines) {
    return top(chain("", "[ bonds ]\n" + lines + "\n#ifdef Q\n1 2 1 0.1 5\n#endif ; Q"))
        .interaction_count();
  };
  EXPECT_EQ(bonds_after("#define Q ; why"), 1);
  EXPECT_EQ(bonds_after("#define Q; why"), 0);
  EXPECT_EQ(bonds_after("#define Q\n#undef Q"), 0);
  EXPECT_EQ(bonds_after("#define Q\n#undef Q ; why"), 1);
  EXPECT_EQ(bonds_after("; swallows the next line \\ \n2 3 1 0.1 5"), 0);
}

TEST_F(GromacsFiles, ABadTopologyNamesTheLineAndTheCause) {
  EXPECT_THAT(term_error("[ bonds ]\n1 5 1 0.1 5"),
              HasSubstr("a.top:17: an atom number must be a whole number from 1 to 4"));
  EXPECT_THAT(term_error("[ angles ]\n1 2 1 1 100 5"), HasSubstr("atom 1 is repeated"));
  EXPECT_THAT(term_error("[ bonds ]\n1 2 1 gb_21"),
              HasSubstr("'gb_21' is neither a finite number nor a defined macro"));
  EXPECT_THAT(term_error("[ bonds ]\n1 2 1 0.1"), HasSubstr("expected 2 parameters"));
  EXPECT_THAT(term_error("[ bonds ]\n1 2"), HasSubstr("matches the types 'A' 'B'"));
  EXPECT_THAT(term_error("[ pairs ]\n1 4"), HasSubstr("gen-pairs is off"));
  EXPECT_THAT(term_error("[ dihedrals ]\n1 2 3 4 1 0 1 1.5"), HasSubstr("multiplicity 1.5"));
  EXPECT_THAT(term_error("6 A 1 R e 1"), HasSubstr("expected atom number 5"));
  EXPECT_THAT(top_error(replaced(chain("", ""), "Chain 1", "Chain 400000000")),
              HasSubstr("1600000000 atoms"));
  EXPECT_THAT(top_error(sampler_top.substr(0, sampler_top.find("[ system ]"))),
              HasSubstr("cut off"));
  EXPECT_THAT(top_error(replaced(chain("", "[ pairs ]\n1 4 1 1 1"), "no 1 1", "no 1 1 9")),
              HasSubstr("power of 9"));
  EXPECT_THAT(top_error(sampler_gro), HasSubstr("not a GROMACS topology"));
}

TEST_F(GromacsFiles, DamagedFilesAreReadOrRefusedByName) {
  Random random(1);
  const auto fine_or_named = [](const char* name) {
    return testing::AnyOf("(nothing was thrown)", HasSubstr(name));
  };
  const std::string tops[] = {
      sampler_top,
      contents_of(source_path("tests/physics/bonded/rare/topol.top")),
      contents_of(source_path("tests/physics/bonded/leap/topol.top")),
      contents_of(source_path("tests/physics/bonded/gromacs/terms/topol.top")),
      contents_of(source_path("tests/physics/bonded/gromacs/sites/topol.top")),
      contents_of(source_path("tests/physics/bonded/gromacs/hydrogens/topol.top"))};
  TopOptions options;
  options.distance_restraints.kind = DistanceRestraintOptions::simple;
  for (const char* table : {"a0", "b0", "b1", "d0"})
    options.table_files.push_back(
        source_path(Impl::concatenate("tests/physics/bonded/gromacs/terms/table_", table, ".xvg")));
  for (int round = 0; round < fuzz_rounds(1500); ++round) {
    options.constraints = Constraints(round % 5);
    options.morse = round % 7 == 0;
    const std::string& text = tops[round % std::size(tops)];
    EXPECT_THAT(error_of([&] { top(damaged(text, random), options).validate(); }),
                fine_or_named("a.top"));
  }
}

}  // namespace
}  // namespace Sundog::Test
