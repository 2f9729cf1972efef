#pragma once

// The one table of potentials. Counts, names, checks, units and dispatch all follow from these
// definitions, and a Potential that has none does not compile.

#include <impl/potentials/angles/Sundog_Class2Angle.hpp>
#include <impl/potentials/angles/Sundog_CosineAngle.hpp>
#include <impl/potentials/angles/Sundog_CrossBondAngle.hpp>
#include <impl/potentials/angles/Sundog_CrossBondBond.hpp>
#include <impl/potentials/angles/Sundog_HarmonicAngle.hpp>
#include <impl/potentials/angles/Sundog_KratkyPorodAngle.hpp>
#include <impl/potentials/angles/Sundog_LinearAngle.hpp>
#include <impl/potentials/angles/Sundog_QuarticAngle.hpp>
#include <impl/potentials/angles/Sundog_RestrictedAngle.hpp>
#include <impl/potentials/angles/Sundog_TabulatedAngle.hpp>
#include <impl/potentials/angles/Sundog_UreyBradley.hpp>
#include <impl/potentials/bonds/Sundog_Class2Bond.hpp>
#include <impl/potentials/bonds/Sundog_CubicBond.hpp>
#include <impl/potentials/bonds/Sundog_FeneBond.hpp>
#include <impl/potentials/bonds/Sundog_GromosBond.hpp>
#include <impl/potentials/bonds/Sundog_HarmonicBond.hpp>
#include <impl/potentials/bonds/Sundog_HarmonicLink.hpp>
#include <impl/potentials/bonds/Sundog_KremerGrestBond.hpp>
#include <impl/potentials/bonds/Sundog_MorseBond.hpp>
#include <impl/potentials/bonds/Sundog_Pair14.hpp>
#include <impl/potentials/bonds/Sundog_TabulatedBond.hpp>
#include <impl/potentials/dihedrals/Sundog_BendingTorsion.hpp>
#include <impl/potentials/dihedrals/Sundog_Cmap.hpp>
#include <impl/potentials/dihedrals/Sundog_FourierDihedral.hpp>
#include <impl/potentials/dihedrals/Sundog_HarmonicImproper.hpp>
#include <impl/potentials/dihedrals/Sundog_PeriodicImproper.hpp>
#include <impl/potentials/dihedrals/Sundog_ProperDihedral.hpp>
#include <impl/potentials/dihedrals/Sundog_RestrictedDihedral.hpp>
#include <impl/potentials/dihedrals/Sundog_RyckaertBellemans.hpp>
#include <impl/potentials/dihedrals/Sundog_TabulatedDihedral.hpp>
#include <impl/potentials/dihedrals/Sundog_UnsignedImproper.hpp>
#include <impl/potentials/polarization/Sundog_AnharmonicPolarization.hpp>
#include <impl/potentials/polarization/Sundog_Polarization.hpp>
#include <impl/potentials/polarization/Sundog_TholePolarization.hpp>
#include <impl/potentials/polarization/Sundog_WaterPolarization.hpp>
#include <impl/potentials/restraints/Sundog_AngleRestraint.hpp>
#include <impl/potentials/restraints/Sundog_DihedralRestraint.hpp>
#include <impl/potentials/restraints/Sundog_DistanceRestraint.hpp>
#include <impl/potentials/restraints/Sundog_FlatBottomedRestraint.hpp>
#include <impl/potentials/restraints/Sundog_PositionRestraint.hpp>
#include <impl/potentials/restraints/Sundog_RestraintBond.hpp>
