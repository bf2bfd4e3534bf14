#include "check.cuh"
#include "driver.hpp"

void queue_frame(const float* frame, float* darkened, float* device_frame, int pixel_count, cudaStream_t upload_stream,
                 cudaStream_t work_stream);

static void play(int frame_count, int pixel_count) {
  const size_t total = frame_count * pixel_count;
  float* frames = nullptr;
  float* darkened = nullptr;
  std::vector<float*> device_frames(frame_count);
  CUDA_CHECK(cudaMallocHost(&frames, total * sizeof(float)));
  CUDA_CHECK(cudaMallocHost(&darkened, total * sizeof(float)));
  for (float*& device_frame : device_frames) CUDA_CHECK(cudaMalloc(&device_frame, pixel_count * sizeof(float)));
  std::memcpy(frames, driver::random_values<float>(total, 0.0f, 1.0f).data(), total * sizeof(float));
  std::memcpy(darkened, driver::blank<float>(total).data(), total * sizeof(float));
  cudaStream_t upload_stream;
  cudaStream_t work_stream;
  CUDA_CHECK(cudaStreamCreateWithFlags(&upload_stream, cudaStreamNonBlocking));
  CUDA_CHECK(cudaStreamCreateWithFlags(&work_stream, cudaStreamNonBlocking));

  for (int frame = 0; frame < frame_count; ++frame) {
    const int first = frame * pixel_count;
    queue_frame(frames + first, darkened + first, device_frames[frame], pixel_count, upload_stream, work_stream);
  }
  CUDA_CHECK(cudaStreamSynchronize(work_stream));  // The one wait that the exercise promises.
  driver::hand_over("darkened", darkened, total, {.tolerance = 1e-6});

  cudaStreamDestroy(work_stream);
  cudaStreamDestroy(upload_stream);
  for (float* device_frame : device_frames) cudaFree(device_frame);
  cudaFreeHost(darkened);
  cudaFreeHost(frames);
}

TEST_CASE("a frame one pixel larger than a block") {
  play(1, 257);
}
TEST_CASE("four frames in a row") {
  play(4, 5003);
}
TEST_CASE("a single pixel") {
  play(1, 1);
}
TEST_CASE("a frame of 300,007 pixels") {
  driver::mark_large();
  play(1, 300007);
}
