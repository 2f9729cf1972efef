#pragma once

#include "Simulation.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace Md {

/// A DCD file, as CHARMM and NAMD write them. Rank 0 writes it, and it is whole after every frame.
class Trajectory {
 public:
  Trajectory(const Sundog::Context& context, std::string path, const Sundog::Box& box,
             int atom_count, int steps_per_frame)
      : path_(std::move(path)), box_(box), rank_count_(context.size()) {
    if (context.rank() != 0) return;
    file_.open(path_, std::ios::binary);
    header_.steps_per_frame = steps_per_frame;
    write_record(&header_, 1);
    const Title title;
    write_record(&title, 1);
    write_record(&atom_count, 1);
    flush();
  }

  /// Collective.
  void add_frame(const std::vector<Atom>& own) {
    const std::vector<Atom> atoms = gather(own);
    if (!file_.is_open()) return;
    write_record(cell().data(), 6);
    std::vector<float> along_axis(atoms.size());
    for (int c = 0; c < 3; ++c) {
      for (const Atom& atom : atoms) along_axis[atom.id] = float(angstroms * atom.position[c]);
      write_record(along_axis.data(), along_axis.size());
    }
    header_.last_step = header_.frames++ * header_.steps_per_frame;
    file_.seekp(0);
    write_record(&header_, 1);
    file_.seekp(0, std::ios::end);
    flush();
  }

 private:
  static constexpr double angstroms = 10;

  struct Header {
    char kind[4] = {'C', 'O', 'R', 'D'};
    std::int32_t frames = 0, first_step = 0, steps_per_frame = 0, last_step = 0, unused[5] = {};
    float time_step = float(Simulation::time_step / 0.04888821);  // CHARMM's unit of time, in ps
    std::int32_t has_cell = 1, also_unused[8] = {}, charmm_version = 24;
  };

  struct Title {
    std::int32_t lines = 1;
    char text[80] = "Sundog's example of molecular dynamics";
  };

  std::vector<Atom> gather(const std::vector<Atom>& own) const {
    const int count = int(own.size());
    std::vector<int> counts(rank_count_);
    std::vector<int> starts(rank_count_ + 1);
    MPI_Gather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, MPI_COMM_WORLD);
    std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
    std::vector<Atom> all(starts.back());
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(sizeof(Atom), MPI_BYTE, &type);
    MPI_Type_commit(&type);
    MPI_Gatherv(own.data(), count, type, all.data(), counts.data(), starts.data(), type, 0,
                MPI_COMM_WORLD);
    MPI_Type_free(&type);
    return all;
  }

  /// The lengths of the box vectors, with the cosines between them.
  std::array<double, 6> cell() const {
    const auto dot = [&](int i, int j) {
      const Sundog::Vector3& u = box_.vectors[i];
      return std::inner_product(u.begin(), u.end(), box_.vectors[j].begin(), 0.0);
    };
    const auto length = [&](int i) { return angstroms * std::sqrt(dot(i, i)); };
    const auto cosine = [&](int i, int j) {
      return dot(i, j) == 0 ? 0 : dot(i, j) / std::sqrt(dot(i, i) * dot(j, j));
    };
    return {length(0), cosine(0, 1), length(1), cosine(0, 2), cosine(1, 2), length(2)};
  }

  /// Fortran's: the length stands before and after the data.
  template <class T>
  void write_record(const T* values, std::size_t count) {
    const auto bytes = std::int32_t(count * sizeof(T));
    file_.write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
    file_.write(reinterpret_cast<const char*>(values), bytes);
    file_.write(reinterpret_cast<const char*>(&bytes), sizeof bytes);
  }

  void flush() {
    if (!file_.flush()) throw std::runtime_error("cannot write " + path_);
  }

  std::string path_;
  Sundog::Box box_;
  int rank_count_;
  Header header_;
  std::ofstream file_;
};

}  // namespace Md
