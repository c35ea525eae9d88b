check = declare_dependency(
  dependencies: [results, walk],
  link_with: static_library('check', files('check.cpp', 'coverage.cpp', 'runner.cpp'), dependencies: [results, walk]),
)
