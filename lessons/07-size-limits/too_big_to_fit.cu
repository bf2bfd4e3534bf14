// A whale recording is too quiet, and too long for the small card on the research boat: 256 KiB, some of which other
// programs may be using.
#include "check.cuh"

// TODO: Nothing is amplified yet. Write the kernel and the host code.
//
// The job: louder[i] = recording[i] * gain, for each of the `sample_count` samples (at least 1). Both arrays are
// ordinary host memory.
//   - Ask cudaMemGetInfo how much device memory is free, and send the recording through in chunks that fit.
//     The same code must work on the larger card at the institute.
//   - Make a chunk at least a tenth of the free memory, since every copy and every launch has a fixed cost.
//   - The kernel works on memory from cudaMalloc, not on mapped or managed memory. Free what you allocate.

__global__ void apply_gain(float* samples, size_t sample_count, float gain) {
  // Your kernel. Change its parameters if you like.
}

// The checks call `amplify`: keep its name and parameters.
void amplify(const float* recording, float* louder, size_t sample_count, float gain) {
  // Your host code.
}
