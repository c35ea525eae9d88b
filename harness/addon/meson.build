addon_texts = []
foreach name : ['panel.gd', 'plugin.cfg', 'plugin.gd']
  addon_texts += configure_file(
    input: embedded_template,
    output: name.underscorify() + '.hpp',
    configuration: {'NAME': name.underscorify(), 'TEXT': fs.read(name)},
  )
endforeach

addon = declare_dependency(
  dependencies: core,
  link_with: static_library('addon', files('install.cpp'), addon_texts, dependencies: core),
)
