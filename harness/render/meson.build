# OSMesa is opened at run time, so only its header is used here.
osmesa = dependency('osmesa', required: get_option('osmesa'))
osmesa_arguments = osmesa.found() ? ['-DSNAG_OSMESA'] : []

render = declare_dependency(
  dependencies: [check, shader],
  link_with: static_library(
    'render',
    files('canvas.cpp', 'coverage.cpp', 'film.cpp', 'floor_plan.cpp', 'paint.cpp', 'pictures.cpp', 'shader_timing.cpp', 'studio.cpp', 'tour.cpp', 'trail.cpp'),
    cpp_args: osmesa_arguments,
    dependencies: [check, shader, dependency('dl')],
  ),
)

gl_sources = files('gl/context.cpp', 'gl/osg_canvas.cpp', 'gl/scene.cpp')
gl_dependencies = [
  base,
  dependency('openscenegraph-osgUtil'),
  dependency('egl'),
  dependency('gl'),
  declare_dependency(compile_args: osmesa_arguments),
]

tests += files('choice_test.cpp', 'paint_test.cpp', 'render_test.cpp')
benchmarks += files('shader_timing_benchmark.cpp')
