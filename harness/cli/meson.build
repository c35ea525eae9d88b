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
cli_dependencies = [checks, exporter, project, reference, reports, sight, dependency('CLI11')]
