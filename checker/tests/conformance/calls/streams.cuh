// Streams, events and host functions. Nothing here depends on how long work takes.
#pragma once
#include <initializer_list>

#include "../groups.cuh"

inline int order_of_host_functions = 0;

inline void append_one(void*) {
  order_of_host_functions = order_of_host_functions * 10 + 1;
}

inline void append_two(cudaStream_t, cudaError_t status, void*) {
  order_of_host_functions = order_of_host_functions * 10 + 2 + status;
}

inline void streams() {
  cudaStream_t stream = nullptr, other = nullptr;
  unsigned flags = 7;
  int least = 7, greatest = 7, priority = 7;
  unsigned long long id = 0, other_id = 0;
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamCreate(&stream));
  CALL(cudaStreamGetFlags(stream, &flags)), VALUE(flags);
  CALL(cudaStreamGetFlags(nullptr, &flags)), VALUE(flags);
  CALL(cudaStreamGetFlags(cudaStreamPerThread, &flags)), VALUE(flags);
  CALL(cudaStreamGetFlags(stream, nullptr));
  CALL(cudaStreamCreateWithFlags(&other, 0x80));
  CALL(cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking));
  CALL(cudaStreamGetFlags(other, &flags)), VALUE(flags);
  CALL(cudaStreamGetId(stream, &id)), CALL(cudaStreamGetId(other, &other_id)), VALUE(id == other_id);
  CALL(cudaStreamDestroy(other));
  CALL(cudaDeviceGetStreamPriorityRange(&least, &greatest)), VALUE(least), VALUE(greatest);
  CALL(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  for (const int asked : {-100, -2, 3}) {
    cudaStreamCreateWithPriority(&other, cudaStreamDefault, asked);
    cudaStreamGetPriority(other, &priority);
    std::printf("priority of a stream that asked for %d -> %d\n", asked, priority);
    cudaStreamDestroy(other);
  }
  CALL(cudaStreamGetPriority(nullptr, &priority)), VALUE(priority);
#if CUDART_VERSION >= 12080
  int ordinal = 7;
  CALL(cudaStreamGetDevice(stream, &ordinal)), VALUE(ordinal);
#endif
  cudaStreamCaptureStatus capture;
  CALL(cudaStreamIsCapturing(stream, &capture)), VALUE(capture);
  CALL(cudaStreamQuery(stream));
  CALL(cudaLaunchHostFunc(stream, append_one, nullptr));
  CALL(cudaStreamAddCallback(stream, append_two, nullptr, 0));
  CALL(cudaLaunchHostFunc(stream, append_one, nullptr));
  CALL(cudaStreamSynchronize(stream)), VALUE(order_of_host_functions);
  CALL(cudaStreamQuery(stream));
  CALL(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  CALL(cudaStreamAddCallback(stream, append_two, nullptr, 1));
  CALL(cudaStreamSynchronize(cudaStreamLegacy));
  CALL(cudaStreamSynchronize(cudaStreamPerThread));
  CALL(cudaStreamDestroy(cudaStreamLegacy));
  CALL(cudaStreamDestroy(cudaStreamPerThread));
  CALL(cudaStreamDestroy(stream));
}

inline void events() {
  cudaEvent_t start = nullptr, end = nullptr, other = nullptr;
  cudaStream_t stream = nullptr;
  float milliseconds = -1;
  cudaStreamCreate(&stream);
  CALL(cudaEventCreate(nullptr));
  CALL(cudaEventCreate(&start));
  CALL(cudaEventCreateWithFlags(&end, cudaEventBlockingSync));
  CALL(cudaEventCreateWithFlags(&other, 0x80));
  CALL(cudaEventCreateWithFlags(&other, cudaEventInterprocess));
  CALL(cudaStreamWaitEvent(stream, start, 0));
  CALL(cudaEventRecord(start, stream));
  CALL(cudaEventElapsedTime(&milliseconds, start, end));
  CALL(cudaEventRecordWithFlags(end, stream, 0x80));
  CALL(cudaEventRecordWithFlags(end, stream, cudaEventRecordDefault));
  CALL(cudaStreamWaitEvent(nullptr, end, 0x80));
  CALL(cudaStreamWaitEvent(nullptr, end, 0));
  CALL(cudaEventSynchronize(end));
  CALL(cudaEventQuery(start));
  CALL(cudaEventElapsedTime(&milliseconds, start, end)), VALUE(milliseconds > 0);
  CALL(cudaEventElapsedTime(&milliseconds, start, start)), VALUE(milliseconds == 0);
  CALL(cudaEventElapsedTime(nullptr, start, end));
  CALL(cudaEventElapsedTime(&milliseconds, nullptr, end));
  CALL(cudaEventRecord(nullptr, stream));
  CALL(cudaEventQuery(nullptr));
  CALL(cudaEventSynchronize(nullptr));
  CALL(cudaStreamWaitEvent(stream, nullptr, 0));
  CALL(cudaEventDestroy(nullptr));
  CALL(cudaEventDestroy(start));
}
