walk = declare_dependency(
  dependencies: rays,
  link_with: static_library(
    'walk',
    files('paths.cpp', 'start.cpp', 'survey.cpp', 'viewpoints.cpp', 'voxels.cpp', 'walkable.cpp'),
    dependencies: [rays, cpp.find_library('Recast')],
  ),
)

tests += files('walk_test.cpp')
