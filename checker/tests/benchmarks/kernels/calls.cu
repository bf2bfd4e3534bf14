// Usage: calls KIND COUNT. Each kind makes COUNT times a few CUDA calls, with little work in each.
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

constexpr int piece = 256;
constexpr size_t piece_bytes = piece * sizeof(int);

__global__ void add_one(int* values) {
  values[threadIdx.x] += 1;
}

int* zeros(int pieces) {
  int* values = nullptr;
  cudaMalloc(&values, pieces * piece_bytes);
  cudaMemset(values, 0, pieces * piece_bytes);
  return values;
}

/// Returns the last value of the last piece.
int finish(int* values, int pieces) {
  int last = 0;
  cudaMemcpy(&last, values + pieces * piece - 1, sizeof last, cudaMemcpyDeviceToHost);
  cudaFree(values);
  return last;
}

struct Streams : std::vector<cudaStream_t> {
  explicit Streams(int count) : vector(count) {
    for (cudaStream_t& stream : *this) cudaStreamCreate(&stream);
  }
  ~Streams() {
    for (cudaStream_t stream : *this) cudaStreamDestroy(stream);
  }
};

bool launches(int count) {
  int* values = zeros(1);
  for (int index = 0; index < count; ++index) add_one<<<1, piece>>>(values);
  return finish(values, 1) == count;
}

/// Each stream has a piece of one buffer, and is waited for by itself.
bool streams(int count) {
  int* values = zeros(count);
  const Streams all(count);
  for (int round = 0; round < 2; ++round) {
    for (int index = 0; index < count; ++index) add_one<<<1, piece, 0, all[index]>>>(values + index * piece);
    for (cudaStream_t stream : all) cudaStreamSynchronize(stream);
  }
  return finish(values, count) == 2;
}

/// Each stream waits for an event of the one before it, and all change the same values.
bool events(int count) {
  int* values = zeros(1);
  const Streams all(count);
  std::vector<cudaEvent_t> done(count);
  for (int index = 0; index < count; ++index) {
    if (index > 0) cudaStreamWaitEvent(all[index], done[index - 1]);
    add_one<<<1, piece, 0, all[index]>>>(values);
    cudaEventCreate(&done[index]);
    cudaEventRecord(done[index], all[index]);
  }
  for (cudaEvent_t event : done) cudaEventDestroy(event);
  return finish(values, 1) == count;
}

/// All are alive at once, and half of them are managed.
bool allocations(int count) {
  std::vector<int*> buffers(count);
  for (int index = 0; index < count; ++index) {
    index % 2 == 0 ? cudaMalloc(&buffers[index], piece_bytes) : cudaMallocManaged(&buffers[index], piece_bytes);
    cudaMemset(buffers[index], 0, piece_bytes);
    add_one<<<1, piece>>>(buffers[index]);
  }
  int sum = 0;
  for (int* buffer : buffers) sum += finish(buffer, 1);
  return sum == count;
}

/// Upload, kernel and download, in turn on four streams.
bool chunks(int count) {
  int* values = zeros(count);
  int* pinned = nullptr;
  cudaMallocHost(&pinned, count * piece_bytes);
  for (int index = 0; index < count * piece; ++index) pinned[index] = index;
  const Streams four(4);
  for (int index = 0; index < count; ++index) {
    const int start = index * piece;
    cudaMemcpyAsync(values + start, pinned + start, piece_bytes, cudaMemcpyHostToDevice, four[index % 4]);
    add_one<<<1, piece, 0, four[index % 4]>>>(values + start);
    cudaMemcpyAsync(pinned + start, values + start, piece_bytes, cudaMemcpyDeviceToHost, four[index % 4]);
  }
  const int last = finish(values, count);
  const bool is_right = last == count * piece && pinned[last - 1] == last;
  cudaFreeHost(pinned);
  return is_right;
}

int main(int, char** words) {
  const std::map<std::string, bool (*)(int)> kinds{{"launches", launches},
                                                   {"streams", streams},
                                                   {"events", events},
                                                   {"allocations", allocations},
                                                   {"chunks", chunks}};
  return kinds.at(words[1])(std::atoi(words[2])) ? 0 : 1;
}
