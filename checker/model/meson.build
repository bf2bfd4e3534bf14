model_uses = []

limits_script = files('limits.py')
configure_file(input: 'limits.tsv', output: 'limits.hpp', command: [python, '-B', limits_script, 'header'], capture: true)
test('limits_page', python, args: ['-B', limits_script, 'check'])

model_dep = declare_dependency(
  link_with: static_library(
    'model',
    'source_map.cpp',
    'verdict.cpp',
    include_directories: checker_includes,
    override_options: ['unity=on'],
  ),
  include_directories: checker_includes,
)

test('model', executable('model_test', 'source_map_test.cpp', dependencies: [model_dep, test_main_dep], kwargs: unit_test))
