results = declare_dependency(
  dependencies: core,
  link_with: static_library('results', files('json.cpp', 'results.cpp', 'standing.cpp'), dependencies: [core, json]),
)
