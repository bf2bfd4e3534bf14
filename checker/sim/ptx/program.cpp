#include "sim/ptx/program.hpp"

#include <algorithm>

#include "sim/ptx/grid.hpp"
#include "sim/ptx/kernel_layout.hpp"
#include "sim/ptx/linker.hpp"

namespace memlings::ptx {

struct Program::Parts {
  Parts(std::string_view text, SourceMap& sources, const Placer& place_variable)
      : module(text, sources, place_variable), layouts(lay_out_kernels(module)), executables(layouts.size()) {
    for (const KernelLayout& layout : layouts) kernels.push_back(layout.kernel);
  }

  LinkedModule module;
  std::vector<KernelLayout> layouts;
  std::vector<Kernel> kernels;
  std::vector<std::unique_ptr<Executable>> executables;
  u64 cycle = 0;
};

Program::Program(std::string_view text, SourceMap& sources, const Placer& place_variable)
    : parts_(std::make_unique<Parts>(text, sources, place_variable)) {}

Program::~Program() = default;

const std::vector<Variable>& Program::variables() const {
  return parts_->module.variables();
}

const std::vector<Kernel>& Program::kernels() const {
  return parts_->kernels;
}

Outcome Program::run(const Kernel& kernel, const Launch& launch, Machine& machine) {
  const std::size_t index =
      std::find_if(kernels().begin(), kernels().end(), [&](const Kernel& own) { return own.symbol == kernel.symbol; }) -
      kernels().begin();
  if (index == kernels().size()) throw std::invalid_argument("the program has no kernel `" + kernel.name + "`");
  const u64 threads = launch.block.volume();
  if (threads == 0 || threads > most_threads_per_block || launch.parameters.size() < kernel.parameter_bytes) {
    throw std::invalid_argument("a launch of `" + kernel.name + "` has an impossible block or too few parameters");
  }
  std::unique_ptr<Executable>& executable = parts_->executables[index];
  if (!executable) executable = std::make_unique<Executable>(parts_->module, parts_->layouts[index]);
  Outcome outcome = run_grid(*executable, launch, machine, parts_->cycle);
  parts_->cycle += outcome.work.longest_warp * cycles_per_instruction;
  return outcome;
}

}  // namespace memlings::ptx
