#pragma once
#include <array>

namespace memlings {

/// Library calls that touch memory, wake a thread or sleep, unseen by the instrumentation. Programs are linked with
/// `--wrap` for each.
constexpr std::array wrapped_functions{// Bytes
                                       "memcpy", "memmove", "memset", "memcmp", "fread", "fwrite", "read", "write",
                                       // Texts; the last is `std::ostream << const char*`
                                       "strlen", "strcmp", "puts", "fputs", "printf", "fprintf",
                                       "_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc",
                                       // Signals
                                       "pthread_mutex_unlock", "sem_post",
                                       // Sleep
                                       "sleep", "usleep", "nanosleep", "clock_nanosleep"};

}  // namespace memlings
