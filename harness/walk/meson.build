walk = declare_dependency(
  dependencies: parts,
  link_with: static_library(
    'walk',
    files('outdoors.cpp', 'paths.cpp', 'play.cpp', 'sites.cpp', 'spots.cpp', 'start.cpp', 'survey.cpp', 'viewpoints.cpp', 'voxels.cpp', 'walkable.cpp'),
    dependencies: [parts, cpp.find_library('Recast')],
  ),
)

tests += files('walk_test.cpp')
