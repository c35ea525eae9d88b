sight = declare_dependency(
  dependencies: walk,
  link_with: static_library(
    'sight',
    files('crossing.cpp', 'edges.cpp', 'fan.cpp', 'gap_search.cpp', 'holes.cpp', 'horizon.cpp', 'measure_hole.cpp', 'missing_floor.cpp'),
    dependencies: walk,
  ),
)

tests += files('sight_test.cpp')
benchmarks += files('fan_benchmark.cpp')
