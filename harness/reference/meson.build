reference = declare_dependency(
  dependencies: render,
  link_with: static_library(
    'reference',
    files('changes.cpp', 'difference.cpp', 'record.cpp', 'snapshot.cpp', 'store.cpp'),
    dependencies: render,
  ),
)

benchmarks += files('difference_benchmark.cpp')
