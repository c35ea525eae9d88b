level = declare_dependency(
  dependencies: image,
  link_with: static_library(
    'level',
    files('ground.cpp', 'level.cpp', 'mesh.cpp', 'shared_tables.cpp'),
    dependencies: image,
  ),
)
