// What both conformance programs share. Each prints one observation a line, as `label -> value`.
#pragma once
#include <cuda_runtime.h>

#include <cstdio>
#include <cstring>

struct Group {
  const char* name;
  void (*run)();
};

/// Runs the group that the argument names, or lists them. Errors can be sticky, so a process runs only one.
template <size_t count>
int run_group(const Group (&groups)[count], int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  for (const Group& group : groups) {
    if (argc < 2) {
      std::puts(group.name);
    } else if (std::strcmp(argv[1], group.name) == 0) {
      group.run();
      return 0;
    }
  }
  return argc < 2 ? 0 : 2;
}

inline void print_status(const char* label, cudaError_t status) {
  std::printf("%s -> %s\n", label, cudaGetErrorName(status));
}

#define CALL(...) print_status(#__VA_ARGS__, (__VA_ARGS__))
#define VALUE(...) std::printf("%s -> %lld\n", #__VA_ARGS__, (long long)(__VA_ARGS__))
#define LAUNCH(...) (cudaGetLastError(), __VA_ARGS__, print_status(#__VA_ARGS__, cudaGetLastError()))
