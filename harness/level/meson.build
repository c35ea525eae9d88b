level = declare_dependency(
  dependencies: image,
  link_with: static_library(
    'level',
    files('alpha_map.cpp', 'cover.cpp', 'ground.cpp', 'level.cpp', 'material.cpp', 'mesh.cpp', 'shared_tables.cpp'),
    dependencies: image,
  ),
)
