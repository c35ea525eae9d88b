# The page's scripts share one scope, and each uses only those before it as it loads.
page_texts = {'html': fs.read('page/page.html'), 'change': fs.read('page/change.html'), 'css': fs.read('page/page.css')}
script = '"use strict";\n'
foreach name : ['dom', 'pins', 'filter', 'copy', 'pictures', 'load', 'floor', 'level', 'fault', 'walk', 'viewer', 'stage', 'navigation', 'main']
  script += fs.read('page' / name + '.js')
endforeach

three = get_option('three')
assert(fs.is_dir(three), 'the report needs three.js r111: install libjs-three, or set -Dthree')
library = fs.read('page/three-licence.txt')
foreach file : ['build/three.min.js', 'examples/js/controls/OrbitControls.js']
  library += fs.read(three / file) + '\n'
endforeach

report_texts = []
foreach name, text : page_texts + {'js': script, 'library': library}
  report_texts += configure_file(
    input: embedded_template,
    output: 'report_' + name + '.hpp',
    configuration: {'NAME': 'report_' + name, 'TEXT': text},
  )
endforeach

reports = declare_dependency(
  dependencies: results,
  link_with: static_library(
    'reports',
    files('commands.cpp', 'html.cpp', 'html_scene.cpp', 'junit.cpp', 'markdown.cpp', 'phrases.cpp', 'sarif.cpp', 'terminal.cpp', 'write.cpp'),
    report_texts,
    dependencies: [json, results, dependency('pugixml')],
  ),
)

tests += files('reports_test.cpp')
