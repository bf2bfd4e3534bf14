// What each PTX instruction makes of awkward inputs. A line holds one instruction's results, in hexadecimal, by thread.
#include "instructions/floating.cuh"
#include "instructions/integer.cuh"
#include "instructions/threads.cuh"

template <void (*kernel)(Sheet*)>
void print_sheet() {
  static Sheet sheet;
  Sheet* device_sheet = nullptr;
  cudaMalloc(&device_sheet, sizeof sheet);
  cudaMemset(device_sheet, 0, sizeof sheet);
  kernel<<<1, pair_count>>>(device_sheet);
  CALL(cudaMemcpy(&sheet, device_sheet, sizeof sheet, cudaMemcpyDeviceToHost));
  cudaFree(device_sheet);
  for (const Row& row : sheet.rows) {
    if (row.count == 0) break;
    std::printf("%s ->", row.label);
    for (int thread = 0; thread < row.count; ++thread) std::printf(" %llx", row.results[thread]);
    std::puts("");
  }
}

int main(int argc, char** argv) {
  const Group groups[] = {{"inputs", print_sheet<inputs>},
                          {"integers", print_sheet<integers>},
                          {"bits", print_sheet<bits>},
                          {"reals", print_sheet<reals>},
                          {"comparisons", print_sheet<comparisons>},
                          {"conversions", print_sheet<conversions>},
                          {"approximate", print_sheet<approximate>},
                          {"warps", print_sheet<warps>},
                          {"atomics", print_sheet<atomics>},
                          {"accesses", print_sheet<accesses>},
                          {"control", print_sheet<control>}};
  return run_group(groups, argc, argv);
}
