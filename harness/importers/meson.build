importers = declare_dependency(
  dependencies: geometry,
  link_with: static_library(
    'importers',
    files(
      'conventions.cpp',
      'gltf_file.cpp',
      'gltf_materials.cpp',
      'gltf_mesh.cpp',
      'import.cpp',
      'read_gltf.cpp',
      'read_obj.cpp',
      'textures.cpp',
      'units.cpp',
    ),
    cpp_args: '-DTINYOBJLOADER_USE_DOUBLE',
    dependencies: [
      geometry,
      json,
      # Before Draco: the other way round, the two crash at start-up.
      dependency('tinygltf'),
      dependency('draco'),
      dependency('meshoptimizer', method: 'cmake'),
      dependency('tinyobjloader_double'),
    ],
  ),
)

tests += files('import_test.cpp')
