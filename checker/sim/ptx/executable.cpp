#include "sim/ptx/executable.hpp"

#include "sim/ptx/decoder.hpp"
#include "sim/ptx/kernel_layout.hpp"

namespace memlings::ptx {

KernelCode::KernelCode(const LinkedModule& linked, const KernelLayout& laid_out)
    : module(linked), layout(laid_out), functions_(module.syntax().functions.size()) {}

const Code& KernelCode::function(u32 index) {
  if (!has_decoded(index)) functions_[index] = std::make_unique<Code>(decode(module, layout, index));
  return *functions_[index];
}

void KernelCode::decode_all_reachable() {
  for (const u32 index : layout.reachable_functions) function(index);
}

Executable::Executable(KernelCode& code, bool may_decode)
    : code_(code), may_decode_(may_decode), functions_(code.module.syntax().functions.size()) {}

FramePool& Executable::kernel() {
  return function(code_.layout.function);
}

FramePool& Executable::function(u32 index) {
  if (functions_[index]) return *functions_[index];
  if (!may_decode_ && !code_.has_decoded(index)) throw std::out_of_range("a call of a function that is not decoded");
  functions_[index] = std::make_unique<FramePool>(code_.function(index));
  return *functions_[index];
}

void Executable::reclaim_frames() {
  for (const std::unique_ptr<FramePool>& function : functions_) {
    if (function) function->reclaim();
  }
}

}  // namespace memlings::ptx
