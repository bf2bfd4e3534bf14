// Mistakes whose symptom lies far from their cause, and the correct code nearest to them.
#include <new>

#include "scenario.cuh"

SCENARIO(array_too_large_for_the_stack) {
  float samples[16 << 20];  // error: crash; help: std::vector
  cudaMemcpy(samples, zeroed(1), sizeof(int), cudaMemcpyDeviceToHost);
}

// -- endless_host_recursion
int descend(int depth) {
  return descend(depth + 1) + 1;  // error: crash; help: recursion ends
}

SCENARIO(endless_host_recursion) {
  descend(0);
}

SCENARIO(copy_leaves_the_registered_half) {
  char* buffer = (char*)calloc(8192, 1);
  cudaHostRegister(buffer, 4096, cudaHostRegisterDefault);
  cudaMemcpy(zeroed(2048), buffer, 8192, cudaMemcpyHostToDevice);  // error: copy-out-of-bounds; help: registered range
}

struct Shape {
  __host__ __device__ virtual int corners() const { return 4; }
};

// -- virtual_call_on_the_hosts_object
__global__ void ask(const Shape* shape, int* corners) {
  *corners = shape->corners();  // error: device-touches-host; help: table of virtual functions
}

SCENARIO(virtual_call_on_the_hosts_object) {
  Shape* shape = nullptr;
  cudaMallocManaged(&shape, sizeof(Shape));
  ask<<<1, 1>>>(new (shape) Shape, zeroed(1));
}

__global__ void number(cudaPitchedPtr volume, int rows) {
  ((int*)((char*)volume.ptr + (blockIdx.x * rows + threadIdx.y) * volume.pitch))[threadIdx.x] = blockIdx.x;
}

__global__ void add_up(cudaPitchedPtr volume, int rows, int* total) {
  atomicAdd(total, ((int*)((char*)volume.ptr + (blockIdx.x * rows + threadIdx.y) * volume.pitch))[threadIdx.x]);
}

int cube[4][4][4];

/// A copy of `cube`, to or from the corner of a cleared volume of 8 x 6 x 5, which is said to have `rows` in a slice.
cudaMemcpy3DParms corner_copy(cudaPitchedPtr& volume, int rows, cudaMemcpyKind kind) {
  cudaMalloc3D(&volume, make_cudaExtent(8 * sizeof(int), 6, 5));
  cudaMemset3D(volume, 0, make_cudaExtent(8 * sizeof(int), 6, 5));
  cudaMemcpy3DParms copy = {};
  const bool is_upload = kind == cudaMemcpyHostToDevice;
  (is_upload ? copy.dstPtr : copy.srcPtr) = make_cudaPitchedPtr(volume.ptr, volume.pitch, 8, rows);
  (is_upload ? copy.srcPtr : copy.dstPtr) = make_cudaPitchedPtr(cube, 4 * sizeof(int), 4, 4);
  copy.extent = make_cudaExtent(4 * sizeof(int), 4, 4);
  copy.kind = kind;
  return copy;
}

SCENARIO(download_with_the_corners_height) {
  cudaPitchedPtr volume;
  const cudaMemcpy3DParms copy = corner_copy(volume, 4, cudaMemcpyDeviceToHost);
  number<<<5, dim3(8, 6)>>>(volume, 6);
  cudaMemcpy3D(&copy);  // warning: pitch-mismatch; help: whole volume
}

SCENARIO(upload_with_the_corners_height) {
  cudaPitchedPtr volume;
  const cudaMemcpy3DParms copy = corner_copy(volume, 4, cudaMemcpyHostToDevice);
  cudaMemcpy3D(&copy);  // warning: pitch-mismatch; help: whole volume
  add_up<<<5, dim3(8, 6)>>>(volume, 6, zeroed(1));
}

SCENARIO(download_of_a_corner) {
  cudaPitchedPtr volume;
  const cudaMemcpy3DParms copy = corner_copy(volume, 6, cudaMemcpyDeviceToHost);
  number<<<5, dim3(8, 6)>>>(volume, 6);
  cudaMemcpy3D(&copy);
  EXPECT(cube[3][0][0] == 3);
}

SCENARIO(volume_reused_for_a_smaller_one) {
  cudaPitchedPtr volume;
  const cudaMemcpy3DParms copy = corner_copy(volume, 4, cudaMemcpyDeviceToHost);
  number<<<5, dim3(8, 6)>>>(volume, 6);
  number<<<4, dim3(4, 4)>>>(volume, 4);
  cudaMemcpy3D(&copy);
  EXPECT(cube[3][0][0] == 3);
}

constexpr size_t large_count = 100 << 20;

// -- large_managed_block_never_filled
__global__ void raise_by_one(int* values) {
  values[threadIdx.x] += 1;  // error: uninitialized-read
}

SCENARIO(large_managed_block_never_filled) {
  int* values = nullptr;
  cudaMallocManaged(&values, large_count * sizeof(int));
  raise_by_one<<<1, 32>>>(values + large_count / 2);
}

// -- large_pinned_block_uploaded_unfilled
__global__ void double_each(int* values) {
  values[threadIdx.x] *= 2;  // error: uninitialized-read
}

SCENARIO(large_pinned_block_uploaded_unfilled) {
  int *values = nullptr, *copy = zeroed(32);
  cudaMallocHost(&values, large_count * sizeof(int));
  cudaMemcpy(copy, values + 4096, 32 * sizeof(int), cudaMemcpyHostToDevice);
  double_each<<<1, 32>>>(copy);
}

__global__ void add_to(const int* value, int* total) {
  atomicAdd(total, *value + 1);
}

SCENARIO(large_managed_block_with_zeros_from_a_library) {
  int *values = nullptr, *total = zeroed(1);
  cudaMallocManaged(&values, large_count * sizeof(int));
  sscanf("0", "%d", values + large_count - 1);
  add_to<<<1, 1>>>(values + large_count - 1, total);
  EXPECT(fetched(total) == 1);
}
