blender_texts = []
foreach name : ['glb', 'meshes', 'take']
  blender_texts += configure_file(
    input: embedded_template,
    output: name + '_py.hpp',
    configuration: {'NAME': name + '_py', 'TEXT': fs.read('blender' / name + '.py')},
  )
endforeach

subdir('godot')

importers = declare_dependency(
  dependencies: [geometry, shader],
  link_with: static_library(
    'importers',
    files(
      'blender/read_blend.cpp',
      'cameras_and_lights.cpp',
      'characters.cpp',
      'conventions.cpp',
      'features.cpp',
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
      'quake/box_tree.cpp',
      'quake/csg.cpp',
      'quake/entities.cpp',
      'quake/map_file.cpp',
      'quake/outside.cpp',
      'quake/partition.cpp',
      'quake/read_map.cpp',
      'quake/solid.cpp',
      'quake/surfaces.cpp',
      'quake/triangles.cpp',
      'quake/weld.cpp',
      'read_gltf.cpp',
      'read_obj.cpp',
      'readers.cpp',
      'textures.cpp',
    ),
    blender_texts,
    godot_sources,
    cpp_args: '-DTINYOBJLOADER_USE_DOUBLE',
    dependencies: [
      geometry,
      shader,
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

tests += files('blender/blend_test.cpp', 'quake/map_test.cpp')
tests += files('gltf_test.cpp', 'import_test.cpp', 'obj_test.cpp', 'shared_cases_test.cpp')
