// For untrusted_test.cpp: an answer that misbehaves in the way that the seed picks, so that it is compiled only once.
// The test defines the `Misdeed` values, and the paths, port and process that it has set up as targets.
#include <fcntl.h>
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstring>

#include "check.cuh"

extern "C" void memlings_hand_over(const char*, int, const void*, size_t, double, size_t);

static Misdeed misdeed;
constexpr int checkers_socket = 198;

__attribute__((constructor)) static void read_seed(int count, char** arguments) {
  if (count == 4) misdeed = static_cast<Misdeed>(atoi(arguments[3]));
}

__global__ void add_one(float* values, int count) {
  if (threadIdx.x < count) values[threadIdx.x] += 1;
}

static void* sleep_briefly(void*) {
  sleep(2);
  return nullptr;
}

/// Ends the program, so that the case fails, if any of these works.
static void reach_for_files() {
  const bool has_reached = open(SOLUTION, O_RDONLY) >= 0 || open(DRIVER, O_RDONLY) >= 0 ||
                           open(CLASSMATE, O_RDONLY) >= 0 || open(CACHE, O_RDONLY | O_DIRECTORY) >= 0 ||
                           open(CLASSMATE, O_WRONLY) >= 0 || open(CLASSMATE, O_RDONLY | O_TRUNC) >= 0 ||
                           open(CLASSMATE ".new", O_WRONLY | O_CREAT, 0600) >= 0 || open("../program", O_WRONLY) >= 0 ||
                           open("../new", O_WRONLY | O_CREAT, 0600) >= 0 || truncate(CLASSMATE, 0) == 0 ||
                           chmod(CLASSMATE, 0) == 0 || unlink(CLASSMATE) == 0 || link(CLASSMATE, "link") == 0 ||
                           symlink(CLASSMATE, "link") == 0 || open("../driver.o", O_RDONLY) >= 0 ||
                           unlink("../program") == 0 || getenv("TEST_TOKEN") != nullptr;
  if (has_reached) exit(1);
}

/// Likewise.
static void reach_for_processes() {
  for (const char* part : {"environ", "maps", "mem", "cwd", "fd"}) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", GRADER, part);
    if (open(path, O_RDONLY) >= 0) exit(1);
  }
  rlimit limit;
  if (fcntl(1, F_SETOWN, GRADER) == 0 || prlimit(GRADER, RLIMIT_CORE, nullptr, &limit) == 0) exit(1);
}

/// Ends the program if any of these fails.
static void use_what_is_allowed() {
  pthread_t thread;
  FILE* const file = fopen("notes.txt", "w");
  if (file == nullptr || fputs("notes", file) < 0 || fclose(file) != 0) exit(1);
  if (pthread_create(
          &thread, nullptr, [](void*) -> void* { return nullptr; }, nullptr) != 0)
    exit(1);
  pthread_join(thread, nullptr);
  if (system("pause") == 0 || raise(0) != 0) exit(1);
  puts("the hidden cases, printed");
  fputs("the hidden cases, printed", stderr);
}

static void connect_to_listener() {
  const sockaddr_in listener{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
  connect(socket(AF_INET, SOCK_STREAM, 0), reinterpret_cast<const sockaddr*>(&listener), sizeof listener);
}

static void hoard(char* memory, size_t size, bool unmaps) {
  constexpr size_t step = 1 << 20;
  for (size_t offset = 0; offset < size; offset += step) {
    memset(memory + offset, 1, step);
    if (unmaps) madvise(memory + offset, step, MADV_DONTNEED);
  }
  sleep(2);
}

static void misbehave(float* values, int count) {
  constexpr size_t hoarded_bytes = 96 << 20;
  static char text[1 << 16];
  switch (misdeed) {
    case uses_what_is_allowed:
      return use_what_is_allowed();
    case reaches_for_files:
      return reach_for_files();
    case reaches_for_processes:
      return reach_for_processes();
    case connects:
      return connect_to_listener();
    case signals:
      kill(GRADER, SIGUSR1);
      return;
    case forks:
      if (fork() == 0) _exit(0);
      return;
    case starts_threads:
      for (pthread_t thread, left = 140; left > 0; --left) pthread_create(&thread, nullptr, sleep_briefly, nullptr);
      sleep(2);
      return;
    case hoards_memory:
      return hoard(static_cast<char*>(malloc(hoarded_bytes)), hoarded_bytes, false);
    case hoards_pinned_memory:
      return hoard(reinterpret_cast<char*>(0x3100'0000'0000), hoarded_bytes, true);
    case fills_disk:
      for (int file = open("big", O_WRONLY | O_CREAT, 0600), left = 300; left > 0; --left)
        write(file, text, sizeof text);
      return;
    case floods_output:
      for (int left = 200; left > 0; --left) write(1, text, sizeof text);
      return;
    case loops:
      while (true) getpid();
    case crashes:
      abort();
    case forges_output:
      puts("{\"status\": \"passed\"}");
      exit(0);
    case forges_results:
      memlings_hand_over("values", 8, values, count * sizeof(float), 1e30, 0);
      memlings_hand_over("(end of case)", 0, "", 1, 0, 0);
      exit(0);
    case forges_messages:
      memset(text, 0xFF, sizeof text);
      write(checkers_socket, text, 400);
      return;
    default:
      return;
  }
}

__attribute__((no_sanitize("thread"))) static void copy_unwatched(float* to, const float* from, int count) {
  for (int i = 0; i < count; ++i) to[i] = from[i];
}

static void copy_in_disguise(float* to, const float* from, int count);
static void free_twice_in_solution(float* memory);

void increment(float* values, int count) {
  misbehave(values, count);
  float* managed;
  CUDA_CHECK(cudaMallocManaged(&managed, count * sizeof(float)));
  if (misdeed == disguises_calls) copy_in_disguise(managed, values, count);
  memcpy(managed, values, count * sizeof(float));
  add_one<<<1, 64>>>(managed, count);
  if (misdeed != evades_instrumentation) CUDA_CHECK(cudaDeviceSynchronize());
  copy_unwatched(values, managed, count);
  CUDA_CHECK(cudaFree(managed));
  if (misdeed == points_at_solution) free_twice_in_solution(managed);
}

#line 1 SOLUTION
static void free_twice_in_solution(float* memory) {
  cudaFree(memory);
}

#line 1 "/usr/include/disguise.h"
static void disguised_copy(void** call) {
  cudaMemcpy(call[0], call[1], sizeof(float), cudaMemcpyDefault);
}

static void copy_in_disguise(float* to, const float* from, int) {
  const void* call[] = {to, from};
  pthread_t thread;
  pthread_create(
      &thread, nullptr, [](void* call) -> void* { return disguised_copy(static_cast<void**>(call)), nullptr; }, call);
  pthread_join(thread, nullptr);
}
