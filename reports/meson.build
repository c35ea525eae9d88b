report_texts = []
foreach name : ['html', 'css', 'js']
  report_texts += configure_file(
    input: embedded_template,
    output: 'report_' + name + '.hpp',
    configuration: {'NAME': 'report_' + name, 'TEXT': fs.read('report.' + name)},
  )
endforeach

reports = declare_dependency(
  dependencies: results,
  link_with: static_library(
    'reports',
    files('html.cpp', 'junit.cpp', 'markdown.cpp', 'phrases.cpp', 'sarif.cpp', 'terminal.cpp', 'write.cpp'),
    report_texts,
    dependencies: [json, results, dependency('pugixml')],
  ),
)

tests += files('reports_test.cpp')
