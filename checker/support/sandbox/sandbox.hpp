// How untrusted code is isolated on this machine. docs/sandbox.md says what that stops.
#pragma once
#include <cstdint>
#include <string_view>

#include "model/limits.hpp"

namespace memlings {
constexpr char resource_limit_rule[] = "resource-limit";
constexpr char forbidden_call_rule[] = "forbidden-call";
}  // namespace memlings

namespace memlings::sandbox {

enum class Mechanism { none, bubblewrap, landlock, permissions };

/// What `--no-sandbox` means: with it the limits still hold, but nothing is isolated.
enum class Isolation { required, waived };

/// `Mechanism::permissions` leaves open what any user may read or write, so it suits only a machine that holds one
/// submission and is thrown away afterwards.
enum class Machine { lasting, disposable };

/// Takes the first mechanism that works, or only the one that `MEMLINGS_SANDBOX` names; this takes milliseconds.
/// If none works, throws `UsageError` with the reason for each. `Isolation::waived` always gives `none`.
Mechanism choose_mechanism(Isolation isolation, Machine machine = Machine::lasting);

/// For the records: "bubblewrap", "landlock", "permissions" or "none".
std::string_view name_of(Mechanism mechanism);

/// How a submission is contained.
struct Policy {
  Mechanism mechanism = Mechanism::bubblewrap;
  /// This and the next hold for each of the compiler's processes. A right answer that sorts with Thrust has taken 9 s
  /// and 1.3 GiB.
  std::uint64_t compiler_cpu_seconds = limit::confined_compiler_cpu_seconds;
  std::uint64_t compiler_memory_bytes = limit::confined_compiler_memory_bytes;
  std::uint64_t program_memory_bytes = std::uint64_t{1} << 30;
};

}  // namespace memlings::sandbox
