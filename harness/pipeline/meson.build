pipeline = declare_dependency(
  dependencies: [exporter, project, reference],
  link_with: static_library(
    'pipeline',
    files('accepted.cpp', 'album.cpp', 'cache.cpp', 'inspect.cpp', 'run.cpp', 'selection.cpp'),
    dependencies: [exporter, project, reference],
  ),
)
