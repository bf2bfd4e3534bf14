#include "judge/authoring/mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "compile/text_scan.hpp"
#include "judge/authoring/source_outline.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

/// The argument that gives a size, and what a student might write there.
struct SizeArgument {
  std::string_view call;
  std::size_t index;
  std::string_view constant;
};

constexpr std::array size_arguments{SizeArgument{"cudaMalloc", 1, "4096"},
                                    SizeArgument{"cudaMallocHost", 1, "4096"},
                                    SizeArgument{"cudaHostAlloc", 1, "4096"},
                                    SizeArgument{"cudaMallocManaged", 1, "4096"},
                                    SizeArgument{"cudaMallocAsync", 1, "4096"},
                                    SizeArgument{"cudaHostRegister", 1, "4096"},
                                    SizeArgument{"cudaMallocPitch", 2, "1024"},
                                    SizeArgument{"cudaMallocPitch", 3, "256"},
                                    SizeArgument{"cudaMemset", 2, "4"},
                                    SizeArgument{"cudaMemcpy2D", 1, "512"},
                                    SizeArgument{"cudaMemcpy2D", 3, "512"},
                                    SizeArgument{"cudaMemcpy2DAsync", 1, "512"},
                                    SizeArgument{"cudaMemcpy2DAsync", 3, "512"},
                                    SizeArgument{"cudaDeviceSetLimit", 1, "128 << 20"},
                                    SizeArgument{"cudaFuncSetAttribute", 2, "100000"}};

/// Runs the kernel's old body for every thread of the grid in turn. It stays on one line, so that lines keep their
/// numbers.
constexpr char every_thread_in_turn[] =
    "for (unsigned b_ = 0; b_ < gridDim.x * gridDim.y * gridDim.z; ++b_) "
    "for (unsigned t_ = 0; t_ < blockDim.x * blockDim.y * blockDim.z; ++t_) [&](uint3 blockIdx, uint3 threadIdx) {";
constexpr char end_of_turn[] =
    "}({b_ % gridDim.x, b_ / gridDim.x % gridDim.y, b_ / gridDim.x / gridDim.y}, "
    "{t_ % blockDim.x, t_ / blockDim.x % blockDim.y, t_ / blockDim.x / blockDim.y});";
constexpr char only_the_first_thread[] =
    "if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z != 0) return; ";

class Mutator {
 public:
  explicit Mutator(std::string_view source) : source_(source), outline_(source) {}

  std::vector<Mutant> all() && {
    for (const NamedList& list : outline_.lists()) {
      if (list.name == "if") {
        drop_guard(list);
      } else if (list.name != "for" && list.name != "while" && list.name != "switch" && list.name != "return") {
        drop_call(list);
        drop_clamp(list);
        fix_sizes(list);
        swap_arguments(list);
        change_launch(list);
      }
    }
    for (const KernelBody& kernel : outline_.kernels()) make_serial(kernel);
    return std::move(mutants_);
  }

 private:
  std::string text(TextRange range) const { return std::string(source_.substr(range.begin, range.end - range.begin)); }

  /// On one line, in backticks.
  std::string quoted(TextRange range) const {
    std::vector<std::string> lines;
    for (const std::string_view line : lines_of(outline_.code(range))) lines.emplace_back(trimmed(line));
    return '`' + joined(lines, " ") + '`';
  }

  bool is_name(TextRange range) const {
    const std::string_view code = outline_.code(range);
    return std::all_of(code.begin(), code.end(), is_name_character) && !code.starts_with("cuda");
  }

  void add(std::string change, TextRange range, const std::string& replacement) {
    if (replacement == text(range)) return;
    if (const int seen = ++times_seen_[change]; seen > 1) change += fmt::format(" ({})", seen);
    const auto line = static_cast<int>(std::count(source_.begin(), source_.begin() + range.begin, '\n')) + 1;
    mutants_.push_back(
        {std::move(change), line, text({0, range.begin}) + replacement + text({range.end, source_.size()})});
  }

  void put_constant(const NamedList& list, TextRange size, std::string_view constant) {
    add(fmt::format("put {} for {} in `{}`", constant, quoted(size), list.name), size, std::string(constant));
  }

