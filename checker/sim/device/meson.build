device_needs = [ptx_dep, cuda_headers_dep]

device_hot_lib = static_library(
  'device_hot',
  'arena.cpp',
  'byte_set.cpp',
  'kernel_memory.cpp',
  'queued_writes.cpp',
  'run_finder.cpp',
  'shared_memory.cpp',
  'traffic.cpp',
  dependencies: device_needs,
  override_options: hot_code,
)

device_dep = declare_dependency(
  link_with: static_library(
    'device',
    'author.cpp',
    'call.cpp',
    'conflicts.cpp',
    'context.cpp',
    'device.cpp',
    'dispatch.cpp',
    'history.cpp',
    'kernel_run.cpp',
    'managed_pages.cpp',
    'memory.cpp',
    'modules.cpp',
    'polling.cpp',
    'profile.cpp',
    'run_work.cpp',
    'scheduler.cpp',
    'transfer.cpp',
    'transfer_checks.cpp',
    'transfer_run.cpp',
    'calls/allocation_calls.cpp',
    'calls/copy_calls.cpp',
    'calls/device_calls.cpp',
    'calls/event_calls.cpp',
    'calls/launch_calls.cpp',
    'calls/managed_calls.cpp',
    'calls/module_calls.cpp',
    'calls/pointer_calls.cpp',
    'calls/pool_calls.cpp',
    'calls/property_calls.cpp',
    'calls/release_calls.cpp',
    'calls/stream_calls.cpp',
    objects: device_hot_lib.extract_all_objects(recursive: false),
    dependencies: device_needs,
  ),
  dependencies: device_needs,
)

device_tests = [
  'arena_test.cpp',
  'byte_set_test.cpp',
  'card_test.cpp',
  'extreme_arguments_test.cpp',
  'memory_test.cpp',
  'run_finder_test.cpp',
  'run_work_test.cpp',
]
test('device', executable('device_test', device_tests, dependencies: [device_dep, test_main_dep, threads_dep], kwargs: unit_test))
