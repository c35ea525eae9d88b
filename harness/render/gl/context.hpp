#pragma once

namespace snag::gl {

/// Makes an OpenGL 3.3 compatibility context current: on OSMesa, given the handle of its library,
/// or else on surfaceless EGL. Throws where it cannot.
void open_context(void* osmesa);

}  // namespace snag::gl
