testing = declare_dependency(
  dependencies: [cli_libraries, scorecard],
  link_with: static_library('testing', files('fixtures.cpp', 'planting.cpp', 'replay.cpp'), dependencies: cli_libraries),
)

test_programs = {
  'snag-tests': [[tests, files('main.cpp')], [embree, json, dependency('gtest')]],
  'snag-benchmarks': [[benchmarks, files('benchmarks.cpp', 'workloads.cpp')], [embree, dependency('benchmark')]],
  'snag-detector': [files('detector.cpp'), []],
}
