support_uses = [model_dep]

# Debian ships cereal with no pkg-config file.
cpp.has_header('cereal/cereal.hpp', dependencies: fmt_dep, required: true)
support_libraries = support_uses + [
  fmt_dep,
  threads_dep,
  dependency('iconv'),
  dependency('libseccomp', include_type: 'system'),
  dependency('libutf8proc', include_type: 'system'),
  dependency('nettle', include_type: 'system'),
  dependency('uchardet', include_type: 'system'),
  dependency('nlohmann_json', include_type: 'system'),
]
support_build = {'include_directories': checker_includes, 'dependencies': support_libraries}
support_lib = static_library(
  'support',
  'base64.cpp',
  'capture.cpp',
  'child_process.cpp',
  'encoding.cpp',
  'environment.cpp',
  'files.cpp',
  'janitor.cpp',
  'temporary_paths.cpp',
  'text.cpp',
  'wording.cpp',
  override_options: ['unity=on', 'unity_size=12'],
  kwargs: support_build,
)
sandbox_lib = static_library(
  'sandbox',
  'sandbox/bubblewrap.cpp',
  'sandbox/call_filter.cpp',
  'sandbox/confinement.cpp',
  'sandbox/landlock.cpp',
  'sandbox/permissions.cpp',
  'sandbox/sandbox.cpp',
  'sandbox/stranger.cpp',
  'sandbox/usage.cpp',
  'sandbox/worker.cpp',
  link_with: support_lib,
  override_options: cold_code,
  kwargs: support_build,
)
support_dep = declare_dependency(link_with: [sandbox_lib, support_lib], kwargs: support_build)

support_tests = {
  'support': [
    'child_process_test.cpp',
    'encoding_test.cpp',
    'files_test.cpp',
    'janitor_test.cpp',
    'record_test.cpp',
    'text_test.cpp',
    'wording_test.cpp',
  ],
  'sandbox': [
    'sandbox/call_filter_test.cpp',
    'sandbox/permissions_test.cpp',
    'sandbox/sandbox_test.cpp',
    'sandbox/worker_test.cpp',
  ],
}
foreach name, sources : support_tests
  test(name, executable(name + '_test', sources, dependencies: [support_dep, test_main_dep], kwargs: unit_test))
endforeach
