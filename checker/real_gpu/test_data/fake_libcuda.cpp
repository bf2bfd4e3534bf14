// Stands in for libcuda.so.1. FAKE_VERSION, FAKE_INIT_STATUS, FAKE_MAJOR and FAKE_FREE_BYTES set what it answers.
#include <cstdlib>
#include <cstring>

static long setting(const char* name, long usual) {
  const char* const text = std::getenv(name);
  return text != nullptr ? std::atol(text) : usual;
}

extern "C" {
int cuDriverGetVersion(int* version) { return *version = setting("FAKE_VERSION", 99000), 0; }
int cuInit(unsigned) { return setting("FAKE_INIT_STATUS", 0); }
int cuGetErrorString(int, const char** text) { return *text = "a made-up fault", 0; }
int cuDeviceGetCount(int* count) { return *count = 1, 0; }
int cuDeviceGet(int* device, int) { return *device = 0, 0; }
int cuDeviceGetName(char* name, int, int) { return std::strcpy(name, "Fake \"Card\""), 0; }
int cuDeviceGetAttribute(int* value, int which, int) { return *value = which == 75 ? setting("FAKE_MAJOR", 8) : 0, 0; }
int cuDevicePrimaryCtxRetain(void**, int) { return 0; }
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxSetCurrent(void*) { return 0; }
int cuMemGetInfo_v2(size_t* free, size_t* total) { return *free = *total = setting("FAKE_FREE_BYTES", 1 << 30), 0; }
}
