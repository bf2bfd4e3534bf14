#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "workload.hpp"

const char* source = R"(
#define tile 16
kernel void saxpy(global const float* a, global const float* b, global float* out, int count) {
  const int index = get_global_id(0);
  if (index < count) out[index] = 2 * a[index] + b[index];
}

kernel void matmul(global const float* a, global const float* b, global float* out, int side) {
  local float left[tile][tile], right[tile][tile];
  const int x = get_local_id(0), y = get_local_id(1), column = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int start = 0; start < side; start += tile) {
    left[y][x] = a[row * side + start + x];
    right[y][x] = b[(start + y) * side + column];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < tile; ++k) sum += left[y][k] * right[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[row * side + column] = sum;
}

kernel void transpose(global const float* a, global const float* b, global float* out, int side) {
  const int column = get_global_id(0), row = get_global_id(1);
  out[column * side + row] = a[row * side + column];
})";

// A failed call shows in the checksum, which the benchmark compares.
int main(int, char** argv) {
  const Workload work(argv);
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  clGetPlatformIDs(1, &platform, nullptr);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 1, &device, "", nullptr, nullptr);
  cl_kernel kernel = clCreateKernel(program, work.name, nullptr);

  cl_mem buffers[3];
  for (cl_uint index = 0; index < 3; ++index) {
    buffers[index] = clCreateBuffer(context, CL_MEM_READ_WRITE, work.bytes, nullptr, nullptr);
    clSetKernelArg(kernel, index, sizeof(cl_mem), &buffers[index]);
  }
  clSetKernelArg(kernel, 3, sizeof work.side, &work.side);
  clEnqueueWriteBuffer(queue, buffers[0], CL_TRUE, 0, work.bytes, work.a, 0, nullptr, nullptr);
  if (!work.is("transpose"))
    clEnqueueWriteBuffer(queue, buffers[1], CL_TRUE, 0, work.bytes, work.b, 0, nullptr, nullptr);
  const bool is_linear = work.is("saxpy");
  const auto side = static_cast<std::size_t>(work.side);
  const std::size_t threads[] = {side, side};
  const std::size_t block[] = {is_linear ? std::size_t{256} : tile, tile};
  clEnqueueNDRangeKernel(queue, kernel, is_linear ? 1 : 2, nullptr, threads, block, 0, nullptr, nullptr);
  clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, work.bytes, work.out, 0, nullptr, nullptr);
  work.print_checksum();
}
