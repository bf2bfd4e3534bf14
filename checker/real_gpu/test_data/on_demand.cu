// Does what its argument says. It needs no card, since the fake driver runs no kernel and it checks no call.
#include <cstdio>
#include <cstdlib>
#include <cstring>

__managed__ char managed[4096];

__global__ void store(int* values, int index) {
  values[index] = 1;
}

int main(int, char** argv) {
  const bool is_on_card = std::getenv("MEMLINGS_FREE_BYTES") != nullptr;
  int* values = nullptr;
  cudaMalloc(&values, 64);
  store<<<1, 1>>>(std::strcmp(argv[1], "fault") == 0 ? nullptr : values, std::strcmp(argv[1], "overrun") == 0 ? 16 : 0);
  cudaFree(values);
  std::printf("same\n%s\n", is_on_card && std::strcmp(argv[1], "differ") == 0 ? "card" : "either");
  return is_on_card && std::strcmp(argv[1], "differ") == 0 ? 5 : 0;
}
