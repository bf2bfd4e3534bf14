guest_uses = []

# The checker shares the headers of protocol/ and driver/ with the student's program, and links none of its code.
guest_dep = declare_dependency(include_directories: checker_includes)

subdir('runtime')
subdir('driver')
