# shellcheck shell=bash
# Installs what the Python package is built and tested with.

# Prints the CMake options that build it, one a line.
python_options() {
  local prefix
  prefix=$(cache_dir)/python
  need_venv "$prefix" 'nanobind==3.1.0' 'pyscf==2.15.1'
  printf '%s\n' -DSUNDOG_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$prefix/bin/python"
}
