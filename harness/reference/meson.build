reference = declare_dependency(
  dependencies: render,
  link_with: static_library(
    'reference',
    files('accept.cpp', 'changes.cpp', 'difference.cpp', 'earlier.cpp', 'record.cpp', 'snapshot.cpp', 'store.cpp'),
    dependencies: render,
  ),
)

benchmarks += files('difference_benchmark.cpp')
