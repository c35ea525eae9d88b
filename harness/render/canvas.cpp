#include "harness/render/canvas.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace snag {
namespace {

Backend& choice() {
  static Backend backend = Backend::automatic;
  return backend;
}

Canvas* open_canvas() {
  // Loaded first and globally, OSMesa receives the OpenGL calls that would otherwise go to libGL.
  void* osmesa = nullptr;
#ifdef SNAG_OSMESA
  if (choice() != Backend::egl) osmesa = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_GLOBAL);
#endif
  if (osmesa == nullptr && choice() == Backend::osmesa)
    throw std::runtime_error("OSMesa is not available; use --renderer egl");
  void* module = dlopen("libsnag-gl.so", RTLD_LAZY);
  if (module == nullptr)
    throw std::runtime_error(std::string("cannot load the renderer: ") + dlerror());
  return reinterpret_cast<Canvas* (*)(void*)>(dlsym(module, "snag_open_canvas"))(osmesa);
}

}  // namespace

void choose_backend(Backend backend) { choice() = backend; }
Backend chosen_backend() { return choice(); }

Canvas& canvas() {
  static Canvas* const opened = open_canvas();  // Never freed: Mesa may be gone before our statics.
  return *opened;
}

}  // namespace snag