  void swap(const NamedList& list, TextRange first, TextRange second) {
    add(fmt::format("swap {} and {} in `{}`", quoted(first), quoted(second), list.name), {first.begin, second.end},
        text(second) + text({first.end, second.begin}) + text(first));
  }

  void drop_call(const NamedList& call) {
    const std::string_view before = outline_.code_before(call.whole.begin);
    if (before.empty() || !outline_.code_after(call.whole.end).starts_with(';')) return;
    if (contains(";{})", before.substr(before.size() - 1)) || before.ends_with("else")) {
      add("drop " + quoted(call.whole), call.whole, "");
    } else if (call.name.starts_with("cuda") && (before.ends_with('=') || before.ends_with("return"))) {
      add("drop " + quoted(call.whole), call.whole, "cudaSuccess");
    }
  }

  void drop_guard(const NamedList& guard) {
    if (guard.arguments.size() != 1) return;
    const std::string_view after = outline_.code_after(guard.whole.end);
    const bool leaves = after.starts_with("return") || after.starts_with("continue") || after.starts_with("break");
    for (const TextRange test : outline_.parts(guard.arguments.front(), leaves ? "||" : "&&")) {
      add("drop the guard " + quoted(test), test, leaves ? "false" : "true");
    }
  }

  void drop_clamp(const NamedList& call) {
    const bool is_clamp =
        call.name == "min" || call.name == "max" || call.name == "std::min" || call.name == "std::max";
    if (!is_clamp || call.arguments.size() != 2) return;
    for (const TextRange kept : call.arguments) {
      add(fmt::format("keep only {} of {}", quoted(kept), quoted(call.whole)), call.whole, '(' + text(kept) + ')');
    }
  }

  void fix_sizes(const NamedList& call) {
    for (const SizeArgument& size : size_arguments) {
      if (call.name != size.call || size.index >= call.arguments.size()) continue;
      const TextRange argument = call.arguments[size.index];
      if (!outline_.code(argument).starts_with("sizeof")) put_constant(call, argument, size.constant);
    }
  }

  void swap_arguments(const NamedList& call) {
    const std::vector<TextRange>& arguments = call.arguments;
    if (call.name.starts_with("cudaMemcpy2D") && arguments.size() > 5) {
      swap(call, arguments[1], arguments[3]);
      swap(call, arguments[4], arguments[5]);
    } else if (contains(call.name, "emcpy") && arguments.size() > 2) {
      swap(call, arguments[0], arguments[1]);
    } else if (!call.name.ends_with("min") && !call.name.ends_with("max") && !call.name.starts_with("fm")) {
      for (std::size_t index = 1; index < arguments.size(); ++index) {
        if (is_name(arguments[index - 1]) && is_name(arguments[index]))
          swap(call, arguments[index - 1], arguments[index]);
      }
    }
  }

  void change_launch(const NamedList& launch) {
    const std::vector<TextRange>& sizes = launch.configuration;
    if (sizes.size() < 2) return;
    put_constant(launch, sizes[0], "1024");
    put_constant(launch, sizes[0], "65535");
    swap(launch, sizes[0], sizes[1]);
    add(fmt::format("launch `{}` with one thread", launch.name), {sizes[0].begin, sizes[1].end}, "1, 1");
    if (sizes.size() > 2 && outline_.code(sizes[2]) != "0") put_constant(launch, sizes[2], "49152");
    if (sizes.size() > 3) put_constant(launch, sizes[3], "0");
  }

  void make_serial(const KernelBody& kernel) {
    const std::string in_turn = every_thread_in_turn + text(kernel.inside) + end_of_turn;
    add(fmt::format("let one thread of `{}` do everything", kernel.name), kernel.inside,
        only_the_first_thread + in_turn);
    add(fmt::format("let every thread of `{}` do everything", kernel.name), kernel.inside, in_turn);
  }

  std::string_view source_;
  SourceOutline outline_;
  std::vector<Mutant> mutants_;
  std::map<std::string, int> times_seen_;
};

}  // namespace

std::vector<Mutant> mutants_of(std::string_view solution) {
  return Mutator(solution).all();
}

}  // namespace memlings
