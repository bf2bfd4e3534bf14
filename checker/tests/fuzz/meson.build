fuzz_targets_dep = declare_dependency(
  link_with: static_library(
    'fuzz_targets',
    'names_target.cpp',
    'program_targets.cpp',
    'ptx_target.cpp',
    'scripted_program.cpp',
    'sheets_target.cpp',
    '../../sim/ptx/testing/fake_card.cpp',
    cpp_args: ['-DCUDA_INCLUDE_DIR="@0@"'.format(cuda_include_dir), '-DDOCTEST_CONFIG_DISABLE'],
    dependencies: [classroom_dep, doctest_dep],
    build_by_default: false,
    override_options: get_option('fuzzers') ? [] : cold_code,
  ),
  dependencies: classroom_dep,
)

replay_test = executable(
  'replay_test',
  'replay_test.cpp',
  cpp_args: '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'test_data'),
  dependencies: [fuzz_targets_dep, test_main_dep],
  kwargs: unit_test,
)
test('fuzz_replay', replay_test, timeout: 120)

if get_option('fuzzers')
  foreach name : ['ptx', 'fat_binary', 'protocol', 'names', 'sheets']
    executable(
      name + '_fuzzer',
      'libfuzzer_entry.cpp',
      cpp_args: ['-DFUZZ_TARGET=@0@_target'.format(name), '-fno-sanitize=fuzzer-no-link'],
      link_args: '-fsanitize=fuzzer',
      dependencies: fuzz_targets_dep,
    )
  endforeach
endif
