embree_package = dependency('embree', method: 'cmake', version: '>=3.13', modules: 'embree')
embree = declare_dependency(
  dependencies: embree_package,
  compile_args: '-DSNAG_EMBREE_MAJOR=' + embree_package.version().split('.')[0],
)

rays = declare_dependency(
  dependencies: level,
  link_with: static_library('rays', files('ray_scene.cpp', 'tree.cpp'), dependencies: [level, embree]),
)

tests += files('see_through_test.cpp')
