project = declare_dependency(
  dependencies: [importers, parts, plan, results],
  link_with: static_library('project', files('config.cpp', 'known.cpp', 'output.cpp', 'scenes.cpp', 'waive.cpp'), dependencies: [importers, parts, plan, results, shader]),
)
