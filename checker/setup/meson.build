cpp = meson.get_compiler('cpp')
# The compiler itself, without a ccache before it or flags after it.
foreach word : cpp.cmd_array()
  if word.startswith('-')
    break
  endif
  host_compiler = find_program(word)
endforeach

nvcc = find_program('nvcc', required: false)
if not nvcc.found()
  error('nvcc was not found. Put the bin folder of NVIDIA\'s CUDA Toolkit on PATH, or run ./memlings, which can fetch it.')
endif
behind_ccache = find_program('behind_ccache.sh')
nvcc = find_program(run_command(behind_ccache, nvcc.full_path(), check: true).stdout().strip())
host_compiler = find_program(run_command(behind_ccache, host_compiler.full_path(), check: true).stdout().strip())
# The fuzzers need Clang, and compile no CUDA.
is_for_fuzzing = get_option('b_sanitize') != 'none' and cpp.get_id() == 'clang'
examined = run_command(
  find_program('require_compilers.sh'),
  nvcc,
  is_for_fuzzing ? '' : host_compiler.full_path(),
  check: false,
)
if examined.returncode() != 0
  error(examined.stdout().strip(), examined.stderr())
endif
nvcc_release = examined.stdout().strip()

cuda_include_dir = run_command(
  find_program('../guest/runtime/cuda_include_dir.sh'),
  nvcc,
  host_compiler,
  check: true,
).stdout().strip()
cuda_headers_dep = declare_dependency(compile_args: ['-isystem', cuda_include_dir])

test('launcher', python, args: files('launcher_test.py'), timeout: 120)
test('recipe', python, args: files('package/recipe_test.py'))
