cpp.has_header('utf8.h', required: true)

core = declare_dependency(
  dependencies: base,
  link_with: static_library(
    'core',
    files('files.cpp', 'groups.cpp', 'parallel.cpp', 'process.cpp', 'text.cpp', 'toml.cpp', 'triangle.cpp', 'update.cpp', 'workers.cpp'),
    dependencies: [base, dependency('libxxhash'), dependency('tbb'), dependency('tomlplusplus')],
  ),
)

tests += files('core_test.cpp')
