// Confines a command with Landlock, which needs no namespace and no privilege.
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "support/errors.hpp"
#include "support/sandbox/confinement.hpp"
#include "support/sandbox/stranger.hpp"

namespace memlings::sandbox {
namespace {

// The kernel's interface, spelled out because conda-forge's kernel headers are older than Landlock.
constexpr long create_ruleset_call = 444;
constexpr long add_rule_call = 445;
constexpr long restrict_self_call = 446;

struct RulesetAttributes {
  std::uint64_t file_rights;
  std::uint64_t network_rights;
  std::uint64_t scopes;
};

struct [[gnu::packed]] PathRule {
  std::uint64_t rights;
  std::int32_t descriptor;
};

constexpr std::uint64_t may_execute = 1U << 0U;
constexpr std::uint64_t may_write = 1U << 1U;
constexpr std::uint64_t may_read = 1U << 2U;
constexpr std::uint64_t may_list = 1U << 3U;
constexpr std::uint64_t may_remove_file = 1U << 5U;
constexpr std::uint64_t may_make_file = 1U << 8U;
constexpr std::uint64_t may_truncate = 1U << 14U;
constexpr std::uint64_t rights_on_a_file = may_execute | may_write | may_read | may_truncate;

constexpr int ruleset_descriptor = 3;

/// All that this kernel can forbid.
RulesetAttributes governed_rights() {
  const long version = ::syscall(create_ruleset_call, nullptr, 0, 1);
  if (version < 1) throw ToolError(fmt::format("this kernel does not offer Landlock: {}", std::strerror(errno)));
  constexpr std::array<unsigned, 5> file_right_counts{13, 14, 15, 15, 16};
  const unsigned count = file_right_counts.at(static_cast<std::size_t>(std::min(version, 5L) - 1));
  return {(std::uint64_t{1} << count) - 1, version >= 4 ? 3U : 0U, version >= 6 ? 3U : 0U};
}

FileDescriptor make_ruleset(const Paths& readable, const std::filesystem::path& scratch) {
  const RulesetAttributes governed = governed_rights();
  FileDescriptor ruleset(static_cast<int>(::syscall(create_ruleset_call, &governed, sizeof governed, 0)));
  const auto grant = [&](const std::filesystem::path& path, std::uint64_t rights) {
    const FileDescriptor file(::open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status {};
    if (::fstat(file.get(), &status) != 0) return;
    const PathRule rule{rights & (S_ISDIR(status.st_mode) ? rights : rights_on_a_file) & governed.file_rights,
                        file.get()};
    if (::syscall(add_rule_call, ruleset.get(), 1, &rule, 0) != 0) {
      throw ToolError(fmt::format("Landlock refuses a rule for {}: {}", path.string(), std::strerror(errno)));
    }
  };
  for (const std::filesystem::path& path : readable) grant(path, may_read | may_list | may_execute);
  grant("/dev/null", may_read | may_write | may_truncate);
  grant(scratch, may_read | may_list | may_write | may_truncate | may_make_file | may_remove_file);
  return ruleset;
}

}  // namespace

void ConfinedCommand::use_landlock(const Confinement& confinement) {
  rules_ = make_ruleset(confinement.readable, command_.working_dir);
  command_.inherited.push_back({rules_.get(), ruleset_descriptor});
  std::optional<uid_t> user = nobody;
  try {
    hand_over(nobody, confinement, command_.working_dir);
  } catch (const ToolError&) {
    user.reset();  // Landlock confines our own user as well.
  }
  command_.last_step = [this, user] {
    return drop_privileges(user) && ::syscall(restrict_self_call, ruleset_descriptor, 0) == 0 &&
           ::close(ruleset_descriptor) == 0 && enter_filter();
  };
}

}  // namespace memlings::sandbox
