// Stands behind the preloaded library as a CP2K would, with the version that MOCK_VERSION gives.

#include <cstdio>
#include <cstdlib>

extern "C" {

void cp2k_get_version(char* text, int length) {
  std::snprintf(text, length, "CP2K version %s", std::getenv("MOCK_VERSION"));
}

void grid_library_init() { std::puts("CP2K's own library is set up"); }
}
