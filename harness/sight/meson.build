sight = declare_dependency(
  dependencies: walk,
  link_with: static_library(
    'sight',
    files(
      'alike.cpp',
      'fan.cpp',
      'flipped.cpp',
      'gap_search.cpp',
      'hole.cpp',
      'holes.cpp',
      'horizon.cpp',
      'judge.cpp',
      'leaks.cpp',
      'lips.cpp',
      'loops.cpp',
      'opening.cpp',
      'openings.cpp',
      'outline.cpp',
      'seams.cpp',
      'spanning.cpp',
      'throat.cpp',
      'witness.cpp',
    ),
    dependencies: walk,
  ),
)

tests += files('sight_test.cpp')
benchmarks += files('fan_benchmark.cpp')
