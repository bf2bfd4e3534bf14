execution_needs = [
  rules_dep,
  dependency('libdw', include_type: 'system'),
  dependency('libelf', include_type: 'system'),
]

sim_dep = declare_dependency(
  link_with: static_library(
    'execution',
    'busy_times.cpp',
    'connection.cpp',
    'execute.cpp',
    'host_reads.cpp',
    'host_types.cpp',
    'input_values.cpp',
    'measures.cpp',
    'progress_meter.cpp',
    'conversation.cpp',
    'symbolizer.cpp',
    'thread_activity.cpp',
    'unseen_order.cpp',
    'unwritten_locals.cpp',
    'virtual_tables.cpp',
    'work_counter.cpp',
    dependencies: execution_needs,
    override_options: warm_code,
  ),
  dependencies: execution_needs,
)
