#include "harness/render/gl/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <array>
#include <cstdlib>
#include <osg/GLExtensions>
#include <set>
#include <stdexcept>

#ifdef SNAG_OSMESA
#include <GL/osmesa.h>
#endif

namespace snag::gl {
namespace {

using Lookup = void (*(*)(const char*))();

Lookup& lookup() {
  static Lookup function = eglGetProcAddress;
  return function;
}

void open_osmesa([[maybe_unused]] void* library) {
#ifdef SNAG_OSMESA
  const auto create = reinterpret_cast<decltype(&OSMesaCreateContextAttribs)>(
      dlsym(library, "OSMesaCreateContextAttribs"));
  const auto make_current =
      reinterpret_cast<decltype(&OSMesaMakeCurrent)>(dlsym(library, "OSMesaMakeCurrent"));
  lookup() = reinterpret_cast<Lookup>(dlsym(library, "OSMesaGetProcAddress"));
  constexpr std::array attributes{OSMESA_PROFILE,
                                  OSMESA_COMPAT_PROFILE,
                                  OSMESA_CONTEXT_MAJOR_VERSION,
                                  3,
                                  OSMESA_CONTEXT_MINOR_VERSION,
                                  3,
                                  0};
  static std::array<unsigned char, 4> unused_pixel;
  OSMesaContext context = create(attributes.data(), nullptr);
  if (context == nullptr || make_current(context, unused_pixel.data(), GL_UNSIGNED_BYTE, 1, 1) == 0)
    throw std::runtime_error("OSMesa cannot give an OpenGL 3.3 context; try --renderer egl");
#endif
}

bool open_display(EGLDisplay display) {
  constexpr std::array<EGLint, 7> attributes{EGL_CONTEXT_MAJOR_VERSION,
                                             3,
                                             EGL_CONTEXT_MINOR_VERSION,
                                             3,
                                             EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                             EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                             EGL_NONE};
  if (eglInitialize(display, nullptr, nullptr) == 0 || eglBindAPI(EGL_OPENGL_API) == 0)
    return false;
  EGLContext context =
      eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes.data());
  return context != EGL_NO_CONTEXT &&
         eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != 0;
}

// Drivers list their GPUs as devices, ahead of Mesa's software one. The default display needs a
// window system, so is never used.
void open_egl() {
  const auto query =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  std::array<EGLDeviceEXT, 8> devices{};
  EGLint count = 0;
  if (query != nullptr) query(devices.size(), devices.data(), &count);
  for (EGLint i = 0; i < count; ++i) {
    if (open_display(eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, devices[i], nullptr))) return;
  }
  if (!open_display(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)))
    throw std::runtime_error(
        "EGL cannot give an OpenGL 3.3 context; install Mesa's (libegl-mesa0, libgl1-mesa-dri)");
}

// Without SSSE3, llvmpipe's quick filter rounds down, and darkens textures by several shades. Its
// slower one agrees with every other processor.
void avoid_coarse_filter() {
#ifdef __x86_64__
  const char* held = std::getenv("GALLIUM_OVERRIDE_CPU_CAPS");
  const std::set<std::string> before_ssse3{"nosse", "sse", "sse2", "sse3"};
  if (!__builtin_cpu_supports("ssse3") || (held != nullptr && before_ssse3.contains(held)))
    setenv("GALLIVM_PERF", "no_aos_sampling", 0);
#endif
}

}  // namespace

void open_context(void* osmesa) {
  avoid_coarse_filter();
  if (osmesa != nullptr)
    open_osmesa(osmesa);
  else
    open_egl();
}

}  // namespace snag::gl

// Takes the place of OpenSceneGraph's own, which finds libGL's stubs that do nothing.
void* osg::getGLExtensionFuncPtr(const char* funcName) {
  return reinterpret_cast<void*>(snag::gl::lookup()(funcName));
}
