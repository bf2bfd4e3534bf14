forwarded_calls = custom_target(
  'forwarded_calls',
  input: cuda_include_dir / 'cuda_runtime_api.h',
  output: 'forwarded_calls.inc',
  command: [find_program('list_calls.sh'), '@INPUT@'],
  capture: true,
)

runtime_lib = static_library(
  'memlings_runtime',
  'access_log.cpp',
  'call_stack.cpp',
  'error_texts.cpp',
  'forwarded_calls.cpp',
  'host_heap.cpp',
  'instrumentation.cpp',
  'library_calls.cpp',
  'link.cpp',
  'polls.cpp',
  'sleep_calls.cpp',
  'start.cpp',
  'text_calls.cpp',
  'typed_calls.cpp',
  forwarded_calls,
  dependencies: [guest_dep, cuda_headers_dep],
  # It is linked into users' programs, which bring no sanitizer library.
  override_options: ['optimization=2', 'b_sanitize=none'],
  cpp_args: ['-U_FORTIFY_SOURCE'],
  pic: false,
  install: true,
  install_dir: get_option('libdir') / 'memlings',
)
