# The scripts share one scope, and run in this order.
page_parts = files(
  'page/report.html',
  'page/report.css',
  'page/drawing.js',
  'page/model.js',
  'page/source.js',
  'page/scene.js',
  'page/arrows.js',
  'page/timeline.js',
  'page/bands.js',
  'page/warps.js',
  'page/pitches.js',
  'page/main.js',
)
embedded_page = custom_target(
  output: 'embedded_page.cpp',
  input: page_parts,
  command: [find_program('page/embed.sh'), '@INPUT@'],
  capture: true,
)

picture_dep = declare_dependency(
  link_with: static_library(
    'picture',
    'chrome_trace.cpp',
    'close_ups.cpp',
    'host_types.cpp',
    'ledger.cpp',
    'recorded_run.cpp',
    'recorder.cpp',
    'report_page.cpp',
    'scene_reader.cpp',
    dependencies: output_libraries,
    link_with: static_library('embedded_page', embedded_page),
    override_options: cold_code,
  ),
)
