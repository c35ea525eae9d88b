godot_sources = files(
  'assets.cpp',
  'complaints.cpp',
  'dependencies.cpp',
  'display.cpp',
  'engine.cpp',
  'importing.cpp',
  'meaning.cpp',
  'placing.cpp',
  'project.cpp',
  'read_godot.cpp',
  'variant.cpp',
)
foreach name : ['assets', 'boot', 'census', 'loads', 'play']
  godot_sources += configure_file(
    input: embedded_template,
    output: name + '_gd.hpp',
    configuration: {'NAME': name + '_gd', 'TEXT': fs.read(name + '.gd')},
  )
endforeach

tests += files('agreement_test.cpp', 'read_godot_test.cpp')
benchmarks += files('export_benchmark.cpp')
