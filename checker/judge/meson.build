subdir('execution')

judge_libraries = [compile_dep, course_dep, execution_dep, threads_dep]

judge_dep = declare_dependency(
  link_with: static_library(
    'judge',
    # What decides, from runs that it is given.
    'case_judgement.cpp',
    'check_verdict.cpp',
    'claims.cpp',
    'comparison.cpp',
    'elements.cpp',
    'measure_text.cpp',
    'mutants.cpp',
    'requirements.cpp',
    'run_verdict.cpp',
    'source_outline.cpp',
    'student_view.cpp',
    'work_spread.cpp',
    'wrong_pattern.cpp',
    # What builds and runs.
    'case_runs.cpp',
    'check_exercise.cpp',
    'epilogue.cpp',
    'exercise_program.cpp',
    'linked_run.cpp',
    'parallel.cpp',
    'program_units.cpp',
    'recorded_reference.cpp',
    'reference_run.cpp',
    'run_program.cpp',
    'selfcheck.cpp',
    'untrusted.cpp',
    dependencies: judge_libraries,
    override_options: cold_code,
  ),
  dependencies: judge_libraries,
)

judge_tests = [
  'case_judgement_test.cpp',
  'check_verdict_test.cpp',
  'claims_test.cpp',
  'comparison_test.cpp',
  'epilogue_test.cpp',
  'mutants_test.cpp',
  'recorded_reference_test.cpp',
  'requirements_test.cpp',
  'run_verdict_test.cpp',
  'student_view_test.cpp',
  'work_spread_test.cpp',
]
test('judge', executable('judge_test', judge_tests, dependencies: [judge_dep, test_main_dep], kwargs: unit_test))

foreach name : ['untrusted', 'whole_path']
  program = executable(
    name + '_test',
    name + '_test.cpp',
    cpp_args: test_installation_args,
    dependencies: [judge_dep, test_main_dep],
    kwargs: unit_test,
  )
  test(name, program, depends: [runtime_lib, driver_lib], timeout: 300)
endforeach
