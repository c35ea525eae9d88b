shader_texts = []
foreach name : ['fragment', 'godot_built_ins', 'interface', 'vertex']
  shader_texts += configure_file(
    input: embedded_template,
    output: name + '_glsl.hpp',
    configuration: {'NAME': name + '_glsl', 'TEXT': fs.read(name + '.glsl')},
  )
endforeach

shader = declare_dependency(
  dependencies: level,
  link_with: static_library(
    'shader',
    files(
      'compiler.cpp',
      'godot.cpp',
      'godot_syntax.cpp',
      'load.cpp',
      'operations.cpp',
      'preprocess.cpp',
      'program.cpp',
      'see_through.cpp',
    ),
    shader_texts,
    # glslang is built without type information.
    cpp_args: '-fno-sanitize=vptr',
    dependencies: [
      level,
      cpp.find_library('glslang-default-resource-limits'),
      dependency('spirv'),
      dependency('glslang'),
      dependency('SPIRV-Tools'),
    ],
  ),
)

tests += files('shader_test.cpp')
