#include <Sundog_Config.hpp>
#include <Sundog_Error.hpp>
#include <Values.hpp>

#include <exception>

namespace {

void translate(const std::exception_ptr& thrown, void* type) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Sundog::Error& error) {
    PyErr_SetObject(static_cast<PyObject*>(type), Sundog::Python::to_text(error.what()).ptr());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  using namespace Sundog::Python;
  module.doc() = "Sundog's C++ library. Its names are used through the package `sundog`.";
  module.attr("version") = SUNDOG_VERSION_STRING;
  nb::set_leak_warnings(false);  // a plan in a cycle or in a daemon thread is no fault

  PyObject* error = PyErr_NewExceptionWithDoc(
      "sundog._core.Error", "Misuse or bad input, with the text of C++'s Sundog::Error.",
      PyExc_RuntimeError, nullptr);
  module.attr("Error") = nb::handle(error);
  nb::register_exception_translator(translate, error);

  bind_topologies(module);
  bind_gromacs_files(module);
  bind_bonded_plans(module);
#ifdef SUNDOG_ENABLE_GRID
  bind_task_lists(module);
  bind_grid_plans(module);
#endif
}
