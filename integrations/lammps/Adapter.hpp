#pragma once

#include <lammps/Coefficients.hpp>
#include <lammps/Forces.hpp>

#include <atom.h>
#include <comm.h>
#include <error.h>
#include <force.h>

#include <Sundog_Error.hpp>

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <vector>

namespace Sundog::Lammps {

inline constexpr const char* suffix = "/sundog";

/// A style that computes with Sundog. It leaves all else to LAMMPS's own style of that name: the
/// commands, their checks, and the files. `Base` is Bond, Angle, Dihedral or Improper.
template <class Base>
class Adapter : public Base {
 public:
  void compute(int eflag, int vflag) override {
    this->ev_init(eflag, vflag);
    add_all_forces();
  }

  void settings(int count, char** words) override {
    drop_suffix();
    stock_->settings(count, words);
  }

  void coeff(int count, char** words) override {
    stock_->coeff(count, words);
    note_change();
  }

  /// `fix adapt` also comes here, after it has changed a coefficient.
  void init_style() override {
    stock_->init_style();
    note_change();
  }

  void read_restart(FILE* file) override {
    drop_suffix();
    stock_->read_restart(file);
    note_change();
  }

  void write_restart(FILE* file) override { stock_->write_restart(file); }
  void write_data(FILE* file) override { stock_->write_data(file); }
  void* extract(const char* name, int& rank) override { return stock_->extract(name, rank); }

 protected:
  /// `active` and `active_name` are where LAMMPS keeps its present style of this kind.
  Adapter(LAMMPS_NS::LAMMPS* lammps, const Style& style, Base* stock, Base*& active,
          char*& active_name, int LAMMPS_NS::Atom::*types)
      : Base(lammps),
        stock_(stock),
        style_(style),
        active_(active),
        active_name_(active_name),
        types_(types) {
    this->setflag = nullptr;
    this->writedata = stock->writedata;
    this->born_matrix_enable = stock->born_matrix_enable;
    this->reinitflag = stock->reinitflag;
  }

  virtual List list() const = 0;

  void add_all_forces() {
    const List interactions = list();
    if (interactions.count == 0) return;
    try {
      if (!forces_) load();
      add_forces(interactions);
    } catch (const Error& failure) {
      this->error->one(FLERR, std::string(failure.what()));
    }
  }

  virtual void load() {
    coefficients_ = read_coefficients(style_, this->atom->*types_, stock_->setflag,
                                      [&](FILE* file) { stock_->write_restart(file); });
    forces_.emplace(table_of(style_, coefficients_), this->comm->nthreads);
  }

  virtual void add_forces(const List& interactions) { add_own_terms(interactions); }

  /// Returns whether a FENE bond is too long.
  bool add_own_terms(const List& interactions) {
    return forces_->add(interactions, atoms(),
                        {this->eflag_global != 0 ? &this->energy : nullptr, nullptr,
                         this->vflag_global != 0 ? this->virial : nullptr,
                         this->eflag_atom != 0 ? this->eatom : nullptr,
                         this->vflag_atom != 0 ? *this->vatom : nullptr});
  }

  Atoms atoms() const {
    const LAMMPS_NS::Atom& all = *this->atom;
    const int rows = all.nlocal + all.nghost;
    return {*all.x, all.q, *all.f, rows, this->force->newton_bond != 0 ? rows : all.nlocal};
  }

  static List list_of(int** rows, int count) { return {count > 0 ? *rows : nullptr, count}; }

  const std::unique_ptr<Base> stock_;
  const Style& style_;
  std::vector<Coefficients> coefficients_;

 private:
  void note_change() {
    this->allocated = stock_->allocated;
    if (this->allocated != 0) this->setflag = stock_->setflag;
    forces_.reset();
  }

  /// Restart and data files name the style, and must also open without the plugin.
  void drop_suffix() {
    if (active_ != this) return;
    if (char* found = std::strstr(active_name_, suffix)) *found = '\0';
  }

  Base*& active_;
  char*& active_name_;
  int LAMMPS_NS::Atom::*types_;  // as `replicate` makes a new Atom
  std::optional<Forces> forces_;
};

/// For three and more atoms, LAMMPS also has a centroid stress, which Sundog does not.
template <class Base>
class ManyBodyAdapter : public Adapter<Base> {
 public:
  void compute(int eflag, int vflag) override {
    this->ev_init(eflag, vflag);
    if (this->cvflag_atom == 0 && !needs_stock_) return this->add_all_forces();
    Base& stock = *this->stock_;
    stock.compute(eflag, vflag);
    const std::size_t rows = this->atom->nmax > 0 ? this->atoms().owned_rows : 0;
    if (this->eflag_global != 0) this->energy = stock.energy;
    if (this->vflag_global != 0) std::copy_n(stock.virial, 6, this->virial);
    if (rows == 0) return;
    if (this->eflag_atom != 0) std::copy_n(stock.eatom, rows, this->eatom);
    if (this->vflag_atom != 0) std::copy_n(*stock.vatom, 6 * rows, *this->vatom);
    if (this->cvflag_atom != 0) std::copy_n(*stock.cvatom, 9 * rows, *this->cvatom);
  }

 protected:
  using Adapter<Base>::Adapter;

  bool needs_stock_ = false;
};

}  // namespace Sundog::Lammps
