cli_sources = files(
  'album.cpp',
  'cache.cpp',
  'check_command.cpp',
  'compare_command.cpp',
  'explain_commands.cpp',
  'init_command.cpp',
  'inspect.cpp',
  'level_commands.cpp',
  'main.cpp',
  'review_commands.cpp',
  'run.cpp',
  'selection.cpp',
  'sweep_command.cpp',
)
cli_libraries = [checks, exporter, project, reference, reports, sight]

tests += files('check_test.cpp', 'limits_test.cpp', 'plugin_test.cpp', 'review_test.cpp')
benchmarks += files('commands_benchmark.cpp', 'peers_benchmark.cpp')
