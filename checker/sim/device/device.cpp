#include "sim/device/device.hpp"

namespace memlings {

Device::Device(DeviceNumber own_number, const Profile& chosen, Scheduler& scheduler)
    : number(own_number),
      profile(chosen),
      queues{.device = own_number},
      limits{{cudaLimitStackSize, 1024},
             {cudaLimitPrintfFifoSize, std::uint64_t{65536} * chosen.multiprocessors},
             {cudaLimitMallocHeapSize, 8 << 20},
             {cudaLimitDevRuntimePendingLaunchCount, 2048},
             {cudaLimitMaxL2FetchGranularity, 64},
             {cudaLimitPersistingL2CacheSize, 0}} {
  scheduler.add_device(queues);
}

}  // namespace memlings
