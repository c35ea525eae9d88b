walk = declare_dependency(
  dependencies: parts,
  link_with: static_library(
    'walk',
    files(
      'blocked.cpp',
      'flight.cpp',
      'moves.cpp',
      'outdoors.cpp',
      'paths.cpp',
      'play.cpp',
      'route.cpp',
      'sites.cpp',
      'spots.cpp',
      'start.cpp',
      'survey.cpp',
      'territory.cpp',
      'treads.cpp',
      'verges.cpp',
      'viewpoints.cpp',
      'voxels.cpp',
      'walkable.cpp',
    ),
    dependencies: [parts, cpp.find_library('Recast')],
  ),
)

tests += files('moves_test.cpp', 'replay_test.cpp', 'walk_test.cpp')
benchmarks += files('moves_benchmark.cpp')
