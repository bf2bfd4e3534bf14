// Many small programs in one file, since compiling costs more than running. The argument picks one.
#pragma once
#include <cstdio>
#include <cstdlib>
#include <cstring>

struct Scenario {
  Scenario(const char* its_name, void (*its_body)()) : name(its_name), body(its_body), next(first) { first = this; }

  static inline Scenario* first = nullptr;
  const char* name;
  void (*body)();
  Scenario* next;
};

#define SCENARIO(name)                                 \
  static void name##_body();                           \
  static Scenario name##_scenario(#name, name##_body); \
  static void name##_body()

#define EXPECT(...)                                                \
  if (!(__VA_ARGS__)) {                                            \
    std::fprintf(stderr, "line %d: %s\n", __LINE__, #__VA_ARGS__); \
    std::exit(1);                                                  \
  }

template <typename T = int>
T* zeroed(size_t count) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  cudaMemset(memory, 0, count * sizeof(T));
  return memory;
}

template <typename T>
T fetched(const T* device_value) {
  T value{};
  cudaMemcpy(&value, device_value, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

int main(int, char** argv) {
  for (Scenario* scenario = Scenario::first; scenario != nullptr; scenario = scenario->next) {
    if (std::strcmp(scenario->name, argv[1]) != 0) continue;
    scenario->body();
    cudaDeviceReset();  // Excuses leaks.
    return 0;
  }
  return 2;
}
