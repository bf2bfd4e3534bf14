sandbox_dep = declare_dependency(
  link_with: static_library(
    'sandbox',
    'bubblewrap.cpp',
    'call_filter.cpp',
    'confinement.cpp',
    'landlock.cpp',
    'permissions.cpp',
    'sandbox.cpp',
    'stranger.cpp',
    'usage.cpp',
    'worker.cpp',
    dependencies: [base_dep, threads_dep],
    override_options: ['optimization=0', 'unity=on', 'unity_size=9'],
  ),
  dependencies: [base_dep, threads_dep],
)

sandbox_tests = ['permissions_test.cpp', 'sandbox_test.cpp', 'worker_test.cpp']
test('sandbox', executable('sandbox_test', sandbox_tests, dependencies: [sandbox_dep, test_main_dep], kwargs: unit_test))
