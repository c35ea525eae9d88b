sight = declare_dependency(
  dependencies: walk,
  link_with: static_library(
    'sight',
    files('crossing.cpp', 'edges.cpp', 'fan.cpp', 'gap_search.cpp', 'holes.cpp', 'measure_hole.cpp'),
    dependencies: walk,
  ),
)

tests += files('sight_test.cpp')
benchmarks += files('fan_benchmark.cpp')
