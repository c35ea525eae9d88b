importers = declare_dependency(
  dependencies: geometry,
  link_with: static_library(
    'importers',
    files(
      'cameras_and_lights.cpp',
      'characters.cpp',
      'conventions.cpp',
      'gltf_file.cpp',
      'gltf_materials.cpp',
      'gltf_mesh.cpp',
      'gltf_physics.cpp',
      'hull.cpp',
      'import.cpp',
      'named_files.cpp',
      'obj_materials.cpp',
      'polygon.cpp',
      'precision.cpp',
      'read_gltf.cpp',
      'read_obj.cpp',
      'readers.cpp',
      'textures.cpp',
    ),
    cpp_args: '-DTINYOBJLOADER_USE_DOUBLE',
    dependencies: [
      geometry,
      json,
      # Before Draco: the other way round, the two crash at start-up.
      dependency('tinygltf'),
      dependency('draco'),
      dependency('meshoptimizer', method: 'cmake'),
      dependency('qhull_r'),
      dependency('tinyobjloader_double'),
    ],
  ),
)

tests += files('gltf_test.cpp', 'import_test.cpp', 'obj_test.cpp', 'shared_cases_test.cpp')
