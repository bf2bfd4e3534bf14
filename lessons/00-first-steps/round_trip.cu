// A weather service records temperatures in Celsius, and a customer wants them in Fahrenheit.
// This time the whole trip is yours: to the GPU, through a kernel, and back.
#include "check.cuh"

// Sets fahrenheit[i] to celsius[i] * 1.8f + 32.0f, for every i below `reading_count`.
__global__ void to_fahrenheit(const float* celsius, float* fahrenheit, int reading_count) {
  // Your kernel goes here.
}

// Both arrays are in host memory and hold `reading_count` floats, at least one.
// The checker calls this function: keep its name and parameters.
void convert_readings(const float* host_celsius, float* host_fahrenheit, int reading_count) {
  // TODO: Nothing arrives in `host_fahrenheit`. Write the kernel above, and these five steps:
  //   1. Allocate device memory with cudaMalloc.
  //   2. Upload `host_celsius`.
  //   3. Launch `to_fahrenheit` with enough threads for every reading. There may be millions.
  //   4. Download the result into `host_fahrenheit`.
  //   5. Free what you allocated.
}
