pipeline = declare_dependency(
  dependencies: [exporter, project, reference],
  link_with: static_library(
    'pipeline',
    files('accepted.cpp', 'album.cpp', 'cache.cpp', 'inspect.cpp', 'model.cpp', 'run.cpp', 'selection.cpp'),
    dependencies: [exporter, json, project, reference, dependency('glib-2.0', include_type: 'system')],
  ),
)
